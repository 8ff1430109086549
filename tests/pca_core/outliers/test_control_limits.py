import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.decomposition import decompose
from pca_core.outliers.control_limits import fitted_limits, new_row_limits, outlier_limits
from tests.pca_core.distances import cross_validated_q, t2_and_q
from tests.pca_core.examples import GRADES, SURVEY, planted

SCALED = decompose(SURVEY, scaling="unit")


def test_the_limits_of_a_clean_table_match_r():
    q = t2_and_q(SCALED, SURVEY, 2)[1]
    assert_allclose(fitted_limits(SCALED, q, 2, 0.95), [5.192899182, 1.570831180])


def test_limits_are_none_where_they_are_undefined():
    def limits(x, k, **options):
        d = decompose(x, **options)
        q = t2_and_q(d, x, k)[1]
        fitted = fitted_limits(d, q, k, 0.95)
        assert [limit is None for limit in outlier_limits(d, q, k)] == [limit is None for limit in fitted]
        new = new_row_limits(d, cross_validated_q(x, d, k), k, 0.95)
        return [limit is not None for limit in (*fitted, *new)]

    assert limits(SURVEY, 2, center=False) == [False] * 4
    assert limits(SURVEY, 2, n_components=2) == [True] * 4
    assert limits(SURVEY, 4) == [True, False, True, False]
    assert limits(SURVEY, 0) == [False, True, False, True]
    assert limits(GRADES, 4) == [False, False, True, True]
    assert limits(SURVEY[:2], 1) == [False, False, True, False]


def test_the_t2_limit_for_new_rows_is_the_scaled_f_quantile():
    limit, _ = new_row_limits(SCALED, np.arange(16.0), 2, 0.99)
    assert_allclose(limit, 2 * 255 / (16 * 14) * stats.f.ppf(0.99, 2, 14))


@pytest.mark.parametrize("gross_errors", [[], [1e3], [1e4, 1e12, 500] * 50])
def test_with_many_rows_the_q_limits_are_the_chi_squared_quantile_whatever_lies_far_out(gross_errors):
    q = np.append(3 * stats.chi2.ppf((np.arange(20_000) + 0.5) / 20_000, 5), gross_errors)
    for limits in (fitted_limits, new_row_limits):
        assert_allclose(limits(SCALED, q, 2, 0.99)[1], 3 * stats.chi2.ppf(0.99, 5), rtol=2e-3)


@pytest.mark.parametrize(("n", "p"), [(300, 10), (30, 300)])
def test_normal_new_rows_alarm_near_the_nominal_rate(n, p):
    rates = []
    for seed in range(10):
        x, new = np.split(planted(n + 500, p, 3, seed=seed), [n])
        d = decompose(x, scaling="unit")
        limits = new_row_limits(d, cross_validated_q(x, d, 3), 3, 0.95)
        rates.append(np.mean(np.transpose(t2_and_q(d, new, 3)) > limits, axis=0))
    assert_allclose(np.mean(rates, axis=0), 0.055, atol=0.045)


@pytest.mark.parametrize("seed", range(5))
def test_one_typo_flags_its_own_row_and_leaves_the_limits_of_the_others(seed):
    x, new = np.split(planted(2000, 8, 2, seed=seed) + 50, [1000])
    x[7, 3] *= 10
    d = decompose(x, scaling="unit")
    q = t2_and_q(d, x, 2)[1]
    assert 0.03 < np.mean(q > fitted_limits(d, q, 2, 0.95)[1]) < 0.08
    assert np.flatnonzero(q > outlier_limits(d, q, 2)[1]).tolist() == [7]
    limit = new_row_limits(d, cross_validated_q(x, d, 2), 2, 0.95)[1]
    assert 0.02 < np.mean(t2_and_q(d, new, 2)[1] > limit) < 0.09


@pytest.mark.parametrize(
    ("n", "p", "rank"), [(12, 4, 2), (40, 8, 2), (340, 4, 3), (3000, 10, 3), (30, 200, 3)]
)
def test_at_most_one_clean_table_in_twenty_names_an_outlier(n, p, rank):
    def names_one(seed):
        x = planted(n, p, rank, seed=seed)
        d = decompose(x, scaling="unit")
        t2, q = t2_and_q(d, x, 2)
        return (np.column_stack([t2, q]) > outlier_limits(d, q, 2)).any()

    assert np.mean([names_one(seed) for seed in range(200)]) <= 0.05


def test_rows_that_are_mostly_the_same_still_have_a_q_limit():
    q = np.array([1.0] * 16 + [0.5, 2, 3, 4])
    g, h = q.var(ddof=1) / (2 * q.mean()), 2 * q.mean() ** 2 / q.var(ddof=1)
    assert_allclose(fitted_limits(SCALED, q, 2, 0.95)[1], g * stats.chi2.ppf(0.95, h))


def test_a_level_must_be_a_probability():
    with pytest.raises(ValueError, match="between 0 and 1"):
        fitted_limits(SCALED, np.ones(16), 2, 95)
