"""The points of a chart of samples: how they look, and which of them are drawn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from layouts.figures import style
from layouts.figures.groups import Grouping, colour_groups, grouping
from pca_core.arrays import Indices, Mask, Vector
from pca_dashboard.lazy import lazy
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples.estimates import measured_percent
from pca_dashboard.table import Table

MOST_POINTS = 10_000  # SVG stays quick up to this many points.
# How many points are drawn over the density of a larger table: at random, from the farthest out, from each
# group, and from the selection.
SAMPLE, EXTREMES, OF_EACH_GROUP, OF_SELECTION = 500, 100, 25, 400
# Up to ALL_LABELS named samples are all labelled. Of more, SOME_LABELS are, unless they are coloured.
ALL_LABELS, SOME_LABELS = 100, 15
LABELS_ON_REQUEST = 200  # if the user has chosen a column to label by
FEW_SAMPLES = 30  # So few are labelled even by their row numbers, or among the levels of categories.

Window = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class Cloud:
    """The samples of a chart, with their colours, shapes and labels but without their positions."""

    table: Table
    rows: Indices  # the row of the table for each point
    colour: Grouping | None
    measure: pd.Series | None  # the values of a numeric column, if that colours the points
    shape: Grouping | None
    label: pd.Series | None  # a label for every row of the table; None uses the samples' names
    labels: int  # the most points that get a label
    measured_shares: Vector  # the share of each point's values that is measured and not imputed
    selected: Mask
    hide: tuple[str, ...]  # the legend entries that are switched off
    grey: bool
    size: float | None  # the points' size, if the user has set it
    new_row: int | None  # the index of the new row whose profile is open

    @property
    def legend(self) -> list[list[str]]:
        """The legend's entries for the colours, and its entries for the shapes."""
        colour, shape = self.colour, self.shape
        shapes = [f"{shape.name}: {level}" for level in shape.levels] if shape else []
        return [colour.levels if colour else [], shapes]

    @lazy
    def hollow(self) -> Mask:
        """Which points are drawn hollow, because some of their values are imputed."""
        return self.measured_shares < 1

    @lazy
    def visible(self) -> Mask:
        """Which points belong to no group that is hidden in the legend."""
        visible = np.ones(len(self.rows), bool)
        for groups, entries in zip((self.colour, self.shape), self.legend, strict=True):
            if groups and self.hide:
                visible &= np.array([entry not in self.hide for entry in entries])[groups.codes]
        return visible

    def label_texts(self, points: Indices) -> list[str]:
        """Return the label of each of these points."""
        rows = self.rows[points]
        if self.label is None:
            return self.table.names_of(rows).tolist()
        return self.label.take(rows).astype("str").fillna("").tolist()


def cloud_of(analysis: Analysis, rows: Indices | None = None) -> Cloud:
    """Return these rows of the table, by default the fitted ones, as the view styles them."""
    table, view = analysis.table, analysis.view
    rows = analysis.prepared.rows if rows is None else rows
    name = analysis.colour
    colour = colour_groups(analysis, rows)
    has_shapes = view.shape not in ("", name)
    measured_shares = np.ones(len(rows))
    if needs.variables(analysis):
        measured_shares = analysis.prepared_table.measured_shares
    return Cloud(
        table=table,
        rows=rows,
        colour=colour,
        measure=analysis.columns[name].take(rows) if name and not colour else None,
        shape=grouping(analysis, view.shape, rows, len(style.SHAPES)) if has_shapes else None,
        label=analysis.columns[view.label] if view.label else None,
        labels=_label_count(analysis, len(rows), bool(name)),
        measured_shares=measured_shares,
        selected=analysis.row_mask(view.selected)[rows],
        hide=view.hide,
        grey=view.grey,
        size=view.size,
        new_row=view.sample - 1 if view.sample and view.sample_is_new else None,
    )


def hover_names(table: Table, rows: Indices, measured_shares: Vector) -> list[str]:
    """Return what a hover calls these rows of a table. One that had gaps says how much of it was measured."""
    names = style.texts(table.names_of(rows).tolist(), 80)
    for place in np.flatnonzero(measured_shares < 1):
        names[place] += f" ({measured_percent(measured_shares[place])} measured)"
    return names


def _label_count(analysis: Analysis, points: int, coloured: bool) -> int:
    """Return the most points that get a label, among this many."""
    view = analysis.view
    if view.label == "":
        return 0
    if view.labels is not None:
        return view.labels
    if view.label:
        return LABELS_ON_REQUEST
    if not analysis.columns.labels or analysis.categories:
        # Row numbers say little, and the levels of categories need the room for their own labels.
        return points if points <= FEW_SAMPLES else 0
    if points <= ALL_LABELS:
        return ALL_LABELS
    return 0 if coloured else SOME_LABELS


def within(x: Vector, y: Vector, window: Window | None) -> Indices:
    """Return the indices of the points inside a window. With None, return all of them."""
    if window is None:
        return np.arange(len(x))
    left, right, bottom, top = window
    return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def remoteness(*coordinates: Vector) -> Vector:
    """Return each point's squared distance from the mean, with each coordinate standardised."""
    return np.sum([((values - values.mean()) / (values.std() or 1)) ** 2 for values in coordinates], axis=0)


def subsample(cloud: Cloud, candidates: Indices, far: Vector, size: int = SAMPLE) -> Indices:
    """Choose which of too many points to draw, given how `far` out each candidate lies.

    They are a fixed random sample of this `size`, the farthest out, and some of each group and of the
    selection.
    """
    # Each row's random priority never changes, so points stay put as the plot is zoomed or refitted.
    priority = np.random.default_rng(0).random(len(cloud.table.values))[cloud.rows[candidates]]

    def lowest(values: Vector, among: Mask | slice, count: int) -> Indices:
        pool, values = candidates[among], values[among]
        return pool if len(pool) <= count else pool[np.argpartition(values, count)[:count]]

    parts = [
        lowest(priority, slice(None), size),
        lowest(-far, slice(None), EXTREMES * size // SAMPLE),
        lowest(priority, cloud.selected[candidates], OF_SELECTION),
    ]
    for groups in (cloud.colour, cloud.shape):
        if groups is None:
            continue
        codes = groups.codes[candidates]
        parts += [lowest(priority, codes == code, OF_EACH_GROUP) for code in range(len(groups.levels))]
    return np.unique(np.concatenate(parts))
