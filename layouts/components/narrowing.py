"""The side bar's controls for fitting some groups alone, and for adjusting for one."""

from itertools import islice

from layouts.components import settings
from layouts.components.controls import MOST_OPTIONS, Child, button, select_several, view_button, with_action
from layouts.figures.groups import Grouping
from pca_dashboard.messages import listing
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.columns import levels_of

MOST_GROUPS = 20  # whose levels are offered


def menus(analysis: Analysis, has_numbers: bool) -> list[Child]:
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
    def line(text: str, setting: str) -> Child:
        return with_action(text, view_button("Undo", {setting: None}, name=f"undo {setting}"))

    view = analysis.view
    levels = [level for some in analysis.source.chosen_levels(view.only).values() for level in some]
    return [
        line(f"Only {listing(levels, most=3)}", "only") if levels else None,
        line(f"Adjusted for {view.adjust}", "adjust") if view.adjust and has_numbers else None,
    ]


def only_these(analysis: Analysis, groups: Grouping | None) -> Child:
    """Once some are hidden in the legend."""
    if not groups or not (hidden := set(groups.levels) & set(analysis.view.hide)):
        return None
    every = levels_of(analysis.columns[groups.name].drop_duplicates())[1] if groups.others else groups.levels
    shown = [level for level in every if (level if level in groups.levels else groups.others) not in hidden]
    refit = button(
        "only-these", "Only these", [groups.name, shown], title="Fit again, on the groups that are shown"
    )
    return with_action(f"{len(shown)} of {len(every)} shown", refit) if shown else None
