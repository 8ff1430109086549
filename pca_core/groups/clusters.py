"""Clusters of n×k scores: Ward's tree, consolidated by k-means; and their silhouettes."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from pca_core.arrays import Indices, Matrix, Vector, ratio, renumbered, row_blocks, seeded_rows
from pca_core.cancellation import checkpoint

MOST_EXACT = 5000  # samples; for more, nothing here looks at every pair
# Rules of thumb that bound the time.
LEAVES, LEAF_SAMPLE, LEAF_STEPS = 100, 5000, 10  # the k-means centres that a long table's tree starts from
MAX_STEPS, SILHOUETTE_SAMPLE = 1000, 2000


@dataclass(frozen=True)
class Tree:
    merges: Matrix  # scipy's linkage matrix
    leaf_of: Indices  # each sample's: itself or, in a long table, its k-means centre

    def cut(self, count: int) -> Indices:
        """Each sample's branch, from 0. Where merges tie, there may be fewer than `count`."""
        if not len(self.merges):
            return np.zeros_like(self.leaf_of)
        return np.asarray(hierarchy.fcluster(self.merges, count, "maxclust")[self.leaf_of] - 1, np.intp)

    def order(self, within: Vector) -> Indices:
        """The samples along the leaves, and by `within` inside one."""
        leaves = hierarchy.leaves_list(self.merges) if len(self.merges) else np.zeros(1)
        return np.lexsort((within, np.argsort(leaves)[self.leaf_of]))

    def top(self, leaves: int) -> tuple[Matrix, Indices]:
        """Down to so many branches, at 0, 1, …: each link's four corners, and each sample's branch."""
        drawn = hierarchy.dendrogram(self.merges, leaves, "lastp", no_plot=True)
        links = np.stack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]], axis=2)
        sizes = np.append(np.ones(len(self.merges) + 1), self.merges[:, 3])[drawn["leaves"]].astype(int)
        places = np.repeat(np.arange(len(sizes)), sizes)
        return links, places[np.argsort(hierarchy.leaves_list(self.merges))[self.leaf_of]]


@dataclass(frozen=True)
class Clusters:
    codes: Indices  # from 0, in the order of the clusters' means on the first column
    centres: Matrix

    def nearest(self, scores: Matrix) -> Indices:
        return _nearest(scores, self.centres)


def ward_tree(scores: Matrix) -> Tree:
    if len(scores) <= MOST_EXACT:
        return Tree(np.asarray(hierarchy.linkage(scores, "ward"), np.float64), np.arange(len(scores)))
    some = scores[seeded_rows(len(scores), LEAF_SAMPLE)]
    centres = _k_means(some, _nearest(some, _spread_out(some, LEAVES)), LEAF_STEPS)[1]
    leaf_of = np.unique(_nearest(scores, centres), return_inverse=True)[1]
    return Tree(_weighted_ward(_means(scores, leaf_of), np.bincount(leaf_of)), leaf_of)


def find_clusters(scores: Matrix, tree: Tree, count: int) -> Clusters:
    codes, centres = _k_means(scores, tree.cut(count), MAX_STEPS)
    order = np.argsort(centres[:, 0], kind="stable")
    return Clusters(np.argsort(order)[codes], centres[order])


def silhouettes(scores: Matrix, codes: Indices) -> tuple[Indices, Vector]:
    """Rousseeuw's widths, from −1 to 1, and whose they are: every sample's, or those of a seeded part."""
    rows = (
        np.arange(len(scores)) if len(scores) <= MOST_EXACT else seeded_rows(len(scores), SILHOUETTE_SAMPLE)
    )
    some, own = scores[rows], np.unique(codes[rows], return_inverse=True)[1]
    members, sizes, widths = np.eye(own.max() + 1)[own], np.bincount(own).astype(float), np.zeros(len(rows))
    for block in row_blocks(len(rows), len(rows)) if len(sizes) > 1 else ():
        sums, is_own = cdist(some[block], some) @ members, members[block] == 1
        inside, others = (
            ratio(sums[is_own], sizes[own[block]] - 1),
            np.where(is_own, np.inf, sums / sizes).min(axis=1),
        )
        widths[block] = ratio(others - inside, np.maximum(inside, others)) * (sizes[own[block]] > 1)
    return rows, widths


def _nearest(scores: Matrix, centres: Matrix) -> Indices:
    origin = centres.mean(axis=0)  # vq expands the square, which cancels far from the origin
    return np.asarray(vq(scores - origin, centres - origin, check_finite=False)[0], np.intp)


def _means(scores: Matrix, codes: Indices) -> Matrix:
    """Of the codes that occur."""
    sizes = np.bincount(codes)
    return (
        np.column_stack([np.bincount(codes, column) for column in scores.T])[sizes > 0]
        / sizes[sizes > 0, None]
    )


def _k_means(scores: Matrix, codes: Indices, steps: int) -> tuple[Indices, Matrix]:
    """Lloyd's algorithm from a first partition. A cluster that empties is dropped."""
    for _ in range(steps):
        checkpoint()
        before, codes = codes, _nearest(scores, _means(scores, codes))
        if np.array_equal(before, codes):
            break
    return renumbered(codes), _means(scores, codes)


def _spread_out(scores: Matrix, count: int) -> Matrix:
    """The seeds of k-means++: fewer than `count` if the distinct samples run out."""
    rng, chosen, squares = np.random.default_rng(0), [0], np.full(len(scores), np.inf)
    while len(chosen) < count:
        squares = np.minimum(squares, np.sum((scores - scores[chosen[-1]]) ** 2, axis=1))
        if not squares.any():
            break
        chosen.append(int(rng.choice(len(scores), p=squares / squares.sum())))
    return scores[chosen]


def _weighted_ward(centres: Matrix, sizes: Indices) -> Matrix:
    """Ward's merges of centres that stand for so many samples each, which scipy's `linkage` cannot take."""
    m = len(centres)
    nodes, leaves, weights, merges = list(range(m)), [1] * m, sizes.astype(float), np.empty((m - 1, 4))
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
