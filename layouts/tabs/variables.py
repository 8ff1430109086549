"""The Variables tab: what drives each component, and what to call it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from dash import html
from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.check_list import check_list
from layouts.components.controls import Child, button, hint, row
from layouts.components.journal_table import journal_table
from layouts.context import PageContext
from layouts.figures import loadings as figures
from layouts.figures.biplot import OVERLAP
from layouts.tabs.components import intervals_control
from layouts.tabs.overview import LEVELS
from pca_dashboard.advice.checks.item_checks import item_checks
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.model.variables.questionnaire import rating_scale
from pca_dashboard.model.variables.variable_order import MOST_CORRELATED, is_ordered
from pca_dashboard.results.loadings_table import LEVEL_LOADINGS, loadings_table

# The loadings table lists every one of up to ALL_ROWS variables, and otherwise the SOME_ROWS strongest.
ALL_ROWS, SOME_ROWS = 120, 30
MOST_COMPONENTS = 12  # in the loadings table, and among the boxes that name them
# Among more ordered variables than this, the strongest are neighbours, whose bars would all look the same.
MOST_ORDERED_BARS = 60
CUTS = {0.0: "Show all"} | {cut / 100: f"{cut / 100:.2f}" for cut in (10, 20, 25, 30, 32, 35, 40, 45, 50, 60)}
LOADINGS_TABLE = (
    "Variables are listed under the component on which they load most. Communality is the share of a "
    "variable's variance that the kept components explain. Flip a component, under Plot options, to mark "
    "its other items as reversed. The copy pastes into Word or Excel with its formatting. Oblimin uses "
    "Kaiser normalisation, which R's psych leaves out; promax is R's, which differs a little from SPSS's."
)
CORRELATIONS = (
    "Blue cells are positive correlations, and orange cells negative. Correlated variables tend to load on "
    "the same component."
)
BARS = (
    "A loading says how strongly a variable is related to the component; with Scale on, it is their "
    "correlation. Opposite signs mark a contrast."
)
CIRCLE = (
    "Each arrow's tip is a variable's correlation with the two components. A variable whose arrow reaches "
    "the circle is fully explained by them; between such arrows, a small angle means a strong correlation."
)
TABLE = (
    "Contribution is a variable's share of a component's variance. cos² is the share of the variable's "
    "variance that the component explains, and communality the share that the k kept components explain. "
    "For a category, the levels' contributions are added up, and η² takes the place of cos². Where rotated "
    "components correlate, a small contribution can be negative."
)
HEAT_MAP = "The loadings of the k kept components. Small ones are muted, so that the pattern stands out."
PATTERN = (
    "These are pattern loadings: the component's weight in a variable, with the other components held fixed."
)
SHARES = (
    "The strength of each variable's association with each component, from 0 to 1. A category's levels "
    "count together."
)
ASSOCIATIONS = (
    "Darker cells mean a stronger association. Related variables tend to load on the same component."
)
ITEMS = (
    "A sound item loads 0.40 or more on one component, and clearly less on the others. Judge by its wording "
    "too, and leave out few at a time: the other loadings change."
)
CURVES = (
    "For variables in a natural order, such as wavelengths or maturities, each component's loadings form a "
    "curve, such as an overall shift, a slope, a curvature or a peak."
)
ADEQUACY = (
    "KMO above 0.6 is usually called adequate, and above 0.8 good. Bartlett's test asks whether the "
    "variables are correlated at all. A variable whose own KMO is under 0.5 shares little with the others."
)
NO_ADEQUACY = (
    "KMO and Bartlett's test need more samples than variables, from 2 to 2,000 variables, and none that is "
    "a combination of others."
)
NO_PAIRS = "Every pair of variables must also have been measured together, in three samples or more."


def variables(context: PageContext) -> Component:
    """Draw the Variables tab."""
    analysis = context.analysis
    loadings = figures.loadings_of(analysis, max(analysis.require_k(), max(analysis.plane) + 1))
    beside = []
    if not analysis.categories:
        beside = [card for card in (_item_checks(context), _adequacy(analysis)) if card is not None]
    search = row(settings.entry(analysis.view, "find", "Find a variable"))
    table = grids.grid(context, "variables")
    return cards.board(
        "variables-tab",
        _tools(analysis),
        *_loading_charts(analysis, loadings),
        *_maps(analysis),
        _loadings_table(analysis, 7 if beside else 12),
        html.Div(beside, id="variables-side", className="stack span-5") if beside else None,
        cards.card("Contributions and quality", search, table, about=TABLE, id="quality", span=12),
    )


def _loading_charts(analysis: Analysis, loadings: figures.Loadings) -> Iterator[Component]:
    """Yield the charts of the loadings: curves for ordered variables, bars, and a heat map."""
    plane, k = analysis.plane, analysis.k
    if is_ordered(analysis.prepared_table):
        curves = figures.curves(analysis, loadings)
        yield cards.chart("curves", "Loadings in file order", curves, CURVES, height=320, span=12)
        if len(loadings.names) > MOST_ORDERED_BARS and not analysis.view.intervals:
            return  # The bars are needed only for intervals, which the curves cannot show.
    # If every kept component is plotted, a heat map of the loadings would only repeat the bars.
    keeps_others = not set(range(k)) <= set(plane)
    n_charts = len(plane) + 1 if keeps_others or analysis.categories else len(plane)
    span = 12 // n_charts
    height = max(330, 90 + 17 * min(len(loadings.names), figures.MOST_ROWS))
    tall = partial(cards.chart, height=height, span=span)
    about_bars = _about_bars(analysis)
    for axis, j in zip("xy", plane, strict=False):
        yield tall(
            f"loadings-{axis}", f"Loadings on {loadings.components[j]}", figures.bars(loadings, j), about_bars
        )
    if analysis.categories:
        yield tall("heat-map", "Variables on the kept components", figures.variable_shares(analysis), SHARES)
    elif keeps_others:
        yield tall("heat-map", "All kept components", figures.heat_map(loadings, k), HEAT_MAP)


def _about_bars(analysis: Analysis) -> str:
    """Return the guide to the bars, which says what a loading is under this method and rotation."""
    sentences = []
    if analysis.components.is_oblique:
        sentences += [PATTERN, OVERLAP]
    elif analysis.fit.numbers:
        sentences.append(BARS)
    if analysis.categories:
        sentences.append(LEVEL_LOADINGS)
    return " ".join(sentences)


def _maps(analysis: Analysis) -> Iterator[Component]:
    """Yield the correlation circle and the map of the levels, where they apply, and then the matrix."""
    fit = analysis.fit
    height = max(420 if fit.numbers else 560, 130 + 13 * min(len(fit.whole_variables), MOST_CORRELATED))
    square = partial(cards.chart, height=height, span=4 if fit.method == "FAMD" else 6)
    if fit.numbers:
        yield square("circle", "Correlation circle", figures.circle(analysis), CIRCLE)
    if not analysis.categories:
        yield square("correlations", "Correlation matrix", figures.correlation_matrix(analysis), CORRELATIONS)
        return
    yield square("levels", "Map of the levels", figures.level_map(analysis), LEVELS)
    yield square("correlations", "Associations", figures.correlation_matrix(analysis), ASSOCIATIONS)


def _tools(analysis: Analysis) -> Component:
    """Draw the boxes that name the components, and the tick box for intervals."""
    shown = sorted({*analysis.components.kept[:MOST_COMPONENTS], *analysis.plane})
    names = (settings.component_name(analysis.view, j) for j in shown)
    return cards.toolbar("variable-tools", *names, intervals_control(analysis))


def _item_checks(context: PageContext) -> Child:
    """Draw the card of questionnaire items that fit badly, or return None if there are none."""
    found = item_checks(context.analysis)
    listed = check_list(found, context.is_owner)
    return cards.card("Items to look at", listed, about=ITEMS, id="items") if found else None


def _loadings_table(analysis: Analysis, span: int) -> Component:
    """Draw the card of the loadings table, with its options and its Copy button."""
    most = ALL_ROWS if len(analysis.variables) <= ALL_ROWS else SOME_ROWS
    table = loadings_table(analysis, most, MOST_COMPONENTS)
    matrices = settings.menu(analysis.view, "structure", "Matrix", {0: "Pattern", 1: "Structure"})
    cut = "Leave blank under" if analysis.fit.is_standardized else "Blank under (× spread)"
    tools = row(
        matrices if analysis.components.is_oblique else None,
        settings.menu(analysis.view, "cut", cut, CUTS),
        button("copy-loadings", "Copy table"),
        html.Span(id="loadings-status", role="status"),
    )
    shown = cards.scrolling(journal_table(table), "Loadings table")
    note = html.P(table.note, className="caption")
    return cards.card(
        "Loadings table", tools, shown, note, about=LOADINGS_TABLE, id="loadings-table", span=span
    )


def _adequacy(analysis: Analysis) -> Child:
    """Draw the card of KMO and Bartlett's test. Where they do not exist, it usually gives None."""
    card = partial(cards.card, "Are the variables correlated enough?", about=ADEQUACY, id="adequacy")
    if not (found := adequacy_of(analysis.fit)):
        # Someone who analyses a questionnaire expects these measures, and so is told why they are missing.
        why = f"{NO_ADEQUACY} {NO_PAIRS}" if analysis.prepared.filled_cells else NO_ADEQUACY
        return card(hint(why)) if rating_scale(analysis.prepared_table) else None
    lowest = int(np.nanargmin(found.variable_kmo))
    rows = [
        ["Kaiser–Meyer–Olkin (KMO)", f"{found.kmo:.3f}"],
        [f"Lowest KMO of a variable: {analysis.variables[lowest]}", f"{found.variable_kmo[lowest]:.3f}"],
        ["Bartlett's sphericity", found.bartlett],
    ]
    return card(cards.table(["Measure", "Value"], rows, "Adequacy"), *map(hint, found.notes))
