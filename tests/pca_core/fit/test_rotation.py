import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.decomposition import decompose
from pca_core.fit import rotation
from pca_core.fit.rotation import rotate, rotate_like
from pca_core.inference.stability import bootstrap
from tests.pca_core.examples import SURVEY, planted
from tests.tables import numbers_of, questionnaire

SCALED = decompose(SURVEY, scaling="unit")
METHODS = ["varimax", "promax", "oblimin"]


def pattern(loadings, method="varimax"):
    return loadings @ rotate(loadings, method).matrix


def test_varimax_matches_r():
    expected = [
        [-0.37003159, 0.92376747, 0.09355769],
        [-0.05833221, 0.07657443, 0.99534144],
        [0.90079317, -0.32562750, -0.07056697],
        [0.93541729, -0.24030701, -0.04444830],
    ]
    assert_allclose(pattern(SCALED.loadings[:, :3]), expected, atol=1e-6)


def test_varimax_recovers_a_simple_structure_and_leaves_empty_rows():
    simple = np.vstack([np.repeat(np.diag([0.9, 0.8, 0.7, 0.6, 0.5]), 3, axis=0), np.zeros(5)])
    turned = simple @ stats.ortho_group.rvs(5, random_state=0)
    assert_allclose(pattern(turned), simple, atol=1e-8)


def test_varimax_leaves_the_worst_rotation_though_it_is_stationary():
    assert_allclose(pattern(np.array([[2, 2], [1, -1]]) / np.sqrt(2)), [[2, 0], [0, 1]], atol=1e-9)


def test_varimax_of_one_component_only_applies_the_sign_rule():
    assert_allclose(pattern(np.array([[0.3], [-0.9]])), [[-0.3], [0.9]])


def test_promax_matches_r():
    expected = [
        [-0.02137370, -0.00109466, 0.98655004],
        [0.00062910, 1.00025827, -0.00100090],
        [0.91501138, -0.01047302, -0.06939054],
        [0.99482328, 0.00958050, 0.04505211],
    ]
    assert_allclose(pattern(SCALED.loadings[:, :3], "promax"), np.array(expected)[:, [0, 2, 1]], atol=1e-6)


def test_oblimin_matches_gparotation():
    expected = [
        [-0.00429844, 0.00009296, 0.99681447],
        [0.00000503, 1.00020890, -0.00119833],
        [0.91567982, -0.01167334, -0.06686548],
        [0.99762806, 0.00841634, 0.04905638],
    ]
    loadings = SCALED.loadings[:, :3]
    assert_allclose(pattern(loadings, "oblimin"), np.array(expected)[:, [0, 2, 1]], atol=1e-6)
    between = rotate(loadings, "oblimin").correlations
    assert_allclose(between[np.triu_indices(3, 1)], [-0.62203430, -0.13575927, 0.18652312], atol=1e-6)


def test_oblimin_recovers_correlated_components():
    simple = np.repeat(np.diag([0.9, 0.8, 0.7]), 3, axis=0)
    between = np.array([[1, 0.5, -0.3], [0.5, 1, 0.1], [-0.3, 0.1, 1]])
    loadings = simple @ np.linalg.cholesky(between)
    assert_allclose(pattern(loadings, "oblimin"), simple, atol=1e-6)
    assert_allclose(rotate(loadings, "oblimin").correlations, between, atol=1e-6)


@given(st.sampled_from(METHODS), st.integers(1, 5), st.integers(0, 99), st.sampled_from([1e-60, 1, 1e60]))
def test_a_rotation_holds_what_the_components_held_in_any_units(method, k, seed, unit):
    loadings = decompose(planted(40, 8, 3, seed=seed)).leading_loadings(k)
    found = rotate(loadings * unit, method)
    turned, variances = loadings @ found.matrix, found.variances(loadings)
    assert_allclose(turned @ found.correlations @ turned.T, loadings @ loadings.T, atol=1e-9)
    assert_allclose(found.correlations.diagonal(), 1)
    assert_allclose(variances, (found.correlations @ turned.T @ turned).diagonal())
    assert found.converged and (np.diff(variances) <= 0).all()
    assert (turned.max(axis=0) >= -turned.min(axis=0)).all()
    assert_allclose(turned, pattern(loadings, method), atol=1e-5)


@pytest.mark.parametrize("method", ["varimax", "oblimin"])
def test_restarts_never_lose_and_sometimes_escape_a_local_optimum(method, monkeypatch):
    def complexity(loadings):
        squares = (pattern(loadings, method) / np.linalg.norm(loadings, axis=1, keepdims=True)) ** 2
        if method == "varimax":
            return -squares.var(axis=0).sum()
        return np.sum(squares.sum(axis=1) ** 2) - np.sum(squares**2)

    cases = [np.random.default_rng(seed).normal(size=(20, 8)) for seed in range(5)]
    restarted = np.array(list(map(complexity, cases)))
    monkeypatch.setattr(rotation, "MAX_RESTARTS", 0)
    gains = np.array(list(map(complexity, cases))) - restarted
    assert gains.min() > -1e-9 and gains.max() > 1e-4


@pytest.mark.parametrize("method", METHODS)
def test_the_same_space_in_other_axes_is_rotated_to_the_same_columns(method):
    loadings = decompose(numbers_of(questionnaire())).leading_loadings(3)
    found, other = rotate(loadings, method), loadings @ stats.ortho_group.rvs(3, random_state=1)
    assert_allclose(other @ rotate_like(other, loadings, found).matrix, loadings @ found.matrix, atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_intervals_are_as_wide_as_rotated_loadings_vary_between_studies(method):
    def study(seed):
        d = decompose(x := numbers_of(questionnaire(seed=seed)), scaling="unit")
        return x, d, rotate(d.leading_loadings(3), method)

    def of_first_items(d, found):
        return np.abs(d.leading_loadings(3) @ found.matrix).max(axis=1)

    spread = np.std([of_first_items(*study(seed)[1:]) for seed in range(1, 41)], axis=0).mean()
    x, d, found = study(0)
    ends, turned = bootstrap(x, d, 4, rotation=found), d.leading_loadings(3) @ found.matrix
    assert (ends.loadings_low[:, :3] < turned).all() and (turned < ends.loadings_high[:, :3]).all()
    widths = (ends.loadings_high - ends.loadings_low)[np.arange(12), np.abs(turned).argmax(axis=1)]
    assert widths.mean() == pytest.approx(2 * 1.96 * spread, rel=0.25)
    plain = bootstrap(x, d, 4)
    assert_allclose(ends.unrotated_ratios, [plain.ratio_low, plain.ratio_high])
    assert_allclose(ends.loadings_low[:, 3], plain.loadings_low[:, 3])
