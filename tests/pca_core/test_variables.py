import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import variables
from pca_core.decomposition import decompose
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, planted

SCALED = decompose(SURVEY, scaling="unit")


def test_contributions_and_cos2_match_factominer():
    assert_allclose(variables.contributions(SCALED, 2)[1], [3.13782421, 95.40513840])
    assert_allclose(variables.cos2(SCALED, 2)[1], [0.07625825914, 0.9170362941])
    assert_allclose(variables.communalities(SCALED, 2)[1], 0.07625825914 + 0.9170362941)


def test_correlations_are_with_the_scores_also_when_unscaled():
    x = np.column_stack([CEMENT, np.ones(13)])
    d = decompose(x)
    expected = np.corrcoef(CEMENT.T, d.scores(x, 2).T)[:4, 4:]
    assert_allclose(variables.correlations(d, 2), [*expected, [0, 0]])


def test_varimax_matches_r():
    expected = [
        [-0.37003159, 0.92376747, 0.09355769],
        [-0.05833221, 0.07657443, 0.99534144],
        [0.90079317, -0.32562750, -0.07056697],
        [0.93541729, -0.24030701, -0.04444830],
    ]
    assert_allclose(variables.varimax(SCALED.loadings[:, :3]), expected, atol=1e-6)


def test_varimax_recovers_a_simple_structure_and_leaves_empty_rows():
    simple = np.vstack([np.repeat(np.diag([0.9, 0.8, 0.7, 0.6, 0.5]), 3, axis=0), np.zeros(5)])
    turned = simple @ stats.ortho_group.rvs(5, random_state=0)
    assert_allclose(variables.varimax(turned), simple, atol=1e-8)


def test_varimax_leaves_the_worst_rotation_though_it_is_stationary():
    assert_allclose(variables.varimax(np.array([[2, 2], [1, -1]]) / np.sqrt(2)), [[2, 0], [0, 1]], atol=1e-9)


def test_varimax_of_one_component_only_applies_the_sign_rule():
    assert_allclose(variables.varimax(np.array([[0.3], [-0.9]])), [[-0.3], [0.9]])


@pytest.mark.parametrize("x", [SURVEY, np.column_stack([SURVEY, np.ones(16)])])
def test_kmo_and_bartlett_match_psych(x):
    found = variables.adequacy(x)
    assert_allclose([found.kmo, found.bartlett_chi2, found.bartlett_df], [0.6802460248, 23.83233291, 6])
    assert_allclose(found.bartlett_p, stats.chi2.sf(23.83233291, 6))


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
