"""The Overview: what was found, the biplot, the scree and cumulative charts, and reconstruction."""

from typing import Any

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import Child, Id, popover, slider, view_button
from layouts.context import PageContext
from layouts.figures import spectrum
from layouts.figures.biplot import biplot
from pca_dashboard.advice import interpretation
from pca_dashboard.advice.headline import doubts, headline
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.inference.cross_validation import CrossValidation, cross_validate

BIPLOT = (
    "Each point is a sample, and nearby samples are similar. {} Drag to zoom; double-click to zoom out. "
    "With the lasso, at the top right, draw around points to see how they differ."
)
ARROWS = (
    "Each arrow is a variable: samples that lie far along it tend to have high values of it. Variables whose "
    "arrows point the same way tend to be correlated."
)
LEVELS = (
    "Each star is a level of a category. Nearby levels tend to occur in the same samples; levels far from "
    "the centre are rare or distinctive."
)
# In these three, the quantity is "variance" or, without centring, "sum of squares".
SCREE = (
    "Each bar is a component's eigenvalue, which measures the {quantity} that it explains; dark bars are "
    "kept. Bars under the dotted line are no larger than unrelated variables would give. Click a bar to set "
    "k."
)
CUMULATIVE = (
    "The share of the {quantity} that the first k components explain together. The dashed line is the "
    "threshold, set under Plot options. Click to set k."
)
RECONSTRUCTION = (
    "The fitted curve is the share of the {quantity} that is lost when the table is rebuilt from k "
    "components; it can only fall. The held-out curve is the cross-validated prediction error: it rises "
    "where more components only fit noise. Click a curve to set k. The bars are the share lost of each "
    "variable, and a numeric variable's label is its typical error (RMSE) in its own units."
)
MARKS_BY_METHOD = {"PCA": ARROWS, "FAMD": f"{ARROWS} {LEVELS}", "MCA": LEVELS}
MOST_SLIDER_MARKS = 15  # With more components, only the slider's ends are numbered.
MOST_BARS_THAT_FIT = 10  # With more variables, the chart of their errors is taller than its card and scrolls.


def scree_figure(analysis: Analysis) -> go.Figure:
    """Draw the scree plot, with the noise curve and the intervals if they are ready."""
    suggestion = analysis.if_ready(Analysis.suggestion)
    return spectrum.scree(analysis.components, suggestion, analysis.shown_stability())


def held_out(analysis: Analysis) -> CrossValidation | None:
    """Return the cross-validated error for each k, or None while it is being computed."""
    return analysis.if_ready(lambda analysis: cross_validate(analysis.fit))


def error_figure(analysis: Analysis) -> go.Figure:
    """Draw the reconstruction error by k, with the cross-validated error if it is ready."""
    return spectrum.error_curve(analysis.fit.model, analysis.k, held_out(analysis))


def overview(context: PageContext) -> Component:
    """Draw the Overview. Advice that is not ready is left out, and `late_parts` fills it in."""
    analysis = context.analysis
    sentences = html.Div("Interpreting the components…", id="interpretation-text", role="status")
    naming = view_button("Name or rotate the components…", {"tab": "variables"})
    lines = [html.Span(_headline(analysis), id="headline"), html.Span(_doubts(analysis), id="doubts")]
    lead = popover("interpretation", html.Span(lines), [sentences, naming])
    cumulative = spectrum.cumulative(analysis.components, analysis.view.threshold)
    quantity = analysis.fit.quantity
    about = BIPLOT.format(MARKS_BY_METHOD[analysis.fit.method])
    return html.Div(
        [
            html.Div(lead, id="lead"),
            cards.chart("biplot", "Biplot", biplot(analysis), about, height=None),
            cards.chart(
                "scree", "Scree", scree_figure(analysis), SCREE.format(quantity=quantity), height=None
            ),
            cards.chart(
                "cumulative", "Cumulative", cumulative, CUMULATIVE.format(quantity=quantity), height=None
            ),
            _reconstruction(analysis),
        ],
        id="overview",
    )


def late_parts(context: PageContext, interpret: bool) -> list[tuple[Id, dict[str, Any]]]:
    """Return what the first plot does not wait for, as the ids of elements with their new properties.

    With `interpret`, that includes the sentences that open under the headline.
    """
    analysis = context.analysis
    parts: list[tuple[Id, dict[str, Any]]] = []
    if interpret:
        paragraphs = [html.P(sentence) for sentence in interpretation.sentences(analysis)]
        parts.append(("interpretation-text", {"children": paragraphs}))
    parts += [
        ("headline", {"children": _headline(analysis)}),
        ("doubts", {"children": _doubts(analysis)}),
        ({"type": "chart", "name": "scree"}, {"figure": scree_figure(analysis)}),
        ("suggested", {"children": _suggested(analysis)}),
    ]
    errors = error_figure(analysis)  # This is asked for last, since the other results say more.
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
    """Draw the button that keeps the suggested k, if any. The browser hides it while that k is kept."""
    found = analysis.if_ready(Analysis.suggestion)
    if not found or not found.k:
        return None
    return view_button(f"Keep {found.k}, as suggested", {"k": found.k}, name="suggested", title=found.reason)


def _reconstruction(analysis: Analysis) -> Component:
    """Draw the card with the slider of k, and the errors by k and by variable."""
    model, k = analysis.fit.model, analysis.k
    marked = range(model.rank + 1) if model.rank <= MOST_SLIDER_MARKS else (0, model.rank)
    marks = {mark: str(mark) for mark in marked}
    errors = spectrum.variable_errors(analysis)
    bars = min(len(analysis.fit.whole_variables), spectrum.WORST)
    height = 60 + 19 * bars if bars > MOST_BARS_THAT_FIT else None
    halves = cards.halves(
        cards.half("reconstruction", "Error by k", error_figure(analysis), None),
        cards.half("variable-errors", "Error by variable", errors, height, scrolls=True),
    )
    control = slider("k", "Components kept (k)", model.rank, k, marks)
    summaries = interpretation.summaries(analysis)
    kept = [html.P(summaries[k], id="summary"), html.Div(_suggested(analysis), id="suggested")]
    summary = html.Div([*kept, dcc.Store("summaries", data=summaries)], id="summary-row")
    about = RECONSTRUCTION.format(quantity=analysis.fit.quantity)
    return cards.card("Reconstruction", control, summary, halves, about=about, id="reconstruction")
