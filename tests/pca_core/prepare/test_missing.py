import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.decomposition import decompose
from pca_core.prepare.missing import fill_iterative, fill_mean, fill_new_rows
from tests.pca_core.examples import SURVEY, blanked, planted


def test_mean_filling_uses_each_variables_mean():
    x = blanked(SURVEY, 0.2)
    assert_allclose(fill_mean(x), np.where(np.isnan(x), np.nanmean(x, axis=0), x))


def test_an_empty_variable_cannot_be_filled():
    with pytest.raises(ValueError, match="index 1 has no values"):
        fill_mean(np.array([[1, np.nan], [2, np.nan]]))


@pytest.mark.parametrize("scaling", ["none", "unit"])
@pytest.mark.parametrize("seed", range(3))
def test_iterative_filling_keeps_the_eigenvalues_far_better_than_means(scaling, seed):
    whole = planted(200, 15, 2, noise=0.5, seed=seed)
    x = blanked(whole, 0.2)
    filled = fill_iterative(x, scaling=scaling)
    truth, iterative, mean = (
        decompose(table, scaling=scaling).eigenvalues[:2] for table in (whole, filled.values, fill_mean(x))
    )
    assert np.abs(iterative - truth).sum() <= 0.6 * np.abs(mean - truth).sum()
    assert filled.converged
    assert_array_equal(filled.values[~np.isnan(x)], whole[~np.isnan(x)])


@pytest.mark.parametrize("shape", [(300, 20), (30, 400)])
def test_a_nearly_noiseless_table_is_recovered_with_its_rank(shape):
    whole = planted(*shape, 3, noise=1e-3) + 1e6
    filled = fill_iterative(blanked(whole, 0.05), scaling="none")
    assert filled.rank == 3
    assert np.abs(filled.values - whole).max() < 0.02


def test_a_variable_in_large_units_is_not_guessed_wildly():
    whole = planted(300, 8, 2)
    whole[:, 0] = 100 * planted(300, 1, 0, seed=4)[:, 0]
    x = blanked(whole, 0.1)
    filled = fill_iterative(x, scaling="none")
    errors, errors_of_means = (
        np.linalg.norm(table - whole, axis=0) for table in (filled.values, fill_mean(x))
    )
    assert filled.converged
    assert errors[0] < 1.1 * errors_of_means[0]
    assert errors[1:].sum() < 0.9 * errors_of_means[1:].sum()


def test_row_order_does_not_change_the_filling():
    x = blanked(planted(80, 10, 2), 0.15)
    order = np.random.default_rng(0).permutation(80)
    first, second = (fill_iterative(table, scaling="unit").values for table in (x, x[order]))
    assert_allclose(second, first[order], atol=1e-4)


@pytest.mark.parametrize("fill", [fill_mean, lambda x: fill_iterative(x, scaling="unit").values])
def test_a_constant_variable_stays_exactly_constant(fill):
    x = blanked(np.insert(planted(50, 6, 2), 2, 14.62, axis=1), 0.2)
    assert (fill(x)[:, 2] == 14.62).all()


def test_a_single_variable_gets_its_mean():
    filled = fill_iterative(np.array([[1], [np.nan], [3]]), scaling="unit")
    assert (filled.values[1, 0], filled.rank) == (2, 0)


def test_progress_rises_to_one():
    seen = []
    fill_iterative(blanked(planted(80, 10, 2), 0.15), scaling="none", progress=seen.append)
    assert len(seen) > 2 and seen == sorted(seen) and seen[0] >= 0 and seen[-1] == 1


@pytest.mark.parametrize("k", [0, 2, 6])
def test_new_rows_get_the_conditional_mean_of_the_normal_model(k):
    x, new = np.split(planted(120, 6, 2) + 4, [100])
    new = blanked(new, 0.3)
    new[0] = np.nan
    values, vectors = np.linalg.eigh(np.corrcoef(x.T))
    if k < 6:
        values[: 6 - k] = values[: 6 - k].mean()
    covariance = (vectors * values) @ vectors.T * np.outer(x.std(axis=0), x.std(axis=0))
    mean = x.mean(axis=0)
    for row, found in zip(new, fill_new_rows(decompose(x, scaling="unit"), new, k), strict=True):
        known = ~np.isnan(row)
        weights = np.linalg.solve(covariance[np.ix_(known, known)], (row - mean)[known])
        assert_allclose(found, mean + covariance[:, known] @ weights)


def test_stored_links_keep_their_estimates_where_the_suggested_k_would_choose_another_rank():
    """The values are those of the released version, on unevenly noisy samples with no component."""
    x = blanked(planted(20, 300, 0) * np.linspace(0.5, 2, 20)[:, None], 0.1)
    filled = fill_iterative(x, scaling="unit").values[np.isnan(x)]
    assert_allclose(filled[:3], [-0.44217373, -0.14213720, -0.86284012], rtol=1e-4)
