"""How many clusters the n×k scores fall into, if any: the gap statistic, and a dip between neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.special import bdtr

from pca_core.arrays import EPSILON, Indices, Matrix, Progress, Vector, no_progress, ratio, seeded_rows
from pca_core.groups.clusters import Clusters, find_clusters, ward_tree

# These rules of thumb bound the time.
GAP_SAMPLE = 400  # the most samples that the gap statistic looks at
DIP_SAMPLE = 5000  # the most samples that the test of a dip looks at
REFERENCES = 12  # the number of uniform clouds that the scores are compared with
MOST_SUGGESTED = 10  # clusters
# These rules of thumb were tried in benchmarks/groups.py and benchmarks/untidy.
GAP_SDS = 2  # the smallest gap statistic that counts, in standard deviations of the references
MIN_GAP = 0.1  # the smallest gap statistic that counts, as a plain number
MIN_MEMBERS = 3  # the size of the smallest cluster
FEWEST_SAMPLES = 15  # With fewer, even two clusters far apart have no dip that chance could not give.
WINDOW = 0.2  # half the width of a window, as a share of the distance between two centres
# In a dip, the density between two clusters is at most this share of the density in the sparser one.
DIP = 0.7
DEEP_DIP = 0.35
# The borders were placed where the samples happen to be sparse, so the test is strict. Clusters that lie far
# apart need less, since the pieces of an even gradient lie only √12 standard deviations apart.
DIP_SIGNIFICANCE = 0.001
FAR_APART_SIGNIFICANCE = 0.05
FAR_APART = 5  # standard deviations between centres, at the median border
VERY_FAR_APART = 10  # standard deviations between centres, at a border that is judged alone
LEAST_WITHIN = 1e-12  # a floor on the share of variance within clusters, which keeps its logarithm finite


@dataclass(frozen=True)
class ClusterCount:
    """The suggested number of clusters."""

    count: int  # 0 if none is suggested
    may_be_more: bool = False  # True if the count is 0 because the largest one that was tried fitted best


def suggest_count(scores: Matrix, *, progress: Progress = no_progress) -> ClusterCount:
    """Return the number of clusters in n×k scores, by the gap statistic (Tibshirani, Walther and Hastie).

    The references are uniform clouds with the scores' variances, since those split best of all convex clouds
    without gaps. A curved gradient splits better still. So a count is suggested only if the density also dips
    between the clusters.
    """
    if len(scores) < FEWEST_SAMPLES:
        return ClusterCount(0)
    some = scores[seeded_rows(len(scores), GAP_SAMPLE)]
    # One more is tried than may be suggested, to see that the gap has stopped growing.
    counts = range(2, min(MOST_SUGGESTED, len(some) // MIN_MEMBERS) + 2)
    rng = np.random.default_rng(0)
    references = []
    for done in range(REFERENCES):
        uniform = rng.random(some.shape)
        uniform *= some.std(axis=0) / uniform.std(axis=0)
        references.append(_log_within(uniform, _partitions(uniform, counts)))
        progress((done + 1) / REFERENCES)
    found = _partitions(some, counts)
    more = scores[seeded_rows(len(scores), DIP_SAMPLE)]
    gaps = np.mean(references, axis=0) - _log_within(some, found)
    errors = np.std(references, axis=0, ddof=1)
    smallest = [
        np.bincount(one.codes, minlength=count).min() for count, one in zip(counts, found, strict=True)
    ]
    gaps[(gaps < np.maximum(GAP_SDS * errors, MIN_GAP)) | (np.array(smallest) < MIN_MEMBERS)] = -np.inf
    if np.isinf(gaps).all():
        return ClusterCount(0)
    # Take the fewest clusters whose gap is within one standard deviation of the largest gap.
    best = int(np.argmax(gaps >= gaps.max() - errors[gaps.argmax()]))
    borders = Borders.of(more, found[best])
    if borders.all_dip:
        if best == len(counts) - 1:
            return ClusterCount(0, may_be_more=True)
        return ClusterCount(counts[best])
    # Some of these clusters are parts of one. The borders that are clear by themselves say how many are left.
    count = borders.clear_dips + 1
    if count > 1 and Borders.of(more, found[counts.index(count)]).all_dip:
        return ClusterCount(count)
    return ClusterCount(0)


@dataclass(frozen=True)
class Borders:
    """The borders between neighbouring clusters, and the evidence that the density dips at each of them.

    Samples are counted near the middle of the line that joins two centres, and near its sparser end. Without
    a dip those counts are about equal, so the middle's count is binomial with the chance ½.
    """

    middles: Indices  # the number of samples near the middle of each line
    ends: Indices  # the number of samples near its sparser end
    lengths: Vector  # the lines' lengths, in standard deviations of the two clusters along them

    @classmethod
    def of(cls, scores: Matrix, clusters: Clusters) -> "Borders":
        """Return the borders along the minimum spanning tree of the clusters' centres, for n×k scores."""
        codes = clusters.nearest(scores)
        centres = clusters.centres
        counts = []
        lengths = []
        for one, other in zip(*minimum_spanning_tree(cdist(centres, centres)).nonzero(), strict=True):
            line = centres[other] - centres[one]
            along = (scores[(codes == one) | (codes == other)] - centres[one]) @ line / (line @ line)
            counts.append([np.sum(np.abs(along - place) < WINDOW) for place in (0, 0.5, 1)])
            lengths.append(1 / np.sqrt(np.mean((along - (along > 0.5)) ** 2) + EPSILON))
        starts, middles, ends = np.array(counts).T
        return cls(middles, np.minimum(starts, ends), np.array(lengths))

    @property
    def all_dip(self) -> bool:
        """Whether the density dips at every border, and by more in all than chance gives."""
        middle = self.middles.sum()
        both = self.middles.sum() + self.ends.sum()
        significance = FAR_APART_SIGNIFICANCE if np.median(self.lengths) >= FAR_APART else DIP_SIGNIFICANCE
        return bool((self.middles <= DIP * self.ends).all() and bdtr(middle, both, 0.5) < significance)

    @property
    def clear_dips(self) -> int:
        """The number of borders whose dip is deep, and significant after Bonferroni's correction."""
        significances = np.where(
            self.lengths >= VERY_FAR_APART, FAR_APART_SIGNIFICANCE, DIP_SIGNIFICANCE
        ) / len(self.ends)
        is_significant = bdtr(self.middles, self.middles + self.ends, 0.5) < significances
        return int(np.sum(is_significant & (self.middles <= DEEP_DIP * self.ends)))


def _partitions(scores: Matrix, counts: range) -> list[Clusters]:
    """Return the clusters of the scores for each of these counts."""
    tree = ward_tree(scores)
    return [find_clusters(scores, tree, count) for count in counts]


def _log_within(scores: Matrix, partitions: list[Clusters]) -> Vector:
    """Return the logarithm of the share of variance that each partition leaves within its clusters."""
    within = np.array([np.sum((scores - one.centres[one.codes]) ** 2) for one in partitions])
    return np.log(np.maximum(ratio(within, np.sum((scores - scores.mean(axis=0)) ** 2)), LEAST_WITHIN))
