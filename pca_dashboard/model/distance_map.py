"""Classical MDS of an uploaded distance matrix, or of the distances between a table's samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress
from pca_core.errors import CannotMeasure
from pca_core.fit import mds
from pca_dashboard import core_wording
from pca_dashboard.errors import CannotAnalyse, OutOfMemory, TooLarge
from pca_dashboard.messages import plural
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import Fit, PreparedTable
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.source.caching import cached
from pca_dashboard.source.runner import Runner
from pca_dashboard.source.source import Source

METRIC_NAMES: dict[mds.Metric, str] = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "correlation": "Correlation (1 − r)",
    "braycurtis": "Bray–Curtis",
}
SHEPARD_PAIRS = 2000  # the most pairs of items in the Shepard plot
TALL_RATIO = 5  # from this many rows per column, the table is quicker to decompose than its distances
MOST_IN_PROCESS = 2000  # items; with more, one call to LAPACK takes seconds and could not be cancelled


@dataclass(frozen=True)
class Solution:
    """The costly part of a map, which is cached: its decomposition, and the distances of some pairs."""

    result: mds.Mds
    given: Vector  # the distances of some pairs of items, for the Shepard plot
    mapped: Matrix  # row k has their distances on the map of k dimensions


@dataclass(frozen=True)
class DistanceMap:
    """A map of distances as the view shows it."""

    solution: Solution
    coordinates: Matrix  # with the view's flips
    rows: Indices  # the table's row behind each item
    k: int  # how many dimensions are kept
    notices: list[Notice]

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)

    @property
    def eigenvalues(self) -> Vector:
        """All the eigenvalues, from the largest down. Some may be negative."""
        return self.solution.result.eigenvalues

    @property
    def shares(self) -> Vector:
        """Each eigenvalue as a share of the sum of the positive ones."""
        return np.asarray(self.eigenvalues / self.eigenvalues.clip(0).sum())

    @property
    def goodness_of_fit(self) -> tuple[float, float]:
        """The k dimensions' share of the absolute eigenvalues, and their share of the positive ones."""
        return self.solution.result.goodness_of_fit(self.k)

    def shepard(self) -> tuple[Vector, Vector]:
        """Return the given distances of some pairs, and their distances on the map in k dimensions."""
        return self.solution.given, self.solution.mapped[self.k]


def distance_map(analysis: Analysis) -> DistanceMap:
    """Return the map of a distance matrix, or of the view's distances between a table's samples."""
    view = analysis.view
    notices = list(analysis.table.notices)
    if analysis.table.is_distances:
        rows = np.flatnonzero(~analysis.row_mask(view.without_rows))
        solution = _of_matrix(analysis.source, view.without_rows)
    else:
        rows = analysis.prepared.rows
        notices += analysis.prepared.notices
        solution = _of_samples(analysis)
    result = solution.result
    if result.negative_count:
        notices.append(_negative_eigenvalues_note(result))
    dimensions = result.coordinates.shape[1]
    signs = np.where(analysis.source.mask(view.map_flips, dimensions), -1.0, 1.0)
    return DistanceMap(solution, result.coordinates * signs, rows, min(view.k, dimensions), notices)


def _of_samples(analysis: Analysis) -> Solution:
    """Map a table's samples, unless there are too many or the view's distance does not suit them."""
    samples = len(analysis.prepared.rows)
    limit = analysis.origin.limits.distance_items
    if samples > limit:
        raise TooLarge(
            f"A map of distances takes at most {limit:,} samples, and this table has {samples:,}. "
            "For Euclidean distance, the biplot on the Overview is the same map."
        )
    metric = analysis.view.distance
    if metric != "braycurtis":
        return _of_table(analysis.fit, metric)
    if analysis.categories:
        raise CannotAnalyse(
            "Bray–Curtis compares amounts, and categories have none. Choose another distance."
        )
    return _of_table(analysis.prepared_table, metric)  # amounts must be neither centred nor scaled


def _negative_eigenvalues_note(result: mds.Mds) -> Notice:
    """Return the note on distances that no Euclidean space holds exactly."""
    sizes = np.abs(result.eigenvalues)
    share = float(sizes[result.eigenvalues < 0].sum() / sizes.sum())
    count = int(result.negative_count)
    wording = plural(
        count,
        "1 negative eigenvalue, {share:.1%} of the total in size: no flat space of any dimension holds these "
        "distances exactly. The map uses the positive ones.",
        "{count:,} negative eigenvalues, {share:.1%} of the total in size: no flat space of any dimension "
        "holds these distances exactly. The map uses the positive ones.",
    )
    return note("negative_eigenvalues", wording, count=count, share=share)


@cached("Mapping the distances")
def _of_matrix(source: Source, without_rows: str, progress: Progress = no_progress) -> Solution:
    """Map an uploaded distance matrix, without its left-out items."""
    kept = ~source.row_mask(without_rows)
    return _solve(source.runner, source.table.values[np.ix_(kept, kept)], progress)


@cached("Mapping the distances", cells=lambda table, metric: max(table.x.size, len(table.x) ** 2))
def _of_table(table: PreparedTable, metric: mds.Metric, progress: Progress = no_progress) -> Solution:
    """Map the distances between a table's rows. Those of a `Fit` are measured after centring and scaling."""
    values = table.model.standardize(table.x) if isinstance(table, Fit) else table.x
    if metric == "euclidean" and len(values) >= TALL_RATIO * values.shape[1]:
        return _solution(partial(mds.euclidean_mds, values), partial(_apart, values))
    try:
        between = mds.distances(values, metric, lambda done: progress(done / 4))
    except CannotMeasure as error:
        part = Subtable(table.source.table, values, table.prepared.rows, table.prepared.columns)
        raise CannotAnalyse(f"{part.located(error)} Choose another distance.") from None
    del values  # the memory is needed for the decomposition
    return _solve(table.source.runner, between, lambda done: progress(0.25 + 0.75 * done))


def _solve(runner: Runner, between: Matrix, progress: Progress) -> Solution:
    """Map a matrix of distances. A large one is mapped in a process that can be stopped."""
    if len(between) <= MOST_IN_PROCESS:
        return _solve_here(between, progress)
    try:
        return runner.call_uninterruptible(_solve_here, between, no_progress)
    except ChildProcessError:  # a system that is short of memory kills a process without a word
        raise OutOfMemory(
            "The map could not be finished, most likely because the server ran out of memory. Try again "
            "later or with fewer samples, or tell its operator."
        ) from None


def _solve_here(between: Matrix, progress: Progress) -> Solution:
    return _solution(lambda: mds.classical_mds(between, progress), lambda i, j: between[i, j])


def _solution(solve: Callable[[], mds.Mds], given: Callable[[Indices, Indices], Vector]) -> Solution:
    """Call `solve`, and measure some pairs on its maps. `given` returns the pairs' true distances."""
    with core_wording.refusals_worded():
        result = solve()
    n, dimensions = result.coordinates.shape
    pairs = mds.shepard_pairs(n, SHEPARD_PAIRS)
    mapped = [_apart(result.coordinates[:, :k], *pairs) for k in range(dimensions + 1)]
    return Solution(result, given(*pairs), np.array(mapped))


def _apart(points: Matrix, i: Indices, j: Indices) -> Vector:
    """Return the Euclidean distance between each point in `i` and its partner in `j`."""
    return np.linalg.norm(points[i] - points[j], axis=1)
