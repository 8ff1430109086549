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

MOST_COMPONENTS = 10  # kept components that get a column
MOST_GROUPS = 4  # groups that get a column
TIE_DIGITS = 9  # equal rows may differ in their scores' last digits
LEAST_MEASURED = 0.5  # a sample with a smaller share of measured variables is mostly imputed, and has no rank


@dataclass(frozen=True)
class Ranking:
    """The entries of the ranked list: the fitted samples, and then the projected rows.

    Projected rows have a place in the list, but no rank. Methods that take `at` return the entries at those
    positions.
    """

    components: Components
    projected: tuple[Projected, ...]
    shown: tuple[int, ...]  # the components that get a column
    by: int  # the component that ranks the samples
    derived: tuple[object, ...]  # the settings that make clusters and selections, for the cache's key
    columns: tuple[Columns, ...] = field(compare=False)  # of the fitted samples, then of the projected rows

    @classmethod
    def of(cls, analysis: Analysis) -> "Ranking":
        """Return the ranking by the component that the view chooses, or else by the one on its x axis."""
        view, components = analysis.view, analysis.components
        (by,) = distinct_axes([view.rank_by or view.x], components.rank)
        shown = sorted({*components.kept[:MOST_COMPONENTS], *analysis.plane, by})
        projected = tuple(projection.shown(analysis))
        columns = analysis.columns, *(projection.columns_of(analysis, one) for one in projected)
        derived = view.clusters, view.cluster_names, view.selections
        return cls(components, projected, tuple(shown), by, derived, columns)

    @property
    def source(self) -> Source:
        """The source of the fit, with whose dataset cached results are kept."""
        return self.components.source

    @lazy
    def _parts(self) -> list[tuple[Columns, Indices, str]]:
        """The columns, the rows and the kind of the fitted samples, and then of each projected set."""
        parts = [(self.columns[0], self.components.fit.prepared.rows, "")]
        for columns, one in zip(self.columns[1:], self.projected, strict=False):
            parts.append((columns, one.rows, "New" if one.is_new else one.name))
        return parts

    @lazy
    def rows(self) -> Indices:
        """Each entry's row in its own table."""
        return np.concatenate([rows for _, rows, _ in self._parts])

    @lazy
    def is_new(self) -> Mask:
        """Which entries are rows of a second file."""
        fitted = np.zeros(len(self.components.fit.prepared.rows), bool)
        return np.concatenate([fitted, *(np.full(len(one.rows), one.is_new) for one in self.projected)])

    @lazy
    def measured_shares(self) -> Vector:
        """The share of each entry's variables that were measured, and not imputed."""
        parts = [self.components.fit.measured_shares, *map(estimates.measured_shares, self.projected)]
        return np.concatenate(parts)

    @property
    def is_mostly_estimated(self) -> Mask:
        """Which entries have too few measured variables to get a rank."""
        return self.measured_shares < LEAST_MEASURED

    @property
    def groups(self) -> list[str]:
        """The names of the groups that get a column."""
        return self.columns[0].groups[:MOST_GROUPS]

    def scores(self, j: int) -> Vector:
        """Return every entry's score on component j, which must be among those shown."""
        parts = [self.components.scores(self.shown), *(one.scores(self.shown) for one in self.projected)]
        return np.concatenate([part[:, self.shown.index(j)] for part in parts])

    def names(self, at: Indices) -> pd.Series:
        """Return the entries' names."""
        return self._gathered(at, lambda columns, rows, _: columns.table.names_of(rows))

    def kinds(self, at: Indices) -> pd.Series:
        """Return each entry's kind: "New", "Left out", or an empty text for a fitted sample."""
        return self._gathered(at, lambda _, rows, kind: pd.Series([kind] * len(rows), dtype="str"))

    def group(self, name: str, at: Indices) -> pd.Series:
        """Return the entries' cells in a group. They are blank for a second file without such a group."""
        measured = name not in self.columns[0].categorical

        def cells(columns: Columns, rows: Indices, _: str) -> pd.Series:
            if name in columns.groups and (name not in columns.categorical) == measured:
                return columns[name].take(rows)
            return pd.Series(np.nan if measured else "", index=rows)

        return self._gathered(at, cells)

    def _gathered(self, at: Indices, cells: Callable[[Columns, Indices, str], pd.Series]) -> pd.Series:
        """Return the entries' cells in the order of `at`, asking `cells` for those of each part."""
        pieces = []
        start = 0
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
    """Return the entries that have `find` in their name, kind or a group, sorted by `sort` and then by rank.

    `sort` is "rank", "sample", "measured", "group:NAME" or "score:NUMBER". A minus in front reverses it. By
    rank, the mostly imputed entries come last either way, since a place in the list reads as a rank.
    """
    at = np.lexsort([-ranking.scores(ranking.by), ranking.is_mostly_estimated])
    key = sort.removeprefix("-")
    if wanted := find.strip():
        texts = [ranking.names(at), ranking.kinds(at), *(ranking.group(name, at) for name in ranking.groups)]
        hits = [one.str.contains(wanted, case=False, regex=False) for one in texts if not is_numeric(one)]
        at = at[np.any(hits, axis=0)]
    values = _sort_values(ranking, key, at)
    return at[np.argsort(values if key == sort else -values, kind="stable")]  # blanks stay last


def _sort_values(ranking: Ranking, key: str, at: Indices) -> Vector:
    """Return the numbers by which a key sorts these entries, with NaN for those that must come last."""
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
