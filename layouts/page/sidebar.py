"""The settings that every tab shares: how the table is prepared, and how its samples are drawn."""

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import (
    MOST_OPTIONS,
    Child,
    aria,
    button,
    data,
    entry,
    hint,
    more,
    row,
    select,
    toggle,
    variable_picker,
)
from layouts.figures.cloud import colour_of
from pca_data.analysis import Analysis, distinct_axes
from pca_data.analysis.transforms import TRANSFORMS
from pca_data.messages import count

MOST_TICKS = 30
TRANSFORM_NAMES = {"none": "None"} | {name: transform.title for name, transform in TRANSFORMS.items()}
MISSING = {
    "iterative": (
        "Estimate (iterative)",
        "Keeps every sample, but makes the components look a little stronger.",
    ),
    "mean": ("Fill with the mean", "Keeps every sample, but weakens correlations and pulls points inwards."),
    "drop": ("Drop the sample", "Invents nothing, but loses each sample that has any gap."),
}


def sidebar(analysis: Analysis, rank: int) -> list[Child]:
    prepare = [left_out(analysis)] if analysis.table.is_distances else _prepare(analysis)
    plot = [] if analysis.view.tab == "data" else _plot(analysis, rank)
    sections = {"Prepare": prepare, "Plot": plot}
    return [
        _section(title, parts) for title, parts in sections.items() if any(part is not None for part in parts)
    ]


def _section(title: str, children: list[Child]) -> Component:
    return html.Section([html.H2(title), *children], id=f"{title.lower()}-settings")


def left_out(analysis: Analysis) -> Child:
    out = int(analysis.row_mask(analysis.view.without_rows).sum())
    undo = button("Undo", set={"without_rows": "", "show_left_out": None})
    return html.Div([f"{count(out, 'sample')} left out", undo], className="left-out") if out else None


def _prepare(analysis: Analysis) -> list[Child]:
    view, out = analysis.view, int(analysis.variable_mask(analysis.view.without_variables).sum())
    # What is tucked under More must not act unseen.
    active = {
        TRANSFORM_NAMES[view.transform]: view.transform != "none",
        f"{view.top:,} most variable": view.top,
        f"{count(out, 'variable')} left out": out,
        "Pareto": view.scaling == "pareto",
        "divisor n": view.ddof == 0,
    }
    hidden = [
        select("transform", "Transform", TRANSFORM_NAMES, view.transform),
        entry("top", "Keep the N most variable", view.top or "", hint="All", inputMode="numeric"),
        select(
            "missing", "Missing values", {name: title for name, (title, _) in MISSING.items()}, view.missing
        ),
        hint(MISSING[view.missing][1]),
        select("pareto", "Scale by", {0: "Standard deviation", 1: "Its square root (Pareto)"}, view.pareto),
        select("ddof", "Divisor", {1: "n − 1, as in prcomp", 0: "n, as in FactoMineR"}, view.ddof),
        _variables(analysis),
    ]
    return [
        row(toggle("center", "Centre", view.center), toggle("scale", "Scale", view.scale)),
        html.P(
            " · ".join(label for label, on in active.items() if on), id="active-settings", className="hint"
        ),
        left_out(analysis),
        more("more-prepare", hidden),
    ]


def _variables(analysis: Analysis) -> Component:
    names = analysis.table.variables
    if len(names) > MOST_TICKS:
        return button("Choose variables…", set={"tab": "data"})
    out = analysis.variable_mask(analysis.view.without_variables)
    ticks = dcc.Checklist(
        [{"label": name, "value": index} for index, name in enumerate(names)],
        [index for index in range(len(names)) if not out[index]],
        id="taking-part",
    )
    return html.Fieldset(
        [html.Legend("Variables that take part"), ticks],
        **data(ticks=["take_variables", "leave_out_variables"]),
    )


def _plot(analysis: Analysis, rank: int) -> list[Child]:
    """Only what the open tab draws with."""
    view, prefix = analysis.view, "MDS" if analysis.view.tab == "distances" else "PC"
    plane, flipped = distinct_axes([view.x, view.y], rank), analysis.source.mask(view.flip, rank)
    names = {number: f"{prefix}{number}" for number in range(1, rank + 1)}
    axes = row(*(select(axis, axis, names, index + 1) for axis, index in zip("xy", plane, strict=False)))
    k = select("k", "Kept (k)", {k: str(k) for k in range(rank + 1)}, min(view.k, rank))
    flips = [
        html.Button(
            f"Flip {names[index + 1]}",
            **data(edit="toggle_flip", value=index + 1),
            **aria(pressed=str(flipped[index]).lower()),
        )
        for index in plane
    ]
    arrows = entry("arrows", "Arrows, at most", view.arrows, hint="Automatic", inputMode="numeric")
    if view.tab == "steps":
        return [k]
    if view.tab == "variables":
        return [axes, k, more("more-plot", [row(*flips), arrows])]
    shown, hidden = _points(analysis)
    if view.tab != "overview":
        return [axes, *shown, k, more("more-plot", [row(*flips), *hidden])]
    scalings = {"scores": "Scores and axes", "loadings": "With loadings"}
    hidden += [arrows, select("biplot", "Biplot scaling", scalings, view.biplot), threshold(view.threshold)]
    return [axes, *shown, more("more-plot", [row(*flips), *hidden])]


def _points(analysis: Analysis) -> tuple[list[Child], list[Child]]:
    """How samples look: the controls in sight, and those under More."""
    view, table = analysis.view, analysis.table
    columns = analysis.columns
    groups, kinds, labels = (
        {name: name for name in names} for names in (columns.groups, columns.categorical, columns.labels)
    )
    measures = [] if table.is_distances else table.variables
    listed = {name: name for name in measures} if len(measures) <= MOST_OPTIONS else {}
    colour = colour_of(analysis)
    label = "*" if view.label is None else view.label
    return [
        select("colour", "Colour by", {"": "Nothing", **groups, **listed}, colour),
        select("label", "Label by", {"*": "Automatic", "": "Nothing", **labels, **kinds}, label),
    ], [
        variable_picker("colour", "Colour by a variable", measures, "") if measures and not listed else None,
        select("shape", "Shape by", {"": "Same as colour", **kinds}, view.shape),
        toggle("ellipses", "Group ellipses", view.ellipses),
        entry("labels", "Labels, at most", view.labels, hint="Automatic", inputMode="numeric"),
    ]


def threshold(value: float) -> Component:
    return select(
        "threshold",
        "Cumulative threshold",
        {share / 100: f"{share}%" for share in (50, 60, 70, 75, 80, 85, 90, 95, 99)},
        value,
    )
