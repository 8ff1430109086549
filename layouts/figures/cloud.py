"""Who the points of a chart are, and which of them are drawn. Every chart of samples shares this."""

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

MOST_POINTS = 10_000  # SVG stays quick up to here
SAMPLE, EXTREMES, OF_EACH_GROUP, OF_SELECTION = 500, 100, 25, 400
ALL_LABELS, SOME_LABELS = 100, 15

Window = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class Cloud:
    table: Table
    rows: Indices
    colour: Grouping | None
    measure: pd.Series | None  # a number to colour by
    shape: Grouping | None
    label: pd.Series | None  # for all the table's rows; None for the samples' names
    labels: int  # at most so many
    measured_shares: Vector  # of each point's values; the rest are estimated
    selected: Mask
    hide: tuple[str, ...]  # the legend entries that are switched off
    grey: bool
    size: float | None  # of the points, where the user has set it
    new_row: int | None  # the one whose profile is open

    @property
    def legend(self) -> list[list[str]]:
        """The entries of the colours, and of the shapes."""
        colour, shape = self.colour, self.shape
        shapes = [f"{shape.name}: {level}" for level in shape.levels] if shape else []
        return [colour.levels if colour else [], shapes]

    @lazy
    def hollow(self) -> Mask:
        return self.measured_shares < 1

    @lazy
    def visible(self) -> Mask:
        visible = np.ones(len(self.rows), bool)
        for groups, entries in zip((self.colour, self.shape), self.legend, strict=True):
            if groups and self.hide:
                visible &= np.array([entry not in self.hide for entry in entries])[groups.codes]
        return visible

    def label_texts(self, points: Indices) -> list[str]:
        rows = self.rows[points]
        if self.label is None:
            return self.table.names_of(rows).tolist()
        return self.label.take(rows).astype("str").fillna("").tolist()


def cloud_of(analysis: Analysis, rows: Indices | None = None) -> Cloud:
    """The fitted samples, or else these `rows` of a distance matrix, as the view dresses them."""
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
    view = analysis.view
    if view.label == "" or view.labels is not None:
        return 0 if view.label == "" else view.labels or 0
    if view.label:
        return 200
    if not analysis.columns.labels or analysis.categories:  # row numbers say little; levels need the room
        return points if points <= 30 else 0
    return ALL_LABELS if points <= ALL_LABELS else 0 if coloured else SOME_LABELS


def within(x: Vector, y: Vector, window: Window | None) -> Indices:
    if window is None:
        return np.arange(len(x))
    left, right, bottom, top = window
    return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def remoteness(*coordinates: Vector) -> Vector:
    """Squared distance from the middle, in each coordinate's own spread."""
    return np.sum([((values - values.mean()) / (values.std() or 1)) ** 2 for values in coordinates], axis=0)


def subsample(cloud: Cloud, candidates: Indices, far: Vector, size: int = SAMPLE) -> Indices:
    """A fixed sample of the candidates, the farthest out, and some of each group and of the selection."""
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
    for groups in filter(None, (cloud.colour, cloud.shape)):
        codes = groups.codes[candidates]
        parts += [lowest(priority, codes == code, OF_EACH_GROUP) for code in range(len(groups.levels))]
    return np.unique(np.concatenate(parts))
