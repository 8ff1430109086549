from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core import groups
from tests.pca_core.examples import standardized
from tests.tables import mixed, numbers_of

X, CODES = numbers_of(mixed()), pd.factorize(mixed().drink, sort=True)[0]
Z, ONE_STRATUM = standardized(X, scaling="unit"), np.zeros(60, np.intp)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_v_tests_match_factominers_catdes(offset):
    found = groups.differences(X + offset, CODES)
    assert_allclose(found.v[0], [0.271963648, -0.849087295, -1.013477580], atol=1e-6)
    assert_allclose(found.means[0] - offset, [55.59524, 54.05662, 53.68622], atol=1e-5)
    assert_allclose(found.overall - offset, [55.29554, 54.8525167, 54.6523917], atol=1e-5)


def test_samples_in_no_group_play_no_part():
    codes = np.where(np.arange(60) < 10, -1, CODES)
    assert_allclose(groups.differences(X, codes).v, groups.differences(X[10:], CODES[10:]).v)


def test_p_values_are_t_tests_adjusted_over_the_variables_that_vary():
    x = np.column_stack([X, X[:, 0] + 3 * (CODES == 1), np.ones(60)])
    raw = stats.ttest_ind(x[CODES == 1, :4], x[CODES != 1, :4]).pvalue
    assert_allclose(
        groups.adjusted_p_values(groups.differences(x, CODES), 60)[1],
        [*stats.false_discovery_control(raw), 1],
    )


def test_permanova_and_spreads_match_vegan():
    """adonis2 with 9,999 permutations, and betadisper(type = "centroid", bias.adjust = TRUE)."""
    found = groups.separation(Z, CODES)
    assert_allclose([found.f, found.r2, found.spreads_p], [0.38791, 0.0203577, 0.68562], rtol=2e-5)
    assert groups.permanova_p(Z, CODES, ONE_STRATUM) == (pytest.approx(0.8182, abs=0.04), 999)


def test_permutations_stay_within_their_strata():
    batch = np.arange(60) // 30
    codes = np.where(np.arange(60) % 5 == 0, 1 - batch, batch)  # mostly one group in each
    z = np.random.default_rng(0).normal(size=(60, 3)) + 5 * batch[:, None]
    assert groups.permanova_p(z, codes, ONE_STRATUM)[0] == 0.001
    assert groups.permanova_p(z, codes, batch)[0] > 0.1


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=2, max_size=6))
def test_the_smallest_p_is_the_share_of_permutations_that_give_the_same_partition(samples):
    codes, strata = (np.unique(one, return_inverse=True)[1] for one in zip(*samples, strict=True))
    orders = [
        order for order in map(list, permutations(range(len(codes)))) if (strata[order] == strata).all()
    ]
    same = [(pd.factorize(codes[order])[0] == pd.factorize(codes)[0]).all() for order in orders]
    assert groups.smallest_p(codes, strata) == pytest.approx(np.mean(same))


def test_confounding_runs_from_a_balanced_design_to_a_nested_one():
    treatment, mostly = np.arange(40) % 2, np.where(np.arange(40) < 32, np.arange(40) % 2, 0)
    assert groups.confounding(treatment, np.arange(40) // 10) == 0
    assert groups.confounding(treatment, np.arange(40) % 4) == 1
    assert groups.confounding(treatment, mostly) == pytest.approx(np.corrcoef(treatment, mostly)[0, 1] ** 2)
