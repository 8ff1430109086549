"""The Groups tab: whether the groups differ, in which variables, and whether there are clusters."""

from contextlib import suppress

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.check_list import check_list
from layouts.components.controls import Child, export_button, hint, row, view_button, with_action
from layouts.context import PageContext
from layouts.figures import clusters as cluster_figures
from layouts.figures import comparison as figures
from layouts.figures.biplot import biplot
from layouts.tabs.clusters import advice, clusters_card
from pca_dashboard.advice import group_summary
from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.comparison import Comparison, compared
from pca_dashboard.model.inference.units import possible_units, units_of
from pca_dashboard.model.variables.heat_map import MOST_VARIABLES
from pca_dashboard.notices import check
from pca_dashboard.results.traits_table import traits_table

MOST_BOXES = 6  # components that get a box plot
SCORES = "Draw around some points to see how they differ from the rest, and to keep them as a group."
REPLICATES = "Repeated measurements of one animal, person or site are not independent, so they count as one."
TEST = (
    "PERMANOVA tests whether the groups' centres lie farther apart, over all the variables, than they do "
    f"when the group labels are shuffled. It allows the groups to differ in spread. {REPLICATES}"
)
CHANGES_INSTEAD = "The changes from one date to the next can be compared instead."
NO_GROUP = (
    "No group has several levels among these samples. Look for clusters, or draw around some points and "
    "name them."
)
BOXES = (
    "Each box spans the middle half of a group, with a line at its median. η² is the share of the "
    "component's variance that the groups explain."
)
TRAITS = (
    "The v-test says by how many standard errors a group's mean differs from the overall mean. By chance "
    "alone, one variable in twenty lies beyond ±2. The adjusted p, where given, corrects for multiple "
    "testing."
)
GLANCE = (
    "η² is the share of a component's variance that a column's groups explain; r is a numeric column's "
    "correlation with the component. A high η² for a batch, a day or an instrument is a batch effect: "
    "adjust for it."
)
HEAT_MAP = (
    "Each column is a sample and each row a leading variable, with similar ones side by side. Blue is high "
    "and orange low. Where the strips on top form blocks, similar samples belong to the same group."
)
TREE = (
    "Samples that merge at a low height are similar. A long stretch without a merge is a natural place to "
    "cut."
)


def groups(context: PageContext) -> Component:
    """Draw the Groups tab."""
    analysis = context.analysis
    analysis.require_k()
    comparison, why_not = None, NO_GROUP
    try:
        comparison = compared(analysis)
    except CannotAnalyse as error:
        why_not = str(error)  # The tab is still drawn, so another group can be chosen.
    name = comparison.name if comparison else ""
    shown = analysis.changed(colour=name) if name else analysis
    side = [_test(context, comparison, why_not), clusters_card(analysis), _selections(analysis)]
    described = comparison if comparison and not comparison.is_removed else None
    glance = figures.at_a_glance(analysis)
    return cards.board(
        "groups-tab",
        cards.chart(
            "scores", "Scores", biplot(shown, with_arrows=False, dragmode="lasso"), SCORES, height=470, span=7
        ),
        html.Div(side, id="groups-side", className="stack span-5"),
        *(_boxes(analysis, described) if described else []),
        _traits(described) if described else None,
        None if glance is None else _glance(glance, 5 if described else 12),
        _heat_map(analysis, name),
        _dendrogram(analysis),
    )


def compute_late_parts(analysis: Analysis) -> None:
    """Ask for the results that the tab is first drawn without."""
    advice(analysis)
    with suppress(CannotAnalyse):
        if comparison := compared(analysis):
            group_summary.verdict(analysis, comparison)


def _test(context: PageContext, comparison: Comparison | None, why_not: str) -> Child:
    """Draw the card that tests whether the groups differ. Without a comparison, it shows `why_not`.

    A table with no group gets only the menu of replicates, or None if that has nothing to offer.
    """
    analysis = context.analysis
    names = analysis.columns.categorical
    replicates = _replicates(analysis)
    if not names:
        if replicates is None:
            return None
        return cards.card("Replicates", replicates, about=REPLICATES, id="test")
    name = comparison.name if comparison else analysis.colour
    tools = row(settings.column("colour", "Compare by", names, name), _adjust_button(analysis, name))
    if not comparison:
        return cards.card("Do the groups differ?", tools, hint(why_not), replicates, about=TEST, id="test")
    misleading = fit_checks.confounding(analysis.changed(colour=name))
    if comparison.is_outside:
        # The verdict already says that the rows are a series, so only the remedy is offered here.
        for series in fit_checks.series_checks(analysis.fit):
            if series.fix:
                misleading.append(check(series.kind, CHANGES_INSTEAD).with_fix(series.label, series.fix))
    return cards.card(
        "Do the groups differ?",
        tools,
        html.P(group_summary.verdict(analysis, comparison), id="group-verdict"),
        *(html.P(text, className="warning") for text in group_summary.cautions(analysis, comparison)),
        check_list(misleading, context.is_owner) if misleading else None,
        replicates,
        about=TEST,
        id="test",
    )


