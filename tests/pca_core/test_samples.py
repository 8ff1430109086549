import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA as ScikitPCA

from pca_core import samples
from pca_core.decomposition import decompose
from tests.pca_core.examples import SURVEY, planted

SCALED = decompose(SURVEY, scaling="unit")


def test_contributions_and_cos2_match_factominer():
    assert_allclose(samples.sample_contributions(SCALED.scores(SURVEY, 2))[1], [11.73113913, 21.70226024])
    assert_allclose(
        samples.sample_cos2(SCALED, SURVEY, *[SCALED.axes[:, :2]] * 2)[1], [0.5688864031, 0.4162428789]
    )


def test_t2_and_q_match_r():
    t2, q = samples.t2_and_q(SCALED, SURVEY, 2)
    assert_allclose([t2[1], q[1]], [5.015009905, 0.1117882361])


def test_t2_does_not_depend_on_the_divisor():
    t2, _ = samples.t2_and_q(decompose(SURVEY, scaling="unit", ddof=0), SURVEY, 2)
    assert_allclose(t2[1], 5.015009905)


def held_out_q(x, rows, power):
    rest = np.delete(x, rows, axis=0)
    scale = rest.std(axis=0, ddof=1) ** power
    model, z = ScikitPCA(2, svd_solver="full").fit(rest / scale), x[rows] / scale
    return np.sum((z - model.inverse_transform(model.transform(z))) ** 2, axis=1)


@pytest.mark.parametrize(("scaling", "power"), [("none", 0), ("unit", 1), ("pareto", 0.5)])
def test_cross_validation_refits_everything_without_the_row(scaling, power):
    found = samples.cross_validated_q(SURVEY, decompose(SURVEY, scaling=scaling), 2)
    assert_allclose(found, [held_out_q(SURVEY, [i], power)[0] for i in range(16)])

    x = planted(500, 8, 2) * np.arange(1, 9) + 100
    fold = np.random.default_rng(0).permutation(500)[:50]
    found = samples.cross_validated_q(x, decompose(x, scaling=scaling), 2)
    assert_allclose(found[fold], held_out_q(x, fold, power))
