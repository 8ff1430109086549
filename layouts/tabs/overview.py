"""The Overview: the summary, the biplot, the scree and cumulative charts, and reconstruction."""

from dataclasses import asdict
from typing import Any

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import Child, Id, button, popover, reread_button, slider
from layouts.context import PageContext
from layouts.figures import spectrum
from layouts.figures.biplot import biplot
from pca_data.analysis import Analysis, checks, interpretation
from pca_data.messages import count

BIPLOT = (
    "Each point is a sample, and near points are alike. Each arrow is a variable: samples that lie far "
    "along it tend to have high values of it, and arrows that point the same way go together. Drag to "
    "zoom; double-click to zoom out."
)
SCREE = (
    "Each bar is how much one component holds; dark bars are kept. Bars under the dotted line are no "
    "larger than unrelated variables would give. Click a bar to set k."
)
CUMULATIVE = (
    "How much the first k components hold together. The dashed line is the threshold, set under Plot, "
    "More. Click to set k."
)
RECONSTRUCTION = (
    "Rebuilding the table from k components loses something. The curve is the share lost. The bars are "
    "each variable's typical error (RMSE) in its own units, over a pale bar for its error with no "
    "component at all."
)


def scree_figure(analysis: Analysis) -> go.Figure:
    suggestion = analysis.if_ready(Analysis.suggestion)
    return spectrum.scree(analysis.fit.model, analysis.k, suggestion, analysis.shown_stability())


def overview(context: PageContext) -> Component:
    analysis = context.analysis
    model, k, summaries = analysis.fit.model, analysis.k, interpretation.summaries(analysis)
    sentences = html.Div("Interpreting the components…", id="interpretation-text", role="status")
    summary = popover("interpretation", html.Span(summaries[k], id="summary"), [sentences])
    cumulative = spectrum.cumulative(model, k, analysis.view.threshold)
    return html.Div(
        [
            html.Div(
                [summary, dcc.Store("summaries", data=summaries), html.Div(_checks(context), id="checks")],
                id="summary-row",
            ),
            cards.chart("biplot", "Biplot", biplot(analysis), BIPLOT, height=None),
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
    scree: Id = {"type": "chart", "name": "scree"}
    return [*parts, (scree, {"figure": scree_figure(analysis)}), ("checks", {"children": _checks(context)})]


def _reconstruction(analysis: Analysis) -> Component:
    model, k = analysis.fit.model, analysis.k
    marks = {k: str(k) for k in (range(model.rank + 1) if model.rank <= 15 else (0, model.rank))}
    errors = spectrum.variable_errors(analysis)
    bars = min(len(analysis.variables), spectrum.WORST)
    height = 60 + 19 * bars if bars > 10 else None
    halves = cards.halves(
        cards.half("reconstruction", "Error by k", spectrum.error_curve(model, k), None),
        cards.half("variable-errors", "Error by variable", errors, height, scrolls=True),
    )
    control = slider("k", "Components kept (k)", model.rank, k, marks)
    return cards.card("Reconstruction", control, halves, about=RECONSTRUCTION, id="reconstruction")


def _checks(context: PageContext) -> Child:
    found = context.analysis.if_ready(checks.run_checks)
    if not found:
        return None
    items = [
        html.Li([html.P(check.text), _fix(f"check-{i}", check, context.is_owner)])
        for i, check in enumerate(found)
    ]
    label: list[Child] = [html.Strong(count(len(found), "check")), html.Span(found[0].text)]
    return popover("check-list", label, [html.Ul(items)], "menu")


def _fix(name: str, check: checks.Check, is_owner: bool) -> Child:
    if check.reading and is_owner:
        return reread_button(name, check.label, check.reading)
    return button({"type": "fix", "name": name}, check.label, asdict(check.fix)) if check.fix else None
