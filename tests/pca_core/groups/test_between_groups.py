from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.groups import between_groups
from tests.pca_core.examples import standardized
from tests.tables import mixed, numbers_of

X, CODES = numbers_of(mixed()), pd.factorize(mixed().drink, sort=True)[0]
Z, ONE_STRATUM = standardized(X, scaling="unit"), np.zeros(60, np.intp)


def test_permanova_matches_vegan():
    """adonis2 with 9,999 permutations. Its statistic takes the spreads to be equal, as they are here."""
    found = between_groups.separation(Z, CODES)
    assert_allclose([found.f, found.r2], [0.38791, 0.0203577], rtol=2e-5)
    assert between_groups.permanova_p(Z, CODES, ONE_STRATUM) == (pytest.approx(0.8182, abs=0.04), 999)


def test_permanova_of_one_variable_is_the_permutation_test_of_welchs_t():
    random = np.random.default_rng(4)
    wide, narrow = random.normal(2, 4, 8), random.normal(0, 1, 40)
    z, codes = np.r_[wide, narrow][:, None], np.repeat([0, 1], [8, 40])

    def permuted(equal_var):
        def squared_t(one, other, axis):
            return stats.ttest_ind(one, other, equal_var=equal_var, axis=axis).statistic ** 2

        return stats.permutation_test((wide, narrow), squared_t, alternative="greater", rng=0).pvalue

    found = between_groups.permanova_p(z - z.mean(), codes, ONE_STRATUM[:48])[0]
    assert found == pytest.approx(permuted(False), abs=0.03) and permuted(True) < found / 3


def test_spreads_are_compared_by_obriens_test_among_groups_of_three_or_more():
    x = X[:, 0] * (1 + (CODES == 0))
    parts = [x[code == CODES] for code in range(4)]
    with_a_pair = between_groups.spreads(np.r_[x, 0, 500][:, None], np.r_[CODES, 4, 4])
    assert with_a_pair.p == pytest.approx(stats.f_oneway(*stats.obrientransform(*parts)).pvalue)
    assert_allclose(with_a_pair.sizes, [*(part.std(ddof=1) for part in parts), np.nan])


def test_permutations_stay_within_their_strata():
    batch = np.arange(60) // 30
    codes = np.where(np.arange(60) % 5 == 0, 1 - batch, batch)  # mostly one group in each
    z = np.random.default_rng(0).normal(size=(60, 3)) + 5 * batch[:, None]
    assert between_groups.permanova_p(z, codes, ONE_STRATUM)[0] == 0.001
    assert between_groups.permanova_p(z, codes, batch)[0] > 0.1


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=2, max_size=6))
def test_the_smallest_p_is_the_share_of_permutations_that_give_the_same_partition(samples):
    codes, strata = (np.unique(one, return_inverse=True)[1] for one in zip(*samples, strict=True))
    orders = [
        order for order in map(list, permutations(range(len(codes)))) if (strata[order] == strata).all()
    ]
    same = [(pd.factorize(codes[order])[0] == pd.factorize(codes)[0]).all() for order in orders]
    assert between_groups.smallest_p(codes, strata) == pytest.approx(np.mean(same))


def test_confounding_runs_from_a_balanced_design_to_a_nested_one():
    treatment, mostly = np.arange(40) % 2, np.where(np.arange(40) < 32, np.arange(40) % 2, 0)
    assert between_groups.confounding(treatment, np.arange(40) // 10) == 0
    assert between_groups.confounding(treatment, np.arange(40) % 4) == 1
    assert between_groups.confounding(treatment, mostly) == pytest.approx(
        np.corrcoef(treatment, mostly)[0, 1] ** 2
    )
