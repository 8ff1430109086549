import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import variables
from pca_core.decomposition import decompose
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, planted

SCALED = decompose(SURVEY, scaling="unit")


def test_communalities_match_factominer():
    assert_allclose(variables.communalities(SCALED, 2)[1], 0.07625825914 + 0.9170362941)


def test_correlations_are_with_the_scores_also_when_unscaled():
    x = np.column_stack([CEMENT, np.ones(13)])
    d = decompose(x)
    expected = np.corrcoef(CEMENT.T, d.scores(x, 2).T)[:4, 4:]
    assert_allclose(variables.correlations(d, 2), [*expected, [0, 0]])


@pytest.mark.parametrize("x", [SURVEY, np.column_stack([SURVEY, np.ones(16)])])
def test_kmo_and_bartlett_match_psych(x):
    found = variables.adequacy(x)
    assert_allclose([found.kmo, found.bartlett_chi2, found.bartlett_df], [0.6802460248, 23.83233291, 6])
    assert_allclose(found.bartlett_p, stats.chi2.sf(23.83233291, 6))
    assert_allclose(
        found.variable_kmo, [0.86049519, 0.79797753, 0.62323825, 0.64060918, np.nan][: x.shape[1]]
    )


@pytest.mark.parametrize("x", [GRADES, SURVEY[:, :1], np.column_stack([SURVEY, SURVEY.sum(axis=1)])])
def test_adequacy_needs_an_invertible_correlation_matrix(x):
    assert variables.adequacy(x) is None


def test_a_supplementary_variable_is_correlated_over_the_samples_that_have_it():
    table = planted(30, 3, 1)
    values, scores = table[:, 0].copy(), table[:, 1:]
    values[:5] = np.nan
    assert_allclose(variables.supplementary_correlations(values, scores), np.corrcoef(table[5:].T)[0, 1:])
    assert not variables.supplementary_correlations(np.full(30, 0.1), scores).any()


def test_group_shares_are_eta_squared():
    codes = np.repeat([-1, 0, 1, 3], 10)
    scores = planted(40, 2, 1) + codes[:, None] * [1, 0]
    f = stats.f_oneway(scores[10:20], scores[20:30], scores[30:]).statistic
    assert_allclose(variables.group_shares(codes, scores), 2 * f / (2 * f + 27))
