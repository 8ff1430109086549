import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import spatial
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA as ScikitPCA

from pca_core.errors import CannotMeasure
from pca_core.fit.mds import agreement, classical_mds, distances, euclidean_mds, shepard_pairs
from tests.pca_core.examples import SURVEY, planted


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "correlation", "braycurtis"])
def test_distances_are_scipys(metric):
    x = np.abs(planted(300, 7, 2))
    found = distances(x, metric)
    assert_allclose(found, squareform(pdist(x, metric.replace("manhattan", "cityblock"))), atol=1e-12)
    assert (found == found.T).all()


def test_close_samples_far_from_the_others_keep_their_distance():
    x = np.array([[0, 0], [1e9, 0], [1e9, 1e-3], [1e9, 0]])
    assert_allclose(distances(x, "euclidean")[1], [1e9, 0, 1e-3, 0])


@pytest.mark.parametrize(
    ("metric", "x", "row", "column"),
    [
        ("braycurtis", [[1, 2], [-1, 3]], 1, 0),
        ("braycurtis", [[1, 2], [0, 0]], 1, None),
        ("correlation", [[1, 2, 4], [0.1, 0.1, 0.1]], 1, None),
    ],
)
def test_an_undefined_distance_says_where(metric, x, row, column):
    with pytest.raises(CannotMeasure) as error:
        distances(np.array(x, dtype=float), metric)
    assert (error.value.row, error.value.column) == (row, column)


def test_manhattan_distances_of_the_survey_match_cmdscale():
    mds = classical_mds(distances(SURVEY, "manhattan"))
    assert_allclose(mds.eigenvalues[[0, 1, -1]], [488.6017194, 148.2060902, -66.25702954])
    assert_allclose(mds.goodness_of_fit(2), [0.7184677648, 0.8220698816])
    assert_allclose(np.abs(mds.coordinates[1, :2]), [8.062700371, 5.7796923906])
    assert (mds.coordinates.shape, mds.negative_count) == ((16, 8), 7)


@given(st.integers(2, 30), st.integers(1, 8), st.integers(0, 99))
def test_euclidean_distances_give_the_pca_scores(n, p, seed):
    x = planted(n, p, 1, seed=seed)
    mds = classical_mds(distances(x, "euclidean"))
    scores = ScikitPCA(min(n - 1, p), svd_solver="full").fit_transform(x)
    assert_allclose(np.abs(mds.coordinates), np.abs(scores), atol=1e-7)
    assert (mds.coordinates.max(axis=0) >= -mds.coordinates.min(axis=0) * (1 - 1e-9)).all()
    assert mds.negative_count == 0


def test_a_star_cannot_be_drawn_flat():
    mds = classical_mds(np.array([[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]]))
    assert_allclose(mds.eigenvalues, [2, 2, 0, -0.25], atol=1e-12)
    assert_allclose(pdist(mds.coordinates[1:]), 2)
    assert mds.negative_count == 1


def test_equidistant_items_get_fifty_orthogonal_dimensions():
    coordinates = classical_mds(1 - np.eye(70)).coordinates
    assert_allclose(coordinates.T @ coordinates, np.eye(50) / 2, atol=1e-12)


@pytest.mark.parametrize(
    ("given_distances", "cause"),
    [(np.zeros((3, 3)), "are 0"), (np.ones((2, 3)), "square"), (np.full((2, 2), np.nan), "finite")],
)
def test_distances_that_cannot_be_mapped_are_refused(given_distances, cause):
    with pytest.raises(ValueError, match=cause):
        classical_mds(given_distances)


def test_shepard_pairs_are_all_pairs_or_a_draw_of_distinct_ones():
    assert sorted(zip(*shepard_pairs(30, 1000), strict=True)) == sorted(
        zip(*np.tril_indices(30, -1), strict=True)
    )
    i, j = shepard_pairs(30, 100)
    assert len(set(zip(i, j, strict=True))) == 100 and (j < i).all() and i.max() < 30


@pytest.mark.parametrize(("n", "offset"), [(12, 0), (40, 1e9), (1100, 0)])
def test_the_map_from_the_rows_is_the_map_from_their_distances(n, offset):
    x = np.random.default_rng(0).integers(0, 1000, (n, 4)) * [8.0, 4, 2, 1]
    direct, classical = euclidean_mds(x + offset), classical_mds(squareform(pdist(x)))
    assert_allclose(pdist(direct.coordinates), pdist(x), rtol=1e-9)
    assert_allclose(direct.coordinates, classical.coordinates, atol=1e-6)
    assert_allclose(direct.eigenvalues, classical.eigenvalues, atol=1e-12 * direct.eigenvalues[0])


@given(st.integers(0, 1000))
def test_the_agreement_of_two_maps_is_scipys_procrustes_fit(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 9, 2))
    assert agreement(a, b) ** 2 == pytest.approx(1 - spatial.procrustes(a, b)[2])
