import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.inference import noise
from pca_core.inference.rank_rules import (
    Verdict,
    broken_stick,
    components_for_share,
    elbow,
    gavish_donoho,
    kaiser,
    suggest,
)
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, planted, standardized, with_singular_values


def suggested(x, **options):
    return suggest(x, decompose(x, **options))


def with_eigenvalues(values, n=100):
    return decompose(with_singular_values(n, len(values), np.sqrt(values)))


@pytest.mark.parametrize("scaling", ["unit", "none"])
@pytest.mark.parametrize("shape", [(100, 20), (60, 300), (2000, 50)])
@pytest.mark.parametrize("rank", [0, 1, 5])
def test_the_planted_rank_is_found(scaling, shape, rank):
    suggestion = suggested(planted(*shape, rank), scaling=scaling)
    assert suggestion.k == rank
    assert (suggestion.verdict in (Verdict.ONLY_NOISE, Verdict.BARELY_ABOVE_NOISE)) == (rank == 0)


@pytest.mark.parametrize("rank", [0, 4])
def test_the_leading_components_are_enough(rank):
    x = planted(450, 1200, rank)
    suggestion = suggested(x, scaling="unit", n_components=50)
    assert (suggestion.k, suggestion.by_rule["gavish_donoho"], len(suggestion.noise_curve)) == (
        rank,
        rank,
        50,
    )


def test_a_weak_component_is_found_behind_a_strong_one():
    x = 2 * planted(500, 30, 1, noise=0.5) + 0.25 * planted(500, 30, 1, noise=0, seed=5)
    suggestion = suggested(x, scaling="unit")
    assert (suggestion.by_rule["parallel"], suggestion.k) == (1, 2)
    assert suggestion.verdict is Verdict.CORRECTED


def test_unrelated_variables_in_unlike_units_are_still_noise():
    assert suggested(planted(300, 10, 0) * np.logspace(0, 2, 10)).k == 0


@pytest.mark.parametrize("seed", range(3))
def test_unlike_units_are_noise_in_a_table_too_large_to_simulate_whole(seed, monkeypatch):
    monkeypatch.setattr(noise, "MAX_SIMULATED_SIDE", 60)
    units = np.exp(np.random.default_rng(seed).normal(size=200))
    assert suggested(planted(400, 200, 0, seed=seed) * units).k == 0


def test_a_variable_in_large_units_does_not_hide_the_pattern_behind_it():
    x = np.column_stack([15 * planted(300, 1, 0, seed=3), planted(300, 20, 1)])
    assert suggested(x).k == 2


def test_the_textbook_tables_get_a_sensible_number():
    assert [suggested(x, scaling="unit").k for x in (GRADES, SURVEY, CEMENT)] == [1, 1, 2]


def test_two_correlated_variables_have_one_component_and_one_variable_has_its_own():
    x = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.3], [0.3, 1]], 1000)
    assert suggested(x, scaling="unit").k == suggested(x[:, :1], scaling="unit").k == 1


def test_without_centring_the_mean_is_a_component():
    assert suggested(planted(200, 20, 2) + 2, center=False).k == 3


def test_row_order_does_not_move_the_noise_curve():
    assert_allclose(suggested(SURVEY[::-1]).noise_curve, suggested(SURVEY).noise_curve)


@pytest.mark.parametrize("shape", [(50, 8), (3000, 20), (20, 3000), (250, 300)])
@pytest.mark.parametrize("scaling", ["unit", "none"])
def test_the_noise_curve_is_that_of_normal_tables(shape, scaling, monkeypatch):
    monkeypatch.setattr(noise, "MAX_SIMULATED_SIDE", 150)
    units = np.linspace(1, 3, shape[1])
    x, *others = (planted(*shape, 0, seed=seed) for seed in range(21))
    spread = standardized(x * units, scaling=scaling).std(axis=0, ddof=1)
    spectra = [np.linalg.svd(standardized(z, scaling="unit") * spread, compute_uv=False)[:5] for z in others]
    expected = np.quantile(spectra, 0.95, axis=0) ** 2 / (shape[0] - 1)
    assert_allclose(suggested(x * units, scaling=scaling).noise_curve[:5], expected, rtol=0.08)


def test_kaiser_keeps_eigenvalues_above_the_mean():
    assert kaiser(with_eigenvalues([50, 21, 19, 6, 4])) == 2


def test_the_broken_stick_of_four_pieces_is_52_27_15_and_6_percent():
    assert broken_stick(with_eigenvalues([53, 28, 14, 5])) == 2
    assert broken_stick(with_eigenvalues([51, 30, 16, 3])) == 0


def test_the_elbow_is_where_the_scree_flattens():
    assert elbow(with_eigenvalues([10, 8, 6, 1, 0.9, 0.8, 0.7])) == 3


def test_the_threshold_for_a_square_table_is_2_858_times_the_median():
    values = np.r_[2.87, 2.85, np.ones(19)]
    assert gavish_donoho(with_eigenvalues(values**2, n=22)) == 1


def test_a_share_needs_the_fewest_components_that_reach_it():
    d = with_eigenvalues([50, 30, 15, 5])
    assert [components_for_share(d, share) for share in (0, 0.5, 0.8, 0.81, 1)] == [0, 1, 2, 3, 4]
    assert components_for_share(decompose(SURVEY, n_components=2), 1) == 2


def test_a_verdict_survives_being_stored_as_json():
    suggestion = suggested(planted(100, 20, 1), scaling="unit")
    restored = replace(suggestion, verdict=json.loads(json.dumps(suggestion.verdict)))
    assert restored.verdict is Verdict.LEADING_ABOVE_NOISE
