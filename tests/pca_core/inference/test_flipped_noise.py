"""The suggested k, where noise is uneven or the rows depend on each other."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.inference.layers import INDEPENDENT, Design, split_into_layers
from pca_core.inference.rank_rules import suggest
from tests.pca_core.examples import planted, standardized


def suggested(x, design=INDEPENDENT):
    return suggest(x, decompose(x, scaling="unit"), design).k


@pytest.mark.parametrize("shape", [(20, 1000), (10, 60_000), (150, 1500)])
@pytest.mark.parametrize("rank", [0, 2])
def test_noisier_samples_are_no_component(shape, rank):
    noise = planted(*shape, 0, seed=1) * np.linspace(0.7, 1.3, shape[0])[:, None]
    assert suggested(planted(*shape, rank, noise=0) + noise) == rank


def test_one_wild_sample_hides_no_component():
    x = planted(100, 12, 2)
    x[0] += 30 * planted(1, 12, 0, seed=7)[0]
    assert suggested(x) >= 2


@pytest.mark.parametrize(("count", "rows", "p"), [(12, 3, 20), (10, 2, 400), (12, 400, 1000)])
def test_replicates_are_no_component_and_hide_none_that_varies_among_them(count, rows, p):
    units = np.arange(count).repeat(rows)
    x = planted(count, p, 0)[units] + 0.4 * planted(len(units), p, 0, seed=1)
    assert suggested(x) > 0 and suggested(x, Design(units=units)) == 0
    assert suggested(x + 2 * planted(len(units), p, 1, noise=0, seed=2), Design(units=units)) == 1


@pytest.mark.parametrize("rank", [0, 1])
def test_unrelated_random_walks_are_no_component_and_a_shared_one_mostly_is(rank):
    order = np.random.default_rng(0).permutation(300)
    tables = [
        planted(300, 12, rank, noise=0.3, seed=seed).cumsum(axis=0)[np.argsort(order)] for seed in range(20)
    ]
    assert all(suggested(x) > 0 for x in tables)
    assert sum(suggested(x, Design(order=order)) == rank for x in tables) >= 16


@given(st.lists(st.integers(1, 5), min_size=2, max_size=8), st.booleans())
def test_the_layers_have_the_cross_product_and_the_degrees_of_freedom_of_the_table(sizes, is_series):
    units = np.random.default_rng(0).permutation(np.arange(len(sizes)).repeat(sizes))
    z = standardized(planted(len(units), 4, 1), scaling="none")
    rows, layers = split_into_layers(z, Design(order=np.argsort(units)) if is_series else Design(units), True)
    assert_allclose(rows.T @ rows, z.T @ z, atol=1e-9)
    assert sum(layer.freedom for layer in layers) == len(z) - 1
