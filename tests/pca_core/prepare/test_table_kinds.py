import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import skew

from pca_core.prepare.table_kinds import composition_total, is_closed, skewed_count, skewness
from tests.pca_core.examples import blanked, planted


def test_skewness_is_scipys_and_0_for_a_constant():
    x = blanked(np.exp(planted(40, 5, 2) / 3), 0.1)
    assert_allclose(skewness(x), skew(x, nan_policy="omit"))
    assert skewness(np.full((9, 1), 0.1)).tolist() == [0]


def test_a_composition_is_told_from_totals_that_only_happen_to_be_near_100():
    random = np.random.default_rng(0)
    parts = random.dirichlet([4, 3, 2, 1, 1], 50)
    assert (
        composition_total(parts.round(3)) == 1
        and composition_total(blanked(100 * parts, 0.05).round(1)) == 100
    )
    assert composition_total(37 * parts) is None and is_closed(37 * parts)
    assert composition_total(random.normal(20, 0.1, (50, 5))) is None
    assert composition_total(np.eye(4)[random.integers(4, size=50)]) is None


def test_only_skew_that_a_logarithm_lessens_counts():
    random = np.random.default_rng(0)
    assert skewed_count(random.lognormal(0, 1.5, (200, 6))) == 6
    assert skewed_count(random.lognormal(0, 1.5, (200, 6)) - 1) == 0
    assert skewed_count(random.normal(50, 5, (200, 6))) == 0
    assert skewed_count(1.0 * (random.random((200, 6)) < 0.05)) == 0
