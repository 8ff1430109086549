"""The Variables tab: what drives each component, and how other columns relate to them."""

from functools import partial

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.controls import button, hint, row
from layouts.components.journal_table import journal_table
from layouts.context import PageContext
from layouts.figures import loadings as figures
from layouts.tabs.components import intervals_control
from pca_data.analysis import Analysis, distinct_axes, relations
from pca_data.analysis.variable_order import MOST_CORRELATED, is_ordered
from pca_data.exports.loadings_table import loadings_table
from pca_data.exports.methods import bartlett
from pca_data.messages import number

ALL_ROWS, SOME_ROWS, MOST_COMPONENTS = 120, 30, 12  # in the loadings table
CUTS = {0.0: "Show all"} | {cut / 100: f"{cut / 100:.2f}" for cut in (10, 20, 25, 30, 32, 35, 40, 45, 50, 60)}
LOADINGS_TABLE = (
    "Variables stand under the component on which they load most. Communality is the share of a variable "
    "that the kept components hold. The copy pastes into Word or Excel with its formatting."
)
CORRELATIONS = (
    "Blue variables rise together; of orange ones, one falls as the other rises. Blocks become components."
)
BARS = (
    "A loading says how strongly a variable goes with the component; with Scale on, it is their "
    "correlation. Opposite signs mark a contrast."
)
CIRCLE = (
    "Each arrow's tip is a variable's correlation with the two components. Arrows that reach the circle "
    "are shown whole; for those, a small angle means a strong correlation."
)
TABLE = (
    "Contribution is a variable's share of a component. cos² is the component's share of the variable. "
    "Communality is the share of the variable that the k kept components hold. All are before any rotation."
)
HEAT_MAP = "The loadings of the k kept components. Small ones are muted, so that the pattern stands out."
CURVES = (
    "For variables in a natural order, such as wavelengths or maturities, each component is a curve: a "
    "level, a slope, a bend, a band."
)
ADEQUACY = (
    "KMO above 0.6 is usually called adequate, and above 0.8 good. Bartlett's test asks whether the "
    "variables are correlated at all."
)
NO_ADEQUACY = (
    "KMO and Bartlett's test need more samples than variables, from 2 to 2,000 variables, and none that is "
    "a combination of others."
)
NONE_OUTSIDE = (
    "Groups, and variables that you leave out, are related to the components here. This table has none."
)
GROUPS = (
    "The share of each component that lies between the groups of a column. A high share for a batch, a "
    "day or an instrument is a batch effect."
)


def variables(context: PageContext) -> Component:
    analysis = context.analysis
    view, k = analysis.view, analysis.require_k()
    plane = distinct_axes([view.x, view.y], k) if view.varimax else analysis.plane
    loadings = figures.loadings_of(analysis, max(k, max(plane) + 1))
    height = max(330, 90 + 17 * min(len(loadings.names), figures.MOST_ROWS))
    tall = partial(cards.chart, height=height, span=4)

    def bars(axis: str, j: int) -> Component:
        title = f"Loadings on {loadings.components[j]}"
        return tall(f"loadings-{axis}", title, figures.bars(loadings, j), BARS, span=8 // len(plane))

    curves = None
    if is_ordered(analysis.prepared_table):
        figure = figures.curves(analysis, loadings)
        curves = cards.chart("curves", "Loadings in file order", figure, CURVES, height=320, span=12)
    square = partial(cards.chart, height=max(420, 130 + 13 * min(len(loadings.names), MOST_CORRELATED)))
    beside = [
        cards.card("Do the variables go together?", _adequacy(analysis), about=ADEQUACY, id="adequacy"),
        cards.card("Columns outside the fit", _outside(analysis), about=GROUPS, id="outside"),
    ]
    search, table = row(settings.entry(view, "find", "Find a variable")), grids.grid(context, "variables")
    return cards.board(
        "variables-tab",
        _tools(analysis),
        curves,
        *map(bars, "xy", plane),
        tall("heat-map", "All kept components", figures.heat_map(loadings, k), HEAT_MAP),
        square("circle", "Correlation circle", figures.circle(analysis), CIRCLE),
        square("correlations", "Correlation matrix", figures.correlation_matrix(analysis), CORRELATIONS),
        _loadings_table(analysis),
        html.Div(beside, id="variables-side", className="stack span-5"),
        cards.card("Contributions and quality", search, table, about=TABLE, id="quality", span=12),
    )


def _tools(analysis: Analysis) -> Component:
    view, shown = analysis.view, sorted({*analysis.components.kept[:MOST_COMPONENTS], *analysis.plane})
    return cards.toolbar(
        "variable-tools",
        *(settings.component_name(view, j) for j in ([] if view.varimax else shown)),
        settings.toggle(view, "varimax", f"Rotate the {analysis.k} kept by varimax"),
        None if view.varimax else intervals_control(analysis),
    )


def _loadings_table(analysis: Analysis) -> Component:
    most = ALL_ROWS if len(analysis.variables) <= ALL_ROWS else SOME_ROWS
    table = loadings_table(analysis, most, MOST_COMPONENTS)
    tools = row(
        settings.menu(analysis.view, "cut", "Leave blank under", CUTS),
        button("copy-loadings", "Copy table"),
        html.Span(id="loadings-status", role="status"),
    )
    shown = cards.scrolling(journal_table(table), "Loadings table")
    note = html.P(table.note, className="caption")
    return cards.card("Loadings table", tools, shown, note, about=LOADINGS_TABLE, id="loadings-table", span=7)


def _outside(analysis: Analysis) -> Component:
    components, kept = analysis.components, analysis.components.kept[:8]
    groups, numbers = relations.group_shares(components, kept), relations.supplementary(analysis, kept)
    rows = [
        [name, "Share explained", *(f"{share:.0%}" for share in shares)]
        for name, shares in zip(groups.names, groups.values, strict=True)
    ]
    rows += [
        [name, "Correlation", *(number(round(r, 2)) for r in found)]
        for name, found in zip(numbers.names, numbers.values, strict=True)
    ]
    header = ["Column", "Measure", *components.names(kept)]
    return cards.table(header, rows, "Columns outside the fit") if rows else hint(NONE_OUTSIDE)


def _adequacy(analysis: Analysis) -> Component:
    found = relations.adequacy(analysis.prepared_table)
    if found is None:
        return hint(NO_ADEQUACY)
    rows = [
        ["Kaiser–Meyer–Olkin (KMO)", f"{found.kmo:.3f}"],
        ["Bartlett's sphericity", bartlett(found)],
    ]
    return cards.table(["Measure", "Value"], rows, "Adequacy")
