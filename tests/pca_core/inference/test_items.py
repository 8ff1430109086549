import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.inference import items
from tests.pca_core.examples import CEMENT, blanked, planted
from tests.tables import numbers_of, questionnaire

ANSWERS, RANDOM = numbers_of(questionnaire()), np.random.default_rng(0)


def test_alpha_matches_psych_and_needs_two_items():
    key = np.column_stack([np.kron(np.eye(3), [[1], [1], [1], [-1]]), np.eye(12)[0], np.zeros(12)])
    expected = [0.91113408, 0.87164672, 0.81038615, np.nan, np.nan]
    assert_allclose(items.cronbach_alphas(ANSWERS + 1e9, key), expected, rtol=1e-6)


def test_alpha_with_gaps_comes_from_pairwise_covariances_whatever_fills_them():
    gappy, signs = blanked(ANSWERS[:, :4], 0.25), np.array([1, 1, 1, -1])
    covariances = pd.DataFrame(gappy * signs).cov().to_numpy()
    expected = 4 / 3 * (1 - np.trace(covariances) / covariances.sum())
    found = items.cronbach_alphas(np.nan_to_num(gappy, nan=40), signs[:, None], np.isnan(gappy))
    assert_allclose(found, [expected])


def test_alpha_survives_two_items_that_nobody_was_asked_together():
    x, estimated = ANSWERS[:, :3], np.zeros((300, 3), bool)
    estimated[:150, 0] = estimated[150:, 1] = True
    key = np.array([[1, 1], [1, 1], [1, 0]])
    found = items.cronbach_alphas(x, key, estimated)
    complete = 3 / 2 * (1 - x.var(axis=0).sum() / x.sum(axis=1).var())
    assert found[0] == pytest.approx(complete, abs=0.03) and np.isnan(found[1])


def test_measured_loadings_are_those_of_the_pairwise_correlations():
    gappy = blanked(ANSWERS, 0.2)
    filled = np.where(np.isnan(gappy), 3, gappy)
    d = decompose(filled, scaling="unit")
    found = items.measured_loadings(filled, np.isnan(gappy), d, 3)
    eigenvalues, axes = np.linalg.eigh(pd.DataFrame(gappy).corr())
    assert_allclose(found @ found.T, (axes * eigenvalues)[:, -3:] @ axes[:, -3:].T, atol=1e-10)
    assert np.abs(found - d.leading_loadings(3)).max() < 0.15


def test_an_item_counts_under_its_largest_loading_and_a_constant_nowhere():
    assert items.scoring_key(np.array([[0.7, 0.2], [0.3, -0.6], [0, 0]])).tolist() == [
        [1, 0],
        [0, -1],
        [0, 0],
    ]


def test_misfits_load_nowhere_or_twice():
    loadings = np.array([[0.8, 0.35], [0.2, -0.39], [0.55, -0.45], [0.41, 0.29]])
    assert [found.tolist() for found in items.misfits(loadings)] == [[1], [2]]
    assert [found.tolist() for found in items.misfits(loadings[:, :1])] == [[1], []]


@pytest.mark.parametrize(
    "other",
    [
        RANDOM.integers(18, 70, 300),
        RANDOM.uniform(0.5, 2, 300),
        RANDOM.integers(1, 3, 300),
        RANDOM.integers(0, 11, 300),
    ],
    ids=["age", "weight", "sex", "years"],
)
def test_a_column_off_the_scale_is_no_item(other):
    found = items.rating_scale(np.column_stack([blanked(ANSWERS, 0.1), other]))
    assert (found.low, found.high, found.is_item.tolist()) == (1, 5, [True] * 12 + [False])


@pytest.mark.parametrize(
    "x", [ANSWERS - 3, (ANSWERS - 1) * 25, (ANSWERS > 3) * 1.0, np.hstack([ANSWERS, 2 * ANSWERS[:, :4]])]
)
def test_other_scales_and_two_at_once_are_all_items(x):
    assert items.rating_scale(x).is_item.all()


@pytest.mark.parametrize(
    "x", [CEMENT, planted(50, 8, 2), RANDOM.poisson(np.geomspace(0.1, 5, 20), (60, 20)) * 1.0]
)
def test_measurements_and_counts_are_no_questionnaire(x):
    assert items.rating_scale(x) is None


def test_rare_species_beside_abundant_ones_are_no_items():
    random = np.random.default_rng(0)
    abundant = random.poisson(np.outer(random.uniform(0.3, 3, 40), np.geomspace(20, 400, 12)))
    rare = random.random((40, 30)) < 0.1
    assert items.rating_scale(np.hstack([abundant, rare]).astype(float)) is None
