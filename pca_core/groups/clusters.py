"""Clusters of n×k scores, cut from Ward's tree and consolidated by k-means, and their silhouettes."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from pca_core.arrays import Indices, Matrix, Vector, ratio, renumbered, row_blocks, seeded_rows
from pca_core.cancellation import checkpoint

MOST_EXACT = 5000  # With more samples than this, nothing here looks at every pair of them.
# These rules of thumb bound the time. The tree of a longer table starts from LEAVES centres, which k-means
# finds in LEAF_STEPS steps on LEAF_SAMPLE samples.
LEAVES = 100
LEAF_SAMPLE = 5000
LEAF_STEPS = 10
MAX_STEPS = 1000  # the most steps of k-means that consolidate the clusters
SILHOUETTE_SAMPLE = 2000  # the number of samples of a longer table that get a silhouette


@dataclass(frozen=True)
class Tree:
    """A hierarchical clustering of n samples."""

    merges: Matrix  # scipy's linkage matrix
    leaf_of: Indices  # each sample's leaf, which is the sample itself or, in a long table, its k-means centre

    def cut(self, count: int) -> Indices:
        """Cut the tree into `count` branches, and return each sample's branch, numbered from 0.

        Where merges tie, there may be fewer branches.
        """
        if not len(self.merges):
            return np.zeros_like(self.leaf_of)
        return np.asarray(hierarchy.fcluster(self.merges, count, "maxclust")[self.leaf_of] - 1, np.intp)

    def order(self, within: Vector) -> Indices:
        """Return the n samples in the order of their leaves, and by the n values `within` inside a leaf."""
        leaves = hierarchy.leaves_list(self.merges) if len(self.merges) else np.zeros(1)
        return np.lexsort((within, np.argsort(leaves)[self.leaf_of]))

    def top(self, leaves: int) -> tuple[Matrix, Indices]:
        """Return the links that draw the tree down to so many `leaves`, and each sample's place among them.

        The branches stand at 0, 1, 2 and so on. The links are an array of links × 4 × 2, which has the
        position and the height of each link's four corners.
        """
        drawn = hierarchy.dendrogram(self.merges, leaves, "lastp", no_plot=True)
        # scipy draws the branches at 5, 15, 25, …
        links = np.stack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]], axis=2)
        sizes = np.append(np.ones(len(self.merges) + 1), self.merges[:, 3])[drawn["leaves"]].astype(int)
        places = np.repeat(np.arange(len(sizes)), sizes)
        return links, places[np.argsort(hierarchy.leaves_list(self.merges))[self.leaf_of]]


@dataclass(frozen=True)
class Clusters:
    """A partition of n samples, with the centre of each cluster."""

    codes: Indices  # each sample's cluster, numbered from 0 in the order of their means on the first column
    centres: Matrix  # clusters × k

    def nearest(self, scores: Matrix) -> Indices:
        """Return the cluster whose centre is nearest to each row of m×k scores."""
        return _nearest(scores, self.centres)


def ward_tree(scores: Matrix) -> Tree:
    """Return Ward's tree of n×k scores. In a long table, its leaves are the centres of k-means."""
    if len(scores) <= MOST_EXACT:
        return Tree(np.asarray(hierarchy.linkage(scores, "ward"), np.float64), np.arange(len(scores)))
    some = scores[seeded_rows(len(scores), LEAF_SAMPLE)]
    centres = _k_means(some, _nearest(some, _spread_out(some, LEAVES)), LEAF_STEPS)[1]
    leaf_of = np.unique(_nearest(scores, centres), return_inverse=True)[1]
    return Tree(_weighted_ward(_means(scores, leaf_of), np.bincount(leaf_of)), leaf_of)


def find_clusters(scores: Matrix, tree: Tree, count: int) -> Clusters:
    """Return up to `count` clusters of n×k scores, by cutting their tree and then running k-means."""
    codes, centres = _k_means(scores, tree.cut(count), MAX_STEPS)
    order = np.argsort(centres[:, 0], kind="stable")
    return Clusters(np.argsort(order)[codes], centres[order])


