"""The side bar's controls for fitting only some levels of a group, and for adjusting for a group."""

from itertools import islice

from layouts.components import settings
from layouts.components.controls import MOST_OPTIONS, Child, button, select_several, view_button, with_action
from layouts.figures.groups import Grouping
from pca_dashboard.messages import listing
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.columns import levels_of

MOST_GROUPS = 20  # grouping columns whose levels the menu offers


def menus(analysis: Analysis, has_numbers: bool) -> list[Child]:
    """Draw the menus "Only these groups" and "Adjust for", if the table has a group of its own."""
    view, columns = analysis.view, analysis.columns
    if not (names := [name for name in columns.categorical if name not in columns.derived]):
        return []
    levels = (
        f"{name}: {level}"
        for name in names[:MOST_GROUPS]
        for level in levels_of(columns[name].drop_duplicates())[1]
    )
    offered = list(dict.fromkeys([*islice(levels, MOST_OPTIONS), *view.only]))
    adjust = settings.menu(view, "adjust", "Adjust for", {"": "Nothing"} | {name: name for name in names})
    only = select_several(
        {"type": "several", "name": "only"}, "Only these groups", offered, view.only, "All samples"
    )
    return [only, adjust if has_numbers else None]


def in_force(analysis: Analysis, has_numbers: bool) -> list[Child]:
    """Draw a line with an Undo button for each of those two menus' settings that is in force."""

    def line(text: str, setting: str) -> Child:
        return with_action(text, view_button("Undo", {setting: None}, name=f"undo {setting}"))

    view = analysis.view
    levels = [level for some in analysis.source.chosen_levels(view.only).values() for level in some]
    return [
        line(f"Only {listing(levels, most=3)}", "only") if levels else None,
        line(f"Adjusted for {view.adjust}", "adjust") if view.adjust and has_numbers else None,
    ]


def only_these(analysis: Analysis, groups: Grouping | None) -> Child:
    """Draw the offer to refit on the levels that are shown, or return None unless the legend hides some."""
    if not groups or not (hidden := set(groups.levels) & set(analysis.view.hide)):
        return None
    every = groups.levels
    if groups.others:  # The smallest levels share one entry in the legend, and are hidden together.
        _, every = levels_of(analysis.columns[groups.name].drop_duplicates())
    entries = {level: level if level in groups.levels else groups.others for level in every}
    shown = [level for level in every if entries[level] not in hidden]
    refit = button(
        "only-these", "Only these", [groups.name, shown], title="Fit again, on the groups that are shown"
    )
    return with_action(f"{len(shown)} of {len(every)} shown", refit) if shown else None
