import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.decomposition import decompose
from pca_core.outliers.control_limits import ScaledChiSquared
from pca_core.outliers.distances import Gauge, Residuals, Rows
from tests.pca_core.distances import t2_and_q
from tests.pca_core.examples import SURVEY, planted

SCALED = decompose(SURVEY, scaling="unit")


def test_t2_and_q_match_r():
    t2, q = t2_and_q(SCALED, SURVEY, 2)
    assert_allclose([t2[1], q[1]], [5.015009905, 0.1117882361])


def test_t2_does_not_depend_on_the_divisor():
    t2, _ = t2_and_q(decompose(SURVEY, scaling="unit", ddof=0), SURVEY, 2)
    assert_allclose(t2[1], 5.015009905)


@given(seed=st.integers(0, 10**6), share=st.floats(0.05, 0.9), k=st.integers(1, 6))
def test_what_stands_in_an_estimated_cell_changes_neither_distance(seed, share, k):
    x, random = planted(30, 6, 2, seed=seed), np.random.default_rng(seed)
    gauge, estimated = Gauge.of(decompose(x), Rows(x), k), random.random(x.shape) < share
    wild = np.where(estimated, 1e6, x)
    assert_allclose(gauge.t2_and_q(Rows(wild, estimated)), gauge.t2_and_q(Rows(x, estimated)))


def test_with_equal_noise_q_is_the_least_squares_residual_over_its_share_of_the_degrees_of_freedom():
    x = planted(40, 10, 2)
    d, estimated = decompose(x), np.arange(10) < np.array([[3], [8]])
    gauge = Gauge(d, 2, np.ones(2), np.full(10, 0.1))
    q = gauge.measure(Rows(x[:2], estimated))[1].q
    squares = np.linalg.lstsq(d.axes[3:, :2], (x[0] - x.mean(axis=0))[3:])[1][0]
    assert_allclose(q, [squares / (5 / 8), np.nan])  # two cells leave nothing after two components


@pytest.mark.parametrize("left", [2, 5, 9])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.99])
def test_a_row_with_gaps_keeps_its_percentile_on_the_scale_of_complete_rows(left, level):
    q = 3 * stats.chi2.ppf([level], left) / (left / 10)
    found = Residuals(q, np.array([1 / left - 1 / 10])).as_complete(ScaledChiSquared(3, 10, 100))
    assert_allclose(found, 3 * stats.chi2.ppf(level, 10), rtol=0.015)