def _adjust_button(analysis: Analysis, name: str) -> Child:
    """Draw the button that adjusts for the named group, if that can be done and has not been."""
    adjusted = analysis.prepared_table.recipe.batch
    if name not in analysis.columns.stored_groups or name == adjusted or not analysis.fit.numbers:
        return None
    label = "Adjust for it instead" if adjusted else "Adjust for it"
    return view_button(label, {"adjust": name, "colour": None})


def _replicates(analysis: Analysis) -> Child:
    """Draw the menu of the unit and say what it amounts to, or return None if no column could be one."""
    names, units = possible_units(analysis.fit), units_of(analysis.fit)
    if not names and analysis.view.unit is None:
        return None
    choices = {None: "Automatic", "": "None"} | {name: name for name in names}
    said = f"{units.description}." if units else "Each row counts as an independent sample."
    return row(
        settings.menu(analysis.view, "unit", "Replicates of", choices),
        html.P(said, id="units", className="hint"),
    )


def _selections(analysis: Analysis) -> Child:
    """Draw the list of named selections, or return None if there are none."""
    if not analysis.view.named_selections:
        return None
    _, selection_column = analysis.derived_names
    sizes = analysis.columns[selection_column].value_counts()

    def line(name: str) -> Component:
        others = [entry for entry in analysis.view.selections if entry.split(":", 1)[1].strip() != name]
        remove = view_button("Remove", {"selections": others}, name=f"remove {name}", className="link")
        return with_action(f"{name} ({sizes[name]:,})", remove)

    return cards.card("Named selections", *map(line, analysis.view.named_selections), id="selections")


def _boxes(analysis: Analysis, comparison: Comparison) -> list[Component]:
    """Draw a box plot of the groups' scores on each plotted or kept component."""
    components, chosen = analysis.components, analysis.plotted_then_kept(MOST_BOXES)
    n_levels = len(comparison.levels)
    # The first 8 boxes get 34 pixels each, and the next 16 get 16 each.
    height = 90 + 34 * min(n_levels, 8) + 16 * min(max(n_levels - 8, 0), 16)
    span = 4 if len(chosen) in (3, 5, 6) else 6  # three charts to a row, or two
    return [
        cards.chart(
            f"boxes-{place}",
            f"{components.name(j)} by {comparison.name}",
            figures.boxes(analysis, comparison, j),
            BOXES,
            height=height,
            span=span,
        )
        for place, j in enumerate(chosen, 1)
    ]


def _traits(comparison: Comparison) -> Component:
    """Draw the table of the variables that set each group apart."""
    table = traits_table(comparison)
    return cards.card(
        "What sets each group apart",
        cards.table(table.header, table.rows, "What sets each group apart", words=table.words),
        html.P(table.note, className="caption"),
        row(export_button("groups.csv", "All variables as CSV")),
        about=TRAITS,
        id="traits",
        span=7,
    )


def _glance(figure: go.Figure, span: int) -> Component:
    height = 70 + 30 * figure.layout.meta["rows"]
    return cards.chart("glance", "Columns and components", figure, GLANCE, height=height, span=span)


def _heat_map(analysis: Analysis, compared_name: str) -> Component:
    figure = cluster_figures.heat_map(analysis, compared_name)
    height = 230 + 14 * min(len(analysis.variables), MOST_VARIABLES)
    return cards.chart("samples-heat-map", "Heat map", figure, HEAT_MAP, height=height, span=12, scrolls=True)


def _dendrogram(analysis: Analysis) -> Child:
    """Draw the dendrogram's card, or return None if the view has no clusters."""
    figure = cluster_figures.dendrogram(analysis)
    if figure is None:
        return None
    return cards.chart("dendrogram", "Dendrogram", figure, TREE, height=380, span=12, scrolls=True)
