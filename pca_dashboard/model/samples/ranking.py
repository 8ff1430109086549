"""The samples in order of a component's scores, with the projected rows among them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pca_core.arrays import Indices, Mask, Vector
from pca_dashboard.lazy import lazy
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components, distinct_axes
from pca_dashboard.model.samples import estimates, projection
from pca_dashboard.model.samples.projection import Projected
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns, codes_of, is_numeric
from pca_dashboard.source.source import Source

MOST_COMPONENTS, MOST_GROUPS = 10, 4
TIE_DIGITS = 9  # equal rows may differ in their scores' last digits
LEAST_MEASURED = 0.5  # share of a sample's variables; below it, the score is mostly estimate and gets no rank


@dataclass(frozen=True)
class Ranking:
    """Its entries are the fitted samples, then the projected rows. Those have a place in it, but no rank."""

    components: Components
    projected: tuple[Projected, ...]
    shown: tuple[int, ...]  # the components
    by: int
    derived: tuple[object, ...]  # the settings that make clusters and selections
    columns: tuple[Columns, ...] = field(compare=False)  # of the fitted samples, then of the projected rows

    @classmethod
    def of(cls, analysis: Analysis) -> "Ranking":
        view, components = analysis.view, analysis.components
        (by,) = distinct_axes([view.rank_by or view.x], components.rank)
        shown = sorted({*components.kept[:MOST_COMPONENTS], *analysis.plane, by})
        projected = tuple(projection.shown(analysis))
        columns = analysis.columns, *(projection.columns_of(analysis, one) for one in projected)
        derived = view.clusters, view.cluster_names, view.selections
        return cls(components, projected, tuple(shown), by, derived, columns)

    @property
    def source(self) -> Source:
        return self.components.source

    @lazy
    def _parts(self) -> list[tuple[Columns, Indices, str]]:
        pairs = zip(self.columns[1:], self.projected, strict=False)
        fitted = self.columns[0], self.components.fit.prepared.rows, ""
        return [fitted, *((columns, one.rows, "New" if one.is_new else one.name) for columns, one in pairs)]

    @lazy
    def rows(self) -> Indices:
        """Each entry's row in its own table."""
        return np.concatenate([rows for _, rows, _ in self._parts])

    @lazy
    def is_new(self) -> Mask:
        return np.concatenate([np.full(len(rows), kind == "New") for _, rows, kind in self._parts])

    @lazy
    def measured_shares(self) -> Vector:
        """The share of each entry's variables that were measured, and not estimated."""
        parts = [self.components.fit.measured_shares, *map(estimates.measured_shares, self.projected)]
        return np.concatenate(parts)

    @property
    def is_mostly_estimated(self) -> Mask:
        return self.measured_shares < LEAST_MEASURED

    @property
    def groups(self) -> list[str]:
        return self.columns[0].groups[:MOST_GROUPS]

    def scores(self, j: int) -> Vector:
        parts = [self.components.scores(self.shown), *(one.scores(self.shown) for one in self.projected)]
        return np.concatenate([part[:, self.shown.index(j)] for part in parts])

    def names(self, at: Indices) -> pd.Series:
        return self._gathered(at, lambda columns, rows, _: columns.table.names_of(rows))

    def kinds(self, at: Indices) -> pd.Series:
        """ "New", "Left out", or nothing for a fitted sample."""
        return self._gathered(at, lambda _, rows, kind: pd.Series([kind] * len(rows), dtype="str"))

    def group(self, name: str, at: Indices) -> pd.Series:
        measured = name not in self.columns[0].categorical

        def cells(columns: Columns, rows: Indices, _: str) -> pd.Series:
            if name in columns.groups and (name not in columns.categorical) == measured:
                return columns[name].take(rows)
            return pd.Series(np.nan if measured else "", index=rows)

        return self._gathered(at, cells)

    def _gathered(self, at: Indices, cells: Callable[[Columns, Indices, str], pd.Series]) -> pd.Series:
        pieces, start = [], 0
        for columns, rows, kind in self._parts:
            inside = np.flatnonzero((at >= start) & (at < start + len(rows)))
            pieces.append(cells(columns, rows[at[inside] - start], kind).set_axis(inside))
            start += len(rows)
        return pd.concat(pieces).sort_index()


@cached("Ranking")
def ranks(ranking: Ranking) -> Vector:
    """Return each entry's rank, from 1 for the highest score. Equal scores share the best of their ranks.

    Projected rows and mostly estimated samples have NaN, and take no rank away from the others.
    """
    fitted = len(ranking.components.fit.x)
    scores = ranking.scores(ranking.by) / ranking.components.deviations([ranking.by])
    scores[ranking.is_mostly_estimated] = np.nan
    found = pd.Series(scores[:fitted].round(TIE_DIGITS)).rank(method="min", ascending=False)
    return np.asarray(found.reindex(range(len(scores))), np.float64)


@cached("Ranking")
def order(ranking: Ranking, sort: str = "", find: str = "") -> Indices:
    """The entries that have `find` in their name or a group, by the column `sort` and then by rank.

    `sort` is "rank", "sample", "measured", "group:NAME" or "score:NUMBER". A minus in front reverses it.
    By rank, the mostly estimated entries come last either way, since a place in the list reads as a rank.
    """
    at, key = np.lexsort([-ranking.scores(ranking.by), ranking.is_mostly_estimated]), sort.removeprefix("-")
    if wanted := find.strip():
        texts = [ranking.names(at), ranking.kinds(at), *(ranking.group(name, at) for name in ranking.groups)]
        hits = [one.str.contains(wanted, case=False, regex=False) for one in texts if not is_numeric(one)]
        at = at[np.any(hits, axis=0)]
    values = _sort_values(ranking, key, at)
    return at[np.argsort(values if key == sort else -values, kind="stable")]  # blanks stay last


def _sort_values(ranking: Ranking, key: str, at: Indices) -> Vector:
    kind, _, name = key.partition(":")
    if kind == "score" and name in (str(j + 1) for j in ranking.shown):
        return ranking.scores(int(name) - 1)[at]
    if key == "measured":
        return ranking.measured_shares[at]
    if not (key == "sample" or (kind == "group" and name in ranking.groups)):
        return np.where(ranking.is_mostly_estimated[at], np.nan, np.arange(len(at)))
    cells = ranking.names(at) if key == "sample" else ranking.group(name, at)
    if is_numeric(cells):
        return cells.to_numpy()
    codes = codes_of(cells)[0]
    return np.where(codes < 0, np.nan, codes)
