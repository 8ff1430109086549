"""The Overview: what was found, the biplot, the scree and cumulative charts, and reconstruction."""

from typing import Any

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.check_list import check_list
from layouts.components.controls import Child, Id, popover, slider, view_button
from layouts.context import PageContext
from layouts.figures import spectrum
from layouts.figures.biplot import biplot
from pca_dashboard.advice import interpretation
from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.advice.headline import doubts, headline
from pca_dashboard.messages import count
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.inference.cross_validation import Validation, validate

BIPLOT = (
    "Each point is a sample, and near points are alike. {} Drag to zoom; double-click to zoom out. With the "
    "lasso, at the top right, draw around points to see how they differ."
)
ARROWS = (
    "Each arrow is a variable: samples that lie far along it tend to have high values of it, and arrows that "
    "point the same way go together."
)
LEVELS = "Each star is a level: near ones are chosen by the same samples, and far ones are rare or distinct."
SCREE = (
    "Each bar is how much one component holds; dark bars are kept. Bars under the dotted line are no "
    "larger than unrelated variables would give. Click a bar to set k."
)
CUMULATIVE = (
    "How much the first k components hold together. The dashed line is the threshold, set under Plot "
    "options. Click to set k."
)
RECONSTRUCTION = (
    "Rebuilding the table from k components loses something. The fitted curve is the share lost, and can "
    "only fall. The held-out curve is the share missed of cells that were hidden from the fit: it turns "
    "upward where more components only fit noise. Click a curve to set k. The bars are the share lost of "
    "each variable, and a number's label is its typical error (RMSE) in its own units."
)


def scree_figure(analysis: Analysis) -> go.Figure:
    suggestion = analysis.if_ready(Analysis.suggestion)
    return spectrum.scree(analysis.components, suggestion, analysis.shown_stability())


def held_out(analysis: Analysis) -> Validation | None:
    return analysis.if_ready(lambda analysis: validate(analysis.fit))


def error_figure(analysis: Analysis) -> go.Figure:
    return spectrum.error_curve(analysis.fit.model, analysis.k, held_out(analysis))


def overview(context: PageContext) -> Component:
    analysis = context.analysis
    sentences = html.Div("Interpreting the components…", id="interpretation-text", role="status")
    naming = view_button("Name or rotate the components…", {"tab": "variables"})
    lines = [html.Span(_headline(analysis), id="headline"), html.Span(_doubts(analysis), id="doubts")]
    lead = popover("interpretation", html.Span(lines), [sentences, naming])
    cumulative = spectrum.cumulative(analysis.components, analysis.view.threshold)
    about = BIPLOT.format({"PCA": ARROWS, "FAMD": f"{ARROWS} {LEVELS}", "MCA": LEVELS}[analysis.fit.method])
    return html.Div(
        [
            html.Div([lead, html.Div(_checks(context), id="checks")], id="lead"),
            cards.chart("biplot", "Biplot", biplot(analysis), about, height=None),
            cards.chart("scree", "Scree", scree_figure(analysis), SCREE, height=None),
            cards.chart("cumulative", "Cumulative", cumulative, CUMULATIVE, height=None),
            _reconstruction(analysis),
        ],
        id="overview",
    )


def late_parts(context: PageContext, interpret: bool) -> list[tuple[Id, dict[str, Any]]]:
    """What the first plot does not wait for: components' ids, with their properties."""
    analysis = context.analysis
    parts: list[tuple[Id, dict[str, Any]]] = []
    if interpret:
        parts.append(
            ("interpretation-text", {"children": list(map(html.P, interpretation.sentences(analysis)))})
        )
    parts += [
        ("headline", {"children": _headline(analysis)}),
        ("doubts", {"children": _doubts(analysis)}),
        ({"type": "chart", "name": "scree"}, {"figure": scree_figure(analysis)}),
        ("suggested", {"children": _suggested(analysis)}),
        ("checks", {"children": _checks(context)}),
    ]
    errors = error_figure(analysis)  # last, as the others say more
    return [
        *parts,
        ({"type": "chart", "name": "reconstruction"}, {"figure": errors}),
        ("reconstruction-caption", {"children": errors.layout.meta["caption"]}),
    ]


def _headline(analysis: Analysis) -> list[Component]:
    lines = analysis.if_ready(headline) or ["Interpreting the components…"]
    return [html.Span(f"{line} ", title=line) for line in lines]


def _doubts(analysis: Analysis) -> str:
    """Return the line under the headline. It needs the comparison with noise, and so comes after the plot."""
    return " ".join(analysis.if_ready(lambda analysis: doubts(analysis, analysis.plane)) or [])


def _suggested(analysis: Analysis) -> Child:
    """assets/js/follow-k.js hides it while k is the suggested one."""
    found = analysis.if_ready(Analysis.suggestion)
    if not found or not found.k:
        return None
    return view_button(f"Keep {found.k}, as suggested", {"k": found.k}, name="suggested", title=found.reason)


def _reconstruction(analysis: Analysis) -> Component:
    model, k = analysis.fit.model, analysis.k
    marks = {k: str(k) for k in (range(model.rank + 1) if model.rank <= 15 else (0, model.rank))}
    errors = spectrum.variable_errors(analysis)
    bars = min(len(analysis.fit.whole_variables), spectrum.WORST)
    height = 60 + 19 * bars if bars > 10 else None
    halves = cards.halves(
        cards.half("reconstruction", "Error by k", error_figure(analysis), None),
        cards.half("variable-errors", "Error by variable", errors, height, scrolls=True),
    )
    control = slider("k", "Components kept (k)", model.rank, k, marks)
    summaries = interpretation.summaries(analysis)
    kept = [html.P(summaries[k], id="summary"), html.Div(_suggested(analysis), id="suggested")]
    summary = html.Div([*kept, dcc.Store("summaries", data=summaries)], id="summary-row")
    return cards.card("Reconstruction", control, summary, halves, about=RECONSTRUCTION, id="reconstruction")


def _checks(context: PageContext) -> Child:
    found = context.analysis.if_ready(fit_checks.run_checks)
    if not found:
        return None
    label: list[Child] = [html.Strong(count(len(found), "check")), html.Span(found[0].text)]
    return popover("check-list", label, [check_list(found, context.is_owner)], "menu")
