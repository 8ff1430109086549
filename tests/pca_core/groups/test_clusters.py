import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from pca_core.groups import clusters
from pca_core.groups.cluster_count import suggest_count
from tests.tables import lapack_pca, mixed, numbers_of


def blobs(n, count, seed=0):
    random, members = np.random.default_rng(seed), np.arange(n) % count
    angles = 2 * np.pi * members / count
    return 8 * np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(size=(n, 2)), members


def found(scores, count):
    return clusters.find_clusters(scores, clusters.ward_tree(scores), count)


def test_clusters_match_r():
    """hclust(method = "ward.D2"), kmeans from its centres, and cluster::silhouette."""
    scores = lapack_pca(numbers_of(mixed()))[2]
    result = found(scores, 4)
    assert_allclose(clusters.ward_tree(scores).merges[-2:, 2], [7.88128755, 15.46490362])
    assert sorted(np.bincount(result.codes)) == [8, 12, 20, 20]
    assert clusters.silhouettes(scores, result.codes)[1].mean() == pytest.approx(0.527570141)


@given(st.integers(0, 99), st.integers(2, 7))
def test_every_sample_is_nearest_to_its_own_mean_and_clusters_rise_along_the_first_axis(seed, count):
    scores = np.random.default_rng(seed).gamma(2, size=(40, 3))
    result = found(scores, count)
    means = np.array([scores[result.codes == code].mean(axis=0) for code in range(count)])
    assert (np.linalg.norm(scores[:, None] - means, axis=2).argmin(axis=1) == result.codes).all()
    assert (np.diff(means[:, 0]) > 0).all() and (result.nearest(scores) == result.codes).all()
    assert_allclose(
        clusters.silhouettes(scores, result.codes)[1], silhouette_samples(scores, result.codes), atol=1e-9
    )


def test_the_tree_of_weighted_centres_is_that_of_so_many_equal_samples():
    centres, sizes = np.random.default_rng(0).normal(size=(9, 2)), np.arange(1, 10)
    expected = hierarchy.linkage(np.repeat(centres, sizes, axis=0), "ward")[-8:, 2]
    merges = clusters._weighted_ward(centres, sizes)
    assert hierarchy.is_valid_linkage(merges)
    assert_allclose(merges[:, 2], expected)


def test_a_long_table_is_clustered_without_all_its_pairs(monkeypatch):
    scores, members = blobs(30_000, 4)
    monkeypatch.setattr(hierarchy, "linkage", None)
    result = found(scores, 4)
    rows, widths = clusters.silhouettes(scores, result.codes)
    assert adjusted_rand_score(members, result.codes) > 0.999 and len(rows) == 2000
    assert_allclose(widths, silhouette_samples(scores[rows], result.codes[rows]), atol=1e-9)
    assert np.count_nonzero(np.diff(result.codes[clusters.ward_tree(scores).order(scores[:, 0])])) < 10


@pytest.mark.parametrize("count", [2, 3, 5])
def test_well_separated_clusters_are_counted(count):
    assert suggest_count(blobs(150, count)[0]).count == count


@pytest.mark.parametrize("kind", ["normal", "random", "exponential", "standard_cauchy"])
def test_one_cloud_has_no_clusters_whatever_its_shape(kind):
    assert suggest_count(getattr(np.random.default_rng(0), kind)(size=(200, 2)) * [3, 1]).count == 0


@pytest.mark.parametrize("n", [100, 400, 3000])
def test_an_arch_is_a_gradient_until_a_stretch_of_it_is_empty(n):
    random = np.random.default_rng(n)
    angles, blur = random.uniform(0, np.pi, n), random.normal(0, 0.03, (n, 2))
    assert suggest_count(np.column_stack([np.cos(angles), np.sin(angles)]) + blur).count == 0
    two_ends = np.where(angles < np.pi / 2, angles / 3, np.pi - (np.pi - angles) / 3)
    assert suggest_count(np.column_stack([np.cos(two_ends), np.sin(two_ends)]) + blur).count == 2


def test_more_clusters_than_are_searched_for_get_no_number():
    centres = np.random.default_rng(3).permutation(np.indices((4, 4)).reshape(2, -1).T ** 2)[:11]
    found = suggest_count(centres.repeat(20, axis=0) + np.random.default_rng(0).normal(0, 0.02, (220, 2)))
    assert found.count == 0 and found.may_be_more


@pytest.mark.parametrize("n", [40, 6000])
def test_the_top_of_a_tree_has_its_branches_in_order(n):
    scores, members = blobs(n, 4)
    tree = clusters.ward_tree(scores)
    links, branch_of = tree.top(4)
    assert (
        adjusted_rand_score(members, branch_of) == 1
        and (np.diff(branch_of[tree.order(scores[:, 0])]) >= 0).all()
    )
    assert_allclose(np.sort(links[:, 1, 1]), tree.merges[-3:, 2])
    assert sorted(links[:, [0, 3]][links[:, [0, 3], 1] == 0][:, 0]) == [0, 1, 2, 3]
