"""Fits with categories: FAMD and MCA."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.decomposition import decompose
from pca_core.fit import ordering
from pca_core.inference import noise, rank_rules, resampling
from tests.pca_core.examples import standardized
from tests.tables import coded, mixed

TABLE, NUMBERS, CATEGORIES = mixed(), ["m1", "m2", "m3"], ["site", "drink", "sugar"]
X, COUNTS = coded(TABLE, NUMBERS, CATEGORIES)


def written_out(x, *, ddof=1, **options):
    q, n = x[:, 3:].mean(axis=0), len(x)
    levels = (x[:, 3:] - q) / np.sqrt(q * n / (n - ddof))
    return np.hstack([standardized(x[:, :3], ddof=ddof, **options), levels])


def test_famd_matches_factominer():
    d = decompose(X, scaling="unit", ddof=0, level_counts=COUNTS)
    assert_allclose(d.eigenvalues[:3], [3.6701451, 1.7845052, 1.0476861], rtol=1e-7)
    assert_allclose(np.abs(d.scores(X, 2)[:2]), [[2.36924807, 1.3666439], [0.36199218, 1.5310850]], rtol=1e-7)
    assert d.rank == 9 and d.complete


def test_mca_has_factominers_eigenvalues_times_the_number_of_variables():
    expected = [0.598859661, 0.388394484, 0.346502656, 0.314987178, 0.278434365, 0.072821655]
    assert_allclose(decompose(X[:, 3:], level_counts=COUNTS).eigenvalues / 3, expected, rtol=1e-7)


options = st.fixed_dictionaries(
    {
        "center": st.booleans(),
        "scaling": st.sampled_from(["none", "unit", "pareto"]),
        "ddof": st.integers(0, 1),
    }
)


@given(options, st.sampled_from(["qr", "covariance", "gram"]))
def test_centre_and_scale_leave_the_levels_alone_on_every_solver(options, solver):
    d, z = decompose(X, level_counts=COUNTS, solver=solver, **options), written_out(X, **options)
    assert_allclose(d.standardize(X), z, atol=1e-12)
    assert_allclose(d.singular_values, np.linalg.svd(z, compute_uv=False)[:9], rtol=1e-7)


@given(options, st.booleans())
def test_a_resample_weighs_its_levels_by_their_new_shares(options, nearby):
    d, rows = decompose(X, level_counts=COUNTS, **options), np.random.default_rng(0).integers(60, size=60)
    counts = np.bincount(rows, minlength=60).astype(float)
    products = resampling.sums_and_products(d.standardize(X), counts)
    refit = (
        resampling.refit_nearby(X, d, counts, 2) if nearby else resampling.refit_from_products(d, products, 2)
    )
    expected = np.linalg.svd(written_out(X[rows], **options), compute_uv=False)[:2] ** 2 / (60 - d.ddof)
    assert_allclose(refit.eigenvalues, expected, rtol=1e-3 if nearby else 1e-8)


def unrelated(seed, n=200):
    answers = pd.DataFrame(np.random.default_rng(seed).integers(0, [2, 2, 2, 3, 5, 8], (n, 6)))
    return coded(answers, [], answers.columns)


@pytest.mark.parametrize("shuffled", [True, False])
def test_noise_is_what_unrelated_categories_give(shuffled, monkeypatch):
    if not shuffled:
        monkeypatch.setattr(noise, "MAX_PERMUTED_WITH_LEVELS", 0)
    fits = [decompose(x, level_counts=counts) for x, counts in map(unrelated, range(100))]
    expected = np.mean([d.singular_values**2 for d in fits], axis=0)
    assert_allclose(noise.noise_spectra(unrelated(0)[0], fits[0]).mean(axis=0), expected, rtol=0.02)


def test_the_suggestion_finds_related_categories_and_no_others_in_any_row_order():
    def suggested(x, counts):
        return rank_rules.suggest(x, decompose(x, scaling="unit", level_counts=counts))

    assert [suggested(*unrelated(seed)).k for seed in range(5)] == [0] * 5
    assert suggested(X, COUNTS).k == 2
    assert_allclose(suggested(X[::-1], COUNTS).noise_curve, suggested(X, COUNTS).noise_curve)


def test_associations_are_r_eta_and_cramers_v():
    found = ordering.association_matrix(X, decompose(X, level_counts=COUNTS), np.array([0, 1, 3, 4]))
    eta = np.sqrt(TABLE.groupby("site").m1.transform("mean").var() / TABLE.m1.var())
    v = stats.contingency.association(pd.crosstab(TABLE.site, TABLE.drink))
    assert_allclose([found[0, 1], found[0, 2], found[2, 3]], [TABLE.m1.corr(TABLE.m2), eta, v])
    assert_allclose(found.diagonal(), 1)
