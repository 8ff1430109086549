"""The side bar's section Plot: the axes, and how samples and variables are drawn."""

import json
from contextlib import suppress

import numpy as np
from dash import dcc
from dash.development.base_component import Component

from layouts.components import narrowing, settings
from layouts.components.controls import Child, hint, more, row, select
from layouts.components.group_colours import group_colours
from layouts.figures.groups import Grouping, colour_groups
from layouts.offered import offered
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import component
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import View
from pca_server.errors import Busy

MOST_FLIPS = 12  # kept components that the Variables tab offers to flip
ROTATIONS = {
    "none": "None",
    "varimax": "Varimax (uncorrelated)",
    "promax": "Promax (correlated)",
    "oblimin": "Oblimin (correlated)",
}
BIPLOTS = {"scores": "Scores and axes", "loadings": "With loadings"}


def plot_settings(analysis: Analysis, n_axes: int) -> list[Child]:
    """Draw only the controls that affect the open tab. `n_axes` components or dimensions can be plotted."""
    view = analysis.view
    if view.tab == "data":
        return []
    k_choices = {k: str(k) for k in range(n_axes + 1)}
    k = settings.menu(view.changed(k=min(view.k, n_axes)), "k", "Kept (k)", k_choices)
    rotation = settings.menu(view, "rotation", "Rotation", ROTATIONS)
    if view.tab == "steps":
        return [k, rotation]

    plotted = distinct_axes([view.x, view.y], n_axes)
    plane = {axis: index + 1 for axis, index in zip("xy", plotted, strict=False)}
    names = _axis_names(analysis, n_axes)
    axes = row(*(_axis_menu(view, axis, plane, names) for axis in plane))
    flips = _flips(analysis, plane, names)
    if view.tab == "variables":
        grey = settings.toggle(view, "grey", "Greyscale")
        return [axes, k, rotation, _folded(flips, _arrow_count(analysis), grey)]

    groups = _colour_groups(analysis)
    colours = _colour_controls(analysis, groups)
    label = _label_menu(analysis)
    point_options = _point_options(analysis, groups)
    if view.tab == "distances":
        return [axes, *colours, label, k, _folded(flips, *point_options)]

    naming = [settings.component_name(view, index) for index in plotted]
    if view.tab == "overview":  # It has a slider for k, and little room.
        rotated = hint(f"The {view.k} kept are rotated by {view.rotation}." if view.rotated > 1 else "")
        options = _folded(rotation, label, *naming, flips, *point_options, *_overview_options(analysis))
        return [axes, rotated, *colours, options]
    return [axes, *colours, label, k, rotation, _folded(*naming, flips, *point_options)]


def colour_names(analysis: Analysis) -> list[str]:
    """Return the columns that can colour the samples. The first, "", stands for no colouring."""
    columns = [(needs.nothing, analysis.columns.groups), (needs.variables, analysis.table.variables)]
    return ["", *(name for names in offered(analysis, columns) for name in names)]


def _folded(*controls: Child) -> Component:
    return more("more-plot", controls, "Plot options")


def _axis_names(analysis: Analysis, n_axes: int) -> dict[int, str]:
    """Return the name of each component, or of each dimension of the map, by its number from 1."""
    view = analysis.view
    if view.tab == "distances":
        return {j + 1: f"MDS{j + 1}" for j in range(n_axes)}
    return {j + 1: analysis.named.get(j, component(j, view.rotated)) for j in range(n_axes)}


def _axis_menu(view: View, axis: str, plane: dict[str, int], names: dict[int, str]) -> Component:
    """Draw the menu of the axis "x" or "y". `plane` has the number of the component on each axis.

    Each option holds the changes that it makes, since choosing the other axis's component swaps the two.
    """

    def changes(number: int) -> str:
        swapped = {name: plane[axis] if shown == number else shown for name, shown in plane.items()}
        changed = {name: shown for name, shown in swapped.items() if shown != view.value_of(name)}
        return json.dumps(changed | {axis: number})

    choices = {changes(number): name for number, name in names.items()}
    return select({"type": "changes", "name": axis}, axis, choices, changes(plane[axis]))


def _flips(analysis: Analysis, plane: dict[str, int], names: dict[int, str]) -> Component:
    """Draw a tick box that flips each plotted axis. The map's flips are a setting apart from the PCA's."""
    view = analysis.view
    setting, positions = ("map_flip", view.map_flips) if view.tab == "distances" else ("flip", view.flip)
    is_flipped = analysis.source.mask(positions, len(names))
    numbers = list(plane.values())
    if view.tab == "variables":  # That tab shows every kept component, and not only the plotted ones.
        numbers = [*range(1, min(view.k, len(names), MOST_FLIPS) + 1), *numbers]
    return dcc.Checklist(
        [{"label": f"Flip {names[number]}", "value": number} for number in dict.fromkeys(numbers)],
        [number for number in names if is_flipped[number - 1]],
        id={"type": "flips", "name": setting},
        className="toggle",
    )


def _arrow_count(analysis: Analysis) -> Component:
    label = "Arrows and levels, at most" if analysis.categories else "Arrows, at most"
    return settings.entry(analysis.view, "arrows", label, "Automatic")


def _overview_options(analysis: Analysis) -> list[Child]:
    """Draw the options of the biplot and the cumulative chart. A rotated biplot always has loadings."""
    view = analysis.view
    biplot = None if view.rotated else settings.menu(view, "biplot", "Biplot scaling", BIPLOTS)
    return [_arrow_count(analysis), biplot, settings.threshold(view)]


def _colour_groups(analysis: Analysis) -> Grouping | None:
    """Return the groups that colour the samples, or None if there are none to list.

    The groups may be clusters that are still pending or cannot be found. The side bar is drawn regardless.
    """
    rows = np.flatnonzero(analysis.source.fitted_rows(analysis.view.without_rows, analysis.view.only))
    with suppress(Pending, Busy, CannotAnalyse):
        return colour_groups(analysis, rows)
    return None


def _colour_controls(analysis: Analysis, groups: Grouping | None) -> list[Child]:
    """Draw the menu of the colouring column, and the offer to refit on the groups that are shown."""
    menu = None
    if analysis.view.tab != "groups":  # That tab has the same setting, as "Compare by".
        menu = settings.column("colour", "Colour by", colour_names(analysis), analysis.colour)
    return [menu, narrowing.only_these(analysis, groups) if needs.variables(analysis) else None]


def _label_menu(analysis: Analysis) -> Component:
    names = {name: name for name in [*analysis.columns.labels, *analysis.columns.categorical]}
    return settings.menu(analysis.view, "label", "Label by", {None: "Automatic", "": "Nothing", **names})


def _point_options(analysis: Analysis, groups: Grouping | None) -> list[Child]:
    """Draw the controls under Plot options that decide how samples look."""
    view = analysis.view
    shapes = {name: name for name in analysis.columns.categorical}
    return [
        settings.menu(view, "shape", "Shape by", {"": "Same as colour", **shapes}),
        settings.toggle(view, "ellipses", "Group ellipses"),
        settings.toggle(view, "grey", "Greyscale"),
        group_colours(view, groups),
        settings.entry(view, "size", "Point size", "Automatic"),
        settings.entry(view, "labels", "Labels, at most", "Automatic"),
    ]
