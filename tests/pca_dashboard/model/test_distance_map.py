import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

from pca_dashboard.errors import CannotAnalyse, TooLarge
from pca_dashboard.model.distance_map import distance_map
from tests.tables import lapack_pca, measurements, numbers_of

STAR = ",hub,a,b,c\nhub,0,1,1,1\na,1,0,2,2\nb,1,2,0,2\nc,1,2,2,0\n"


def eigenvalues_of(distances):
    centring = np.eye(len(distances)) - 1 / len(distances)
    return np.linalg.eigvalsh(-0.5 * centring @ distances**2 @ centring)[::-1]


def test_euclidean_distance_gives_the_pca_scores_up_to_sign(analyse):
    found = distance_map(analyse(measurements()))
    assert_allclose(
        np.abs(found.coordinates[:, :2]), np.abs(lapack_pca(numbers_of(measurements()))[2]), atol=1e-8
    )
    assert found.notes == []


@pytest.mark.parametrize("p", [3, 20], ids=["from the rows", "from their distances"])
def test_the_shepard_plot_pairs_each_distance_with_that_on_the_map(analyse, p):
    x = numbers_of(measurements(30, p))
    given, mapped = distance_map(analyse(measurements(30, p), scale=False)).shepard()
    order = np.argsort(pdist(x))
    assert_allclose(np.sort(given), pdist(x)[order])
    assert_allclose(mapped[np.argsort(given)], pdist(lapack_pca(x, scale=False)[2])[order])


def test_bray_curtis_ignores_centring_and_scaling(analyse):
    expected = eigenvalues_of(squareform(pdist(numbers_of(measurements()), "braycurtis")))
    assert_allclose(
        distance_map(analyse(measurements(), distance="braycurtis")).eigenvalues, expected, atol=1e-12
    )


def test_bray_curtis_names_a_negative_cell(analyse):
    with pytest.raises(CannotAnalyse, match="column “b”, sample “Q”"):
        distance_map(analyse("name,a,b\nP,1,2\nQ,3,-4\nR,2,9\n", distance="braycurtis"))


def test_negative_eigenvalues_are_kept_and_explained(analyse):
    found = distance_map(analyse(STAR))
    assert_allclose(found.eigenvalues, [2, 2, 0, -0.25], atol=1e-12)
    assert found.goodness_of_fit == pytest.approx((4 / 4.25, 1))
    assert "1 negative eigenvalue" in found.notes[-1]


def test_a_distance_matrix_has_no_pca(analyse):
    with pytest.raises(CannotAnalyse, match="distance matrix"):
        _ = analyse(STAR).fit.model


def test_too_many_samples_are_refused_with_the_limit(analyse):
    with pytest.raises(TooLarge, match="at most 5,000 samples"):
        distance_map(analyse(measurements(5001, 2)))
