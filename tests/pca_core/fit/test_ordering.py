import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import spatial, stats

from pca_core.fit import mds, ordering, variables
from pca_core.fit.ordering import is_serial

seeds = st.integers(0, 1000)


@given(seeds, st.integers(3, 12))
def test_roughness_compares_neighbours_with_all_pairs_whatever_the_units(seed, p):
    random = np.random.default_rng(seed)
    x = random.normal(size=(20, p)).cumsum(axis=1)
    apart = 1 - np.corrcoef(x.T)
    expected = apart.diagonal(1).mean() / apart[np.triu_indices(p, 1)].mean()
    assert ordering.roughness(x * 10.0 ** random.integers(-3, 9, p) + 100) == pytest.approx(
        expected, rel=1e-6
    )


def test_constant_and_identical_variables_have_no_order():
    assert (
        ordering.roughness(np.ones((5, 8))) == ordering.roughness(np.arange(5.0)[:, None] + np.arange(8)) == 1
    )


@given(seeds, st.integers(2, 5))
def test_the_p_value_of_a_share_is_that_of_anova(seed, groups):
    codes, scores = np.arange(17) % groups, np.random.default_rng(seed).normal(size=(17, 1))
    expected = stats.f_oneway(*(scores[codes == code, 0] for code in range(groups))).pvalue
    assert variables.share_p_value(variables.eta_squared(codes, scores)[0], 17, groups) == pytest.approx(
        expected
    )


@given(seeds)
def test_the_agreement_of_two_maps_is_scipys_procrustes_fit(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 9, 2))
    assert mds.agreement(a, b) ** 2 == pytest.approx(1 - spatial.procrustes(a, b)[2])


def test_a_step_in_one_column_makes_a_series_and_chance_seldom_does():
    draws = np.random.default_rng(0).normal(size=(300, 100, 3))
    assert sum(map(is_serial, draws)) <= 4  # three tests at 3 deviations: about 1 in 300
    draws[:, 50:, 1] += 3
    assert all(map(is_serial, draws))
