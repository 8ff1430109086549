"""The settings that every tab shares: how the table is prepared, and how its samples are drawn."""

import json
from contextlib import suppress

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import narrowing, settings
from layouts.components.controls import Child, button, hint, more, row, select, view_button, with_action
from layouts.components.group_colours import group_colours
from layouts.components.step_list import step_list
from layouts.figures.groups import Grouping, colour_groups
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import component, count
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes
from pca_dashboard.model.fit import METHOD_NAMES
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import View
from pca_server.errors import Busy

MOST_FLIPS = 12
ROTATIONS = {
    "none": "None",
    "varimax": "Varimax (uncorrelated)",
    "promax": "Promax (correlated)",
    "oblimin": "Oblimin (correlated)",
}
MISSING = {"iterative": "Estimate (iterative)", "mean": "Fill with the mean", "drop": "Drop the sample"}
MISSING_HINTS = {
    "iterative": "Keeps every sample, but makes the components look a little stronger.",
    "mean": "Keeps every sample, but weakens correlations and pulls points inwards.",
    "drop": "Invents nothing, but loses each sample that has a missing value.",
}


def sidebar(analysis: Analysis, rank: int) -> list[Child]:
    prepare = [left_out(analysis)] if analysis.table.is_distances else _prepare(analysis)
    plot = [] if analysis.view.tab == "data" else _plot(analysis, rank)
    sections = {"Prepare": prepare, "Plot": plot}
    return [
        html.Section([html.H2(title), *parts], id=f"{title.lower()}-settings")
        for title, parts in sections.items()
        if any(part is not None for part in parts)
    ]


def left_out(analysis: Analysis) -> Child:
    out = int(analysis.row_mask(analysis.view.without_rows).sum())
    undo = view_button("Undo", {"without_rows": "", "show_left_out": None})
    return with_action(f"{count(out, 'sample')} left out", undo) if out else None


def _prepare(analysis: Analysis) -> list[Child]:
    view, left = analysis.view, analysis.variable_mask(analysis.view.without_variables)
    out, categories, has_numbers = int(left.sum()), len(analysis.categories), not left.all()
    divisor = settings.menu(view, "ddof", "Divisor", {1: "n − 1, as in prcomp", 0: "n, as in FactoMineR"})
    toggles = row(settings.toggle(view, "center", "Centre"), settings.toggle(view, "scale", "Scale"))
    of_numbers = [
        settings.menu(view, "missing", "Missing values", MISSING),
        hint(MISSING_HINTS[view.missing]),
        settings.menu(view, "pareto", "Scale by", {0: "Standard deviation", 1: "Its square root (Pareto)"}),
    ]
    # What is tucked away must not act unseen.
    active = {
        f"{METHOD_NAMES['FAMD' if has_numbers else 'MCA']}, with {categories:,} "
        f"{'category' if categories == 1 else 'categories'}": categories,
        f"{count(out, 'variable')} left out": out,
        "Pareto": has_numbers and view.scaling == "pareto",
        "divisor n": view.ddof == 0,
    }
    return [
        toggles if has_numbers else None,
        *(step_list(view, len(left) - out) if has_numbers else []),
        hint(" · ".join(label for label, on in active.items() if on)),
        left_out(analysis),
        *narrowing.in_force(analysis, has_numbers),
        button("choose-variables", "Variables…", className="link"),
        more(
            "more-prepare",
            [*narrowing.menus(analysis, has_numbers), *(of_numbers if has_numbers else []), divisor],
            "Preparation options",
        ),
    ]


