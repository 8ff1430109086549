import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.groups import group_tests
from pca_core.groups.group_means import group_means
from pca_core.groups.observations import observations
from tests.pca_core.examples import blanked
from tests.tables import mixed, numbers_of

X, CODES = numbers_of(mixed()), pd.factorize(mixed().drink, sort=True)[0]


def plain(x, codes):
    return group_means(x, codes, np.zeros(len(x), np.intp))


def test_v_tests_match_factominers_catdes():
    found = plain(X, CODES)
    assert_allclose(group_tests.v_tests(found)[0], [0.271963648, -0.849087295, -1.013477580], atol=1e-6)
    assert_allclose(found.means[0], [55.59524, 54.05662, 53.68622], atol=1e-5)
    assert_allclose(found.overall, [55.29554, 54.8525167, 54.6523917], atol=1e-5)


@given(st.integers(3, 12), st.integers(3, 40), st.floats(0.2, 5), st.integers(0, 99))
def test_two_groups_get_welchs_test_and_a_variable_the_weaker_of_that_and_students(m, n, spread, seed):
    random = np.random.default_rng(seed)
    one, other = random.normal(1, spread, (m, 3)), random.normal(0, 1, (n, 3))
    found = plain(np.vstack([one, other]), np.repeat([0, 1], [m, n]))
    welch, student = (stats.ttest_ind(one, other, equal_var=same).pvalue for same in (False, True))
    assert_allclose(group_tests.anova_p_values(found), welch, rtol=1e-6)
    assert_allclose(group_tests.level_p_values(found), [np.maximum(welch, student)] * 2, rtol=1e-6)


def test_a_level_is_tested_against_all_the_rest_on_the_cells_that_were_measured():
    x = blanked(X, 0.2)
    tests = [
        stats.ttest_ind(x[CODES == 1], x[CODES != 1], equal_var=same, nan_policy="omit") for same in (0, 1)
    ]
    assert_allclose(
        group_tests.level_p_values(plain(x, CODES))[1], np.maximum(*(one.pvalue for one in tests))
    )


def test_groups_too_small_for_a_spread_of_their_own_get_the_usual_anova():
    codes = np.arange(13) // 2
    expected = stats.f_oneway(*(X[:13][codes == code] for code in range(7))).pvalue
    assert_allclose(group_tests.anova_p_values(plain(X[:13], codes)), expected)


def test_several_groups_match_the_brown_forsythe_test_of_statsmodels():
    """anova_oneway(use_var="bf") of statsmodels 0.15, with the first group three times as wide."""
    x = X + 2 * (X - X.mean(axis=0)) * (CODES == 0)[:, None]
    assert_allclose(group_tests.anova_p_values(plain(x, CODES)), [0.868747339, 0.527408248, 0.449362669])


def test_several_groups_of_unequal_spread_differ_in_one_run_of_twenty():
    codes = np.repeat([0, 1, 2], [10, 30, 60])
    x = np.random.default_rng(0).normal(size=(100, 4000)) * np.array([3, 1.5, 1])[codes, None]
    assert np.mean(group_tests.anova_p_values(plain(x, codes)) < 0.05) == pytest.approx(0.05, abs=0.015)


def test_a_few_rows_that_are_all_zero_by_chance_do_not_differ():
    x = np.r_[np.zeros(4), np.arange(60) % 3 == 0][:, None]
    assert group_tests.level_p_values(plain(x, np.repeat([0, 1], [4, 60])))[0, 0] > 0.1


def test_a_variable_that_only_differs_between_groups_is_certain_and_a_constant_or_absent_one_is_not():
    codes = np.repeat([0, 1], 5)
    found = plain(np.column_stack([codes, np.zeros(10), np.where(codes, np.arange(10), np.nan)]), codes)
    assert_allclose(group_tests.level_p_values(found)[0], [0, 1, 1], atol=1e-12)
    assert_allclose(group_tests.anova_p_values(found), [0, 1, 1], atol=1e-12)


@given(st.integers(2, 5), st.integers(2, 6), st.integers(0, 99))
def test_groups_and_batches_are_fitted_together_as_by_least_squares(levels, batches, seed):
    random = np.random.default_rng(seed)
    every = np.indices((levels, batches)).reshape(2, -1)
    extra = random.integers(batches, size=30)
    codes, strata = np.r_[every[0], extra % levels], np.r_[every[1], extra]
    x = random.normal(size=(len(codes), 2)) + codes[:, None] + 5 * strata[:, None]
    x[-30:] = blanked(x[-30:], 0.3)
    found, design = group_means(x, codes, strata), np.hstack([np.eye(levels)[codes], np.eye(batches)[strata]])
    for j, seen in enumerate(~np.isnan(x.T)):
        effects = np.linalg.lstsq(design[seen], x[seen, j])[0]
        assert_allclose(np.diff(found.means[:, j]), np.diff(effects[:levels]), atol=1e-7)
        assert found.squares[:, j].sum() == pytest.approx(np.sum((x[seen, j] - design[seen] @ effects) ** 2))
        assert found.freedoms[:, j].sum() == pytest.approx(seen.sum() - levels - batches + 1)
        assert found.overall[j] == pytest.approx(x[seen, j].mean())


@given(st.lists(st.floats(0, 1), max_size=30))
def test_p_values_are_adjusted_as_benjamini_and_hochberg_do(p):
    ranked = list(enumerate(sorted(p), 1))
    expected = [min(other * len(p) / rank for rank, other in ranked if other >= one) for one in p]
    assert_allclose(group_tests.false_discovery_rates(np.array(p)), expected, atol=1e-300)


def test_a_missing_p_value_does_not_keep_the_others_from_being_adjusted():
    adjusted = group_tests.false_discovery_rates(np.array([0.5, np.nan, 0.02]))
    assert_allclose(adjusted, [0.5, np.nan, 0.03])


def test_a_group_between_units_is_tested_on_their_means_and_one_within_them_in_pairs():
    units, x = np.arange(60) // 6, X[:, :1]
    means = x.reshape(10, 6).mean(axis=1)
    between = observations(units % 2, units, None).anova_p(x)
    assert between == pytest.approx(stats.ttest_ind(means[::2], means[1::2], equal_var=False).pvalue)
    halves = x.reshape(10, 2, 3).mean(axis=2)
    within = observations(np.arange(60) // 3 % 2, units, None).anova_p(x)
    assert within == pytest.approx(stats.ttest_rel(*halves.T).pvalue)


def test_the_units_themselves_are_compared_on_their_rows_and_rows_in_no_group_play_no_part():
    units = np.arange(60) // 6
    found = observations(np.where(units < 2, units, -1), units, None)
    assert found.anova_p(X) == pytest.approx(stats.ttest_ind(X[:6], X[6:12], equal_var=False).pvalue)
