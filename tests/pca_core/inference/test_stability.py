from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.decomposition import decompose
from pca_core.inference.resampling import refit_from_products, refit_nearby, sums_and_products
from pca_core.inference.stability import Obstacle, bootstrap, interchangeable, obstacle_to_intervals
from tests.pca_core.examples import GRADES, SURVEY, planted, standardized


def normal(n, eigenvalues, seed=0):
    return np.random.default_rng(seed).normal(size=(n, len(eigenvalues))) * np.sqrt(eigenvalues)


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("scaling", ["none", "unit", "pareto"])
def test_a_weighted_refit_is_the_fit_of_the_repeated_rows(center, scaling):
    x = planted(200, 40, 2, noise=0.3) * np.linspace(1, 3, 40) + 0.2
    counts = np.random.default_rng(0).poisson(1, 200)
    z = standardized(np.repeat(x, counts, axis=0), center=center, scaling=scaling)
    _, s, vt = np.linalg.svd(z, full_matrices=False)
    d = decompose(x, center=center, scaling=scaling)
    exact = refit_from_products(d, sums_and_products(d.standardize(x), counts), 2)
    for refit, tolerance in (exact, 1e-10), (refit_nearby(x, d, counts.astype(float), 2), 1e-4):
        assert_allclose(refit.eigenvalues, s[:2] ** 2 / (len(z) - 1), rtol=tolerance)
        assert_allclose(np.abs(refit.axes), np.abs(vt[:2].T), atol=tolerance)
        assert_allclose(refit.total_variance, np.sum(s**2) / (len(z) - 1))


@pytest.mark.parametrize(("n", "p"), [(1000, 4), (20_000, 4), (400, 330)])
def test_intervals_are_as_wide_as_normal_theory_says(n, p):
    """Anderson's asymptotic variances, on each of the three ways to resample."""
    values = np.r_[400, 100, np.ones(p - 2)]
    x = normal(n, values)
    found = bootstrap(x, decompose(x), 1)
    share = 400 / values.sum()
    share_variance = 2 * share**2 * ((1 - share) ** 2 + np.sum(values[1:] ** 2) / values.sum() ** 2) / n
    loading_variances = np.array([400 / 2, 400**2 * 100 / 300**2]) / n
    assert_allclose(found.ratio_high - found.ratio_low, 2 * 1.96 * np.sqrt(share_variance), rtol=0.2)
    widths = (found.loadings_high - found.loadings_low)[:2, 0]
    assert_allclose(widths, 2 * 1.96 * np.sqrt(loading_variances), rtol=0.2)
    assert_allclose(found.loadings_covariance[:2, 0, 0], loading_variances, rtol=0.4)


def test_intervals_follow_a_flipped_axis_and_are_the_same_every_time():
    d = decompose(SURVEY, scaling="unit")
    plain, flipped = bootstrap(SURVEY, d, 2), bootstrap(SURVEY, replace(d, axes=d.axes * [-1, 1, 1, 1]), 2)
    assert_allclose(flipped.loadings_low[:, 0], -plain.loadings_high[:, 0])
    assert_array_equal(flipped.ratio_low, plain.ratio_low)
    assert (plain.loadings_low <= d.loadings[:, :2]).all() and (
        d.loadings[:, :2] <= plain.loadings_high
    ).all()
    assert plain.loadings_high.max() <= 1


def test_constant_and_nearly_constant_variables_do_no_harm():
    x = np.column_stack([SURVEY, np.ones(16), np.eye(16)[0]])
    found = bootstrap(x, decompose(x, scaling="unit"), 2)
    assert np.isfinite(found.loadings_low).all()
    assert not found.loadings_low[4].any() and not found.loadings_high[4].any()


def test_equal_eigenvalues_are_interchangeable_and_distinct_ones_are_not():
    tables = (normal(400, [16, 4, 4, 1, 0.3, 0.1], seed) for seed in range(50))
    answers = [interchangeable(x, decompose(x), 4) for x in tables]
    assert answers.count([[1, 2]]) >= 45
    assert not any(0 in run for runs in answers for run in runs)


def test_the_component_after_the_last_kept_counts_even_if_it_was_not_computed():
    x = normal(400, [16, 4, 4, 4, 0.3])
    assert interchangeable(x, decompose(x, n_components=2), 2) == [[1, 2]]
    assert interchangeable(x, decompose(x), 3) == [[1, 2, 3]]


def test_too_few_samples_or_too_many_variables_get_no_intervals():
    assert obstacle_to_intervals(150, 4) is None
    assert obstacle_to_intervals(20, 401) is Obstacle.TOO_MANY_VARIABLES
    assert obstacle_to_intervals(*GRADES.shape) is Obstacle.TOO_FEW_SAMPLES
