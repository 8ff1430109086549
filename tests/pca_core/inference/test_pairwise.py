import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.fit.ordering import association_matrix, similarity_order
from pca_core.inference.pairwise import pairs


def test_correlations_hold_over_many_blocks_with_a_large_offset_and_a_constant():
    x = np.random.default_rng(0).normal(size=(50_000, 4)).cumsum(axis=1)
    found = pairs(np.column_stack([x + 1e9, np.ones(len(x))]), np.array([3, 0, 2, 4]))
    assert_allclose(found.correlations, np.pad(np.corrcoef(x[:, [3, 0, 2]].T), (0, 1)), atol=1e-6)


@given(st.integers(0, 999), st.integers(3, 40), st.floats(0, 0.7), st.sampled_from([1e-9, 1, 1e9]))
def test_pairs_agree_with_pandas_whatever_fills_the_gaps(seed, n, share, unit):
    random = np.random.default_rng(seed)
    x, estimated = unit * random.normal(5, 1, (n, 4)).cumsum(axis=1), random.random((n, 4)) < share
    measured = pd.DataFrame(np.where(estimated, np.nan, x))
    found = pairs(np.where(estimated, -7 * unit, x), np.arange(4), estimated)
    assert_allclose(found.correlations, measured.corr(min_periods=3), atol=1e-8)
    assert_allclose(found.covariances, measured.cov(min_periods=3), atol=1e-8 * unit**2)


def test_a_variable_that_is_constant_on_the_shared_rows_is_unrelated():
    x = np.array([[0.1, 1], [0.1, 2], [0.1, 4], [0.7, 9]])
    assert pairs(x, np.arange(2), x == 9).correlations[0, 1] == 0


def test_a_number_with_gaps_is_tied_to_a_category_by_the_eta_of_its_measured_rows():
    random, codes = np.random.default_rng(0), np.arange(60) % 3
    x = np.column_stack([codes + random.normal(size=60), np.eye(3)[codes]])
    estimated = np.zeros(x.shape, bool)
    estimated[:45:3, 0] = True
    measured = pd.Series(x[:, 0])[~estimated[:, 0]]
    eta = measured.groupby(codes[measured.index]).transform("mean").std() / measured.std()
    found = association_matrix(x, decompose(x, level_counts=(3,)), np.arange(2), estimated)
    assert_allclose(found, [[1, eta], [eta, 1]])


def test_variables_are_ordered_even_if_two_were_not_measured_together():
    r = np.array([[1, np.nan, 0.9], [np.nan, 1, 0.8], [0.9, 0.8, 1]])
    assert similarity_order(r)[1] == 2
