"""The Variables tab: what drives each component, and how other columns relate to them."""

from functools import partial

from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.controls import hint, row
from layouts.context import PageContext
from layouts.figures import loadings as figures
from layouts.tabs.components import intervals_control
from pca_data.analysis import Analysis, distinct_axes, relations
from pca_data.messages import number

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
    rotate = settings.toggle(view, "varimax", f"Rotate the {k} kept by varimax")
    tall = partial(cards.chart, height=height, span=4)

    def bars(axis: str, j: int) -> Component:
        title = f"Loadings on {loadings.titles[j].split()[0]}"
        return tall(f"loadings-{axis}", title, figures.bars(loadings, j), BARS, span=8 // len(plane))

    search, table = row(settings.entry(view, "find", "Find a variable")), grids.grid(context, "variables")
    curves = figures.curves(loadings, k)
    return cards.board(
        "variables-tab",
        cards.toolbar("variable-tools", rotate, None if view.varimax else intervals_control(analysis)),
        *map(bars, "xy", plane),
        tall("heat-map", "All kept components", figures.heat_map(loadings, k), HEAT_MAP),
        cards.chart("circle", "Correlation circle", figures.circle(analysis), CIRCLE, height=420, span=7),
        cards.chart("curves", "Loadings in file order", curves, CURVES, height=420, span=5),
        cards.card("Contributions and quality", search, table, about=TABLE, id="quality", span=12),
        cards.card("Columns outside the fit", _outside(analysis), about=GROUPS, id="outside", span=7),
        cards.card(
            "Do the variables go together?", _adequacy(analysis), about=ADEQUACY, id="adequacy", span=5
        ),
    )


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
    p = "p < 0.001" if found.bartlett_p < 0.001 else f"p = {found.bartlett_p:.3f}"
    rows = [
        ["Kaiser–Meyer–Olkin (KMO)", f"{found.kmo:.3f}"],
        ["Bartlett's sphericity", f"χ²({found.bartlett_df}) = {number(found.bartlett_chi2)}, {p}"],
    ]
    return cards.table(["Measure", "Value"], rows, "Adequacy")
