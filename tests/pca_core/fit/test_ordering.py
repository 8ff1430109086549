import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_core.fit import ordering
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


def test_a_step_in_one_column_makes_a_series_and_chance_seldom_does():
    draws = np.random.default_rng(0).normal(size=(300, 100, 3))
    assert sum(map(is_serial, draws)) <= 4  # three tests at 3 deviations: about 1 in 300
    draws[:, 50:, 1] += 3
    assert all(map(is_serial, draws))
