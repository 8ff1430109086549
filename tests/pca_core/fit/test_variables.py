import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.decomposition import decompose
from pca_core.fit import variables
from tests.pca_core.examples import CEMENT, SURVEY, planted

SCALED = decompose(SURVEY, scaling="unit")


def test_communalities_match_factominer():
    assert_allclose(variables.communalities(SCALED, 2)[1], 0.07625825914 + 0.9170362941)


def test_correlations_are_with_the_scores_also_when_unscaled():
    x = np.column_stack([CEMENT, np.ones(13)])
    d = decompose(x)
    expected = np.corrcoef(CEMENT.T, d.scores(x, 2).T)[:4, 4:]
    assert_allclose(variables.correlations(d, 2), [*expected, [0, 0]])


def test_a_supplementary_variable_is_correlated_over_the_samples_that_have_it():
    table = planted(30, 3, 1)
    values, scores = table[:, 0].copy(), table[:, 1:]
    values[:5] = np.nan
    assert_allclose(variables.supplementary_correlations(values, scores), np.corrcoef(table[5:].T)[0, 1:])
    assert not variables.supplementary_correlations(np.full(30, 0.1), scores).any()


def test_eta_squared_agrees_with_the_f_of_an_anova():
    codes = np.repeat([-1, 0, 1, 3], 10)
    scores = planted(40, 2, 1) + codes[:, None] * [1, 0]
    f = stats.f_oneway(scores[10:20], scores[20:30], scores[30:]).statistic
    assert_allclose(variables.eta_squared(codes, scores), 2 * f / (2 * f + 27))


@given(st.integers(0, 1000), st.integers(2, 5))
def test_the_p_value_of_a_share_is_that_of_anova(seed, groups):
    codes, scores = np.arange(17) % groups, np.random.default_rng(seed).normal(size=(17, 1))
    expected = stats.f_oneway(*(scores[codes == code, 0] for code in range(groups))).pvalue
    assert variables.share_p_value(variables.eta_squared(codes, scores)[0], 17, groups) == pytest.approx(
        expected
    )
