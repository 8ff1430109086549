import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA as ScikitPCA

from pca_core.decomposition import decompose
from tests.pca_core.distances import cross_validated_q
from tests.pca_core.examples import SURVEY, planted


def held_out_q(x, rows, power):
    rest = np.delete(x, rows, axis=0)
    scale = rest.std(axis=0, ddof=1) ** power
    model, z = ScikitPCA(2, svd_solver="full").fit(rest / scale), x[rows] / scale
    return np.sum((z - model.inverse_transform(model.transform(z))) ** 2, axis=1)


@pytest.mark.parametrize(("scaling", "power"), [("none", 0), ("unit", 1), ("pareto", 0.5)])
def test_cross_validation_refits_everything_without_the_row(scaling, power):
    found = cross_validated_q(SURVEY, decompose(SURVEY, scaling=scaling), 2)
    assert_allclose(found, [held_out_q(SURVEY, [i], power)[0] for i in range(16)])

    x = planted(500, 8, 2) * np.arange(1, 9) + 100
    fold = np.random.default_rng(0).permutation(500)[:50]
    found = cross_validated_q(x, decompose(x, scaling=scaling), 2)
    assert_allclose(found[fold], held_out_q(x, fold, power))


def test_a_row_is_held_out_with_the_other_rows_of_its_unit():
    units = np.arange(16) % 8
    found = cross_validated_q(SURVEY, decompose(SURVEY, scaling="unit"), 2, units=units)
    assert_allclose(found[[3, 11]], held_out_q(SURVEY, [3, 11], 1))


def test_the_other_row_of_a_pair_does_not_give_a_held_out_row_away():
    pairs, noise = np.arange(12) // 2, np.random.default_rng(0).normal(size=(12, 3000))
    x = noise - noise.reshape(6, 2, -1).mean(axis=1)[pairs]
    found = cross_validated_q(x, decompose(x, absorbed=5), 2, batches=pairs)
    # A new row less the mean of two others has the variance 1 + 1/2 in each variable.
    assert_allclose(found, 1.5 * 3000, rtol=0.1)
