import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.inference.adequacy import correlations, correlations_of_units, kmo, sphericity
from tests.pca_core.examples import GRADES, SURVEY

RUNS = 400  # a false rate of 5% then lies within 2% and 8.5%, which are three standard errors away


def filled(x, estimated):
    """The gaps hold a value that is common to the row, which would make the variables correlate."""
    return np.where(estimated, 3 * np.sin(np.arange(len(x)))[:, None] + 0.1 * x, x)


@pytest.mark.parametrize("x", [SURVEY, np.column_stack([SURVEY, np.ones(16)])])
def test_kmo_and_bartlett_match_psych(x):
    measure, test = kmo(correlations(x)), sphericity(correlations(x))
    assert_allclose([measure.overall, test.chi2, test.df], [0.6802460248, 23.83233291, 6])
    assert_allclose(test.p, stats.chi2.sf(23.83233291, 6))
    expected = [0.86049519, 0.79797753, 0.62323825, 0.64060918, np.nan]
    assert_allclose(measure.by_variable, expected[: x.shape[1]])


@pytest.mark.parametrize("x", [GRADES, SURVEY[:, :1], np.column_stack([SURVEY, SURVEY.sum(axis=1)])])
def test_adequacy_needs_an_invertible_correlation_matrix(x):
    assert correlations(x) is None


def test_kmo_with_gaps_is_that_of_the_pairwise_correlations():
    random = np.random.default_rng(0)
    x, estimated = random.normal(size=(400, 5)) + random.normal(size=(400, 1)), random.random((400, 5)) < 0.2
    r = pd.DataFrame(x).mask(estimated).corr().to_numpy()
    inverse, above = np.linalg.inv(r), np.triu_indices(5, 1)
    plain, partial = r[above] ** 2, (inverse**2 / np.outer(np.diag(inverse), np.diag(inverse)))[above]
    found = correlations(filled(x, estimated), estimated)
    assert kmo(found).overall == pytest.approx(plain.sum() / (plain + partial).sum())
    assert not found.is_smoothed


def test_contradictory_correlations_are_smoothed():
    random, third = np.random.default_rng(0), np.arange(90) // 30
    x = random.normal(size=(90, 1)) + 0.1 * random.normal(size=(90, 3))
    x[third == 0, 1] *= -1  # so a goes with b and with c, but b against c
    estimated = third[:, None] == np.arange(3)
    assert np.linalg.eigvalsh(pd.DataFrame(x).mask(estimated).corr())[0] < -0.5
    found = correlations(x, estimated)
    assert found.is_smoothed and 0 < kmo(found).overall < 1 and sphericity(found).p < 0.001


def test_a_pair_that_was_never_measured_together_has_no_kmo_and_no_degree_of_freedom():
    x, estimated = np.random.default_rng(0).normal(size=(60, 4)), np.zeros((60, 4), bool)
    estimated[:30, 0] = estimated[30:, 1] = True
    found = correlations(x, estimated)
    assert kmo(found) is None and sphericity(found).df == 5


@given(st.integers(0, 999), st.integers(8, 40), st.floats(0, 0.5))
def test_any_gaps_give_a_measure_and_a_p_value_between_0_and_1(seed, n, share):
    random = np.random.default_rng(seed)
    x, estimated = random.normal(size=(n, 5)).cumsum(axis=1), random.random((n, 5)) < share
    found = correlations(x, estimated)
    measure, test = kmo(found), sphericity(found)
    assert measure is None or 0 <= measure.overall <= 1
    assert test is None or 0 <= test.p <= 1


@pytest.mark.parametrize(("n", "shares"), [(80, [0.25] * 8), (80, [0.5] * 3 + [0] * 5), (14, [0] * 12)])
def test_bartletts_test_keeps_its_level_with_gaps_and_with_few_rows(n, shares):
    random, rejected = np.random.default_rng(0), 0
    for _ in range(RUNS):
        x, estimated = random.normal(size=(n, len(shares))), random.random((n, len(shares))) < shares
        rejected += sphericity(correlations(filled(x, estimated), estimated)).p < 0.05
    assert 0.02 < rejected / RUNS < 0.085


@pytest.mark.parametrize("between", [0.2, 2])
def test_bartletts_test_keeps_its_level_among_units_of_unequal_size(between):
    random, units, rejected = np.random.default_rng(0), np.repeat(np.arange(30), [1, 2, 12] * 10), 0
    for _ in range(RUNS):
        x = between * random.normal(size=(30, 8))[units] + random.normal(size=(len(units), 8))
        estimated = random.random(x.shape) < 0.1
        rejected += sphericity(correlations_of_units(filled(x, estimated), units, estimated)).p < 0.05
    assert 0.02 < rejected / RUNS < 0.085


def test_units_of_one_size_are_tested_as_their_plain_means():
    deviations = np.random.default_rng(0).normal(size=SURVEY.shape)
    x = np.vstack([SURVEY + deviations, SURVEY - deviations])
    assert sphericity(correlations_of_units(x, np.arange(32) % 16)).chi2 == pytest.approx(23.83233291)