def _plot(analysis: Analysis, rank: int) -> list[Child]:
    """Only what the open tab draws with."""
    view, of_map = analysis.view, analysis.view.tab == "distances"
    plane = {
        axis: index + 1 for axis, index in zip("xy", distinct_axes([view.x, view.y], rank), strict=False)
    }
    names = {
        j + 1: f"MDS{j + 1}" if of_map else analysis.named.get(j, component(j, view.rotated))
        for j in range(rank)
    }
    axes = row(*(_axis(view, axis, plane, names) for axis in plane))
    k = settings.menu(
        view.changed(k=min(view.k, rank)), "k", "Kept (k)", {k: str(k) for k in range(rank + 1)}
    )
    flipped = analysis.source.mask(view.map_flips if of_map else view.flip, rank)
    kept = range(1, min(view.k, rank, MOST_FLIPS) + 1) if view.tab == "variables" else ()  # it shows them all
    flips = dcc.Checklist(
        [
            {"label": f"Flip {names[number]}", "value": number}
            for number in dict.fromkeys([*kept, *plane.values()])
        ],
        [number for number in names if flipped[number - 1]],
        id={"type": "flips", "name": "map_flip" if of_map else "flip"},
        className="toggle",
    )
    marks = "Arrows and levels" if analysis.categories else "Arrows"
    arrows = settings.entry(view, "arrows", f"{marks}, at most", "Automatic")
    rotation = settings.menu(view, "rotation", "Rotation", ROTATIONS)
    if view.tab == "steps":
        return [k, rotation]
    if view.tab == "variables":
        return [axes, k, rotation, _options(flips, arrows, settings.toggle(view, "grey", "Greyscale"))]
    naming = [] if of_map else [settings.component_name(view, number - 1) for number in plane.values()]
    (shown, hidden), label = _points(analysis), _label_menu(analysis)
    if view.tab != "overview":
        return [axes, *shown, label, k, None if of_map else rotation, _options(*naming, flips, *hidden)]
    scalings = {"scores": "Scores and axes", "loadings": "With loadings"}
    scaling = None if view.rotated else settings.menu(view, "biplot", "Biplot scaling", scalings)
    hidden += [arrows, scaling, settings.threshold(view)]
    rotated = hint(f"The {view.k} kept are rotated by {view.rotation}." if view.rotated > 1 else "")
    return [axes, rotated, *shown, _options(rotation, label, *naming, flips, *hidden)]


def _options(*controls: Child) -> Component:
    return more("more-plot", controls, "Plot options")


def _axis(view: View, axis: str, plane: dict[str, int], names: dict[int, str]) -> Component:
    """Each option holds the changes that it makes: taking the other axis's component swaps the two."""

    def changes(number: int) -> str:
        others = {name: plane[axis] if shown == number else shown for name, shown in plane.items()}
        return json.dumps(
            {name: to for name, to in others.items() if to != view.value_of(name)} | {axis: number}
        )

    choices = {changes(number): name for number, name in names.items()}
    return select({"type": "changes", "name": axis}, axis, choices, changes(plane[axis]))


def colour_names(analysis: Analysis) -> list[str]:
    return ["", *analysis.columns.groups, *([] if analysis.table.is_distances else analysis.table.variables)]


def _colour_groups(analysis: Analysis) -> Grouping | None:
    rows = np.flatnonzero(analysis.source.fitted_rows(analysis.view.without_rows, analysis.view.only))
    with suppress(Pending, Busy, CannotAnalyse):  # clusters, on a page that waits or says why there are none
        return colour_groups(analysis, rows)
    return None


def _label_menu(analysis: Analysis) -> Component:
    names = {name: name for name in [*analysis.columns.labels, *analysis.columns.categorical]}
    return settings.menu(analysis.view, "label", "Label by", {None: "Automatic", "": "Nothing", **names})


def _points(analysis: Analysis) -> tuple[list[Child], list[Child]]:
    """How samples look: the controls in sight, and those under Plot options."""
    view, groups = analysis.view, _colour_groups(analysis)
    kinds = {name: name for name in analysis.columns.categorical}
    colour = settings.column("colour", "Colour by", colour_names(analysis), analysis.colour)
    return [
        None if view.tab == "groups" else colour,  # there it is "Compare by"
        None if analysis.table.is_distances else narrowing.only_these(analysis, groups),
    ], [
        settings.menu(view, "shape", "Shape by", {"": "Same as colour", **kinds}),
        settings.toggle(view, "ellipses", "Group ellipses"),
        settings.toggle(view, "grey", "Greyscale"),
        group_colours(view, groups),
        settings.entry(view, "size", "Point size", "Automatic"),
        settings.entry(view, "labels", "Labels, at most", "Automatic"),
    ]