def silhouettes(scores: Matrix, codes: Indices) -> tuple[Indices, Vector]:
    """Return the rows of n×k scores that were measured, and their silhouette widths (Rousseeuw).

    The rows are all of them or, in a long table, a seeded sample. A width runs from −1 to 1. It is 0 for a
    row that is alone in its cluster, and if there is only one cluster.
    """
    n = len(scores)
    rows = np.arange(n) if n <= MOST_EXACT else seeded_rows(n, SILHOUETTE_SAMPLE)
    some = scores[rows]
    own = np.unique(codes[rows], return_inverse=True)[1]
    members = np.eye(own.max() + 1)[own]
    sizes = np.bincount(own).astype(float)
    widths = np.zeros(len(rows))
    if len(sizes) < 2:
        return rows, widths
    for block in row_blocks(len(rows), len(rows)):
        sums = cdist(some[block], some) @ members
        is_own = members[block] == 1
        inside = ratio(sums[is_own], sizes[own[block]] - 1)
        others = np.where(is_own, np.inf, sums / sizes).min(axis=1)
        has_company = sizes[own[block]] > 1
        widths[block] = ratio(others - inside, np.maximum(inside, others)) * has_company
    return rows, widths


def _nearest(scores: Matrix, centres: Matrix) -> Indices:
    origin = centres.mean(axis=0)  # vq expands the square, which loses digits far from the origin.
    return np.asarray(vq(scores - origin, centres - origin, check_finite=False)[0], np.intp)


def _means(scores: Matrix, codes: Indices) -> Matrix:
    """Return the mean scores of each code that occurs, in the order of the codes."""
    sizes = np.bincount(codes)
    sums = np.column_stack([np.bincount(codes, column) for column in scores.T])
    return sums[sizes > 0] / sizes[sizes > 0, None]


def _k_means(scores: Matrix, codes: Indices, steps: int) -> tuple[Indices, Matrix]:
    """Run Lloyd's algorithm from a first partition, and return the codes and the centres.

    A cluster that becomes empty is dropped.
    """
    for _ in range(steps):
        checkpoint()
        before = codes
        codes = _nearest(scores, _means(scores, codes))
        if np.array_equal(before, codes):
            break
    return renumbered(codes), _means(scores, codes)


def _spread_out(scores: Matrix, count: int) -> Matrix:
    """Return `count` seeds by k-means++, or fewer if the distinct samples run out."""
    rng = np.random.default_rng(0)
    chosen = [0]
    squares = np.full(len(scores), np.inf)
    while len(chosen) < count:
        squares = np.minimum(squares, np.sum((scores - scores[chosen[-1]]) ** 2, axis=1))
        if not squares.any():
            break
        chosen.append(int(rng.choice(len(scores), p=squares / squares.sum())))
    return scores[chosen]


def _weighted_ward(centres: Matrix, sizes: Indices) -> Matrix:
    """Return Ward's linkage matrix of centres that stand for so many samples each.

    scipy's `linkage` takes no weights.
    """
    m = len(centres)
    nodes = list(range(m))
    leaves = [1] * m
    weights = sizes.astype(float)
    merges = np.empty((m - 1, 4))
    for step in range(m - 1):
        heights = cdist(centres, centres) * np.sqrt(
            2 * np.outer(weights, weights) / np.add.outer(weights, weights)
        )
        np.fill_diagonal(heights, np.inf)
        pair = list(divmod(int(heights.argmin()), len(nodes)))
        leaves.append(sum(leaves[nodes[i]] for i in pair))
        merges[step] = nodes[pair[0]], nodes[pair[1]], heights.min(), leaves[-1]
        centres = np.vstack([np.delete(centres, pair, axis=0), np.average(centres[pair], 0, weights[pair])])
        weights = np.append(np.delete(weights, pair), weights[pair].sum())
        nodes = [*np.delete(nodes, pair).tolist(), m + step]
    return merges
