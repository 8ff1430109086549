import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import skew

from pca_core.prepare.table_kinds import (
    composition_total,
    has_uneven_totals,
    is_closed,
    skewed_count,
    skewness,
)
from tests.pca_core.examples import blanked, gene_counts, planted


def test_skewness_is_scipys_and_0_for_a_constant():
    x = blanked(np.exp(planted(40, 5, 2) / 3), 0.1)
    assert_allclose(skewness(x), skew(x, nan_policy="omit"))
    assert skewness(np.full((9, 1), 0.1)).tolist() == [0]


def test_a_composition_is_told_from_totals_that_only_happen_to_be_near_100():
    random = np.random.default_rng(0)
    parts = random.dirichlet([4, 3, 2, 1, 1], 50)
    assert (
        composition_total(parts.round(3)) == 1
        and composition_total(blanked(100 * parts, 0.05).round(1)) == 100
    )
    assert composition_total(37 * parts) is None and is_closed(37 * parts)
    assert composition_total(random.normal(20, 0.1, (50, 5))) is None
    assert composition_total(np.eye(4)[random.integers(4, size=50)]) is None


def test_only_skew_that_a_logarithm_lessens_counts():
    random = np.random.default_rng(0)
    assert skewed_count(random.lognormal(0, 1.5, (200, 6))) == 6
    assert skewed_count(random.lognormal(0, 1.5, (200, 6)) - 1) == 0
    assert skewed_count(random.normal(50, 5, (200, 6))) == 0
    assert skewed_count(1.0 * (random.random((200, 6)) < 0.05)) == 0


def test_raw_counts_have_uneven_totals_even_with_gaps():
    x = gene_counts([1, 2.5, 1.5, 0.7, 3, 1.2, 2, 1])
    assert has_uneven_totals(x) and has_uneven_totals(blanked(x, 0.05))


def test_counts_of_equal_depth_and_marks_and_ticks_beside_an_age_do_not():
    marks = np.rint(60 + 10 * planted(40, 12, 0) + 12 * planted(40, 1, 0, seed=2)).clip(0, 100)
    ticks = np.column_stack([planted(200, 20, 0) > np.linspace(-1, 2, 20), np.arange(200) % 60 + 18.0])
    for x in gene_counts(np.ones(8)), marks, ticks:
        assert not has_uneven_totals(x)
