import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

from pca_core.decomposition import decompose
from pca_core.fit.dependence import Dependence
from pca_core.inference import checks
from pca_core.prepare import table_kinds
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, blanked, planted

WINE, CULTIVAR = load_wine(return_X_y=True)
IRIS = load_iris().data


def likert(n, p):
    rng = np.random.default_rng(0)
    return np.clip(np.rint(3 + rng.normal(size=(n, 1)) + 0.7 * rng.normal(size=(n, p))), 1, 5)


def gene_counts(depths):
    """Samples by genes: two conditions, read to these depths."""
    rng = np.random.default_rng(0)
    levels = np.exp(rng.normal(1, 3, 3000))
    condition = np.exp(np.outer(np.arange(len(depths)) % 2, rng.normal(0, 0.2, 3000)))
    return rng.poisson(np.outer(depths, levels) * condition).astype(float)


def spectra(n):
    rng = np.random.default_rng(0)
    bands = np.exp(-(((np.arange(200) - np.array([[40], [90], [150]])) / 25) ** 2))
    return (
        rng.uniform(0.5, 1, (n, 3)) @ bands + rng.uniform(0, 0.5, (n, 1)) + rng.normal(0, 1e-3, (n, 200))
    ).round(4)


def dependent(x, **options):
    return checks.dependent_variables(x, decompose(x, **options))


@pytest.mark.parametrize(
    "x", [SURVEY, GRADES, CEMENT, IRIS, WINE, likert(200, 12), spectra(60), spectra(400)]
)
def test_sound_tables_raise_no_alarm(x):
    d = decompose(x, scaling="unit")
    assert checks.dominant_variable(d) is None
    assert checks.influential_samples(x, d, 2) is None
    assert not table_kinds.has_uneven_totals(x)
    assert checks.dependent_variables(x, d) == []
    assert checks.class_codes(x) == []
    assert not checks.looks_transposed(x)


def test_proline_dominates_unscaled_wine():
    found = checks.dominant_variable(decompose(WINE))
    assert found.variable == 12
    assert found.share_of_total == pytest.approx(WINE[:, 12].var() / WINE.var(axis=0).sum())


@pytest.mark.parametrize("x", [IRIS, SURVEY, CEMENT])
def test_variables_in_like_units_do_not_dominate(x):
    assert checks.dominant_variable(decompose(x)) is None


def test_a_few_far_samples_make_a_component():
    x = planted(100, 6, 1)
    x[[7, 30]] += np.outer([30, 40], [1, -1, 1, -1, 1, -1])
    found = checks.influential_samples(x, decompose(x), 2)
    assert (found.component, found.rows) == (0, (30, 7))
    assert found.share > 0.9


def test_normal_samples_do_not_make_a_component_however_few():
    tables = [planted(n, 6, 2, seed=seed) for n in (10, 20, 50) for seed in range(20)]
    assert not any(checks.influential_samples(x, decompose(x), 2) for x in tables)


def test_raw_counts_have_uneven_totals_even_with_gaps():
    x = gene_counts([1, 2.5, 1.5, 0.7, 3, 1.2, 2, 1])
    assert table_kinds.has_uneven_totals(x) and table_kinds.has_uneven_totals(blanked(x, 0.05))


def test_counts_of_equal_depth_and_marks_and_ticks_beside_an_age_do_not():
    marks = np.rint(60 + 10 * planted(40, 12, 0) + 12 * planted(40, 1, 0, seed=2)).clip(0, 100)
    ticks = np.column_stack([planted(200, 20, 0) > np.linspace(-1, 2, 20), np.arange(200) % 60 + 18.0])
    for x in gene_counts(np.ones(8)), marks, ticks:
        assert not table_kinds.has_uneven_totals(x)


@pytest.mark.parametrize("options", [{"scaling": "unit"}, {"center": False}, {"n_components": 2}])
@pytest.mark.parametrize(
    ("extra", "others", "kind"),
    [
        (IRIS[:, 1] * 1.8 + 32, (1,), "copy"),
        (IRIS[:, 0] + IRIS[:, 2], (0, 2), "sum"),
        (IRIS[:, 0] - 2 * IRIS[:, 3], (0, 3), "combination"),
        (IRIS.mean(axis=1).round(1), (0, 1, 2, 3), "combination"),
    ],
)
def test_a_variable_made_from_others_is_named_with_them(extra, others, kind, options):
    assert dependent(np.column_stack([IRIS, extra]), **options) == [Dependence(4, others, kind)]


def test_a_total_is_named_as_the_sum_even_when_it_comes_first():
    assert dependent(np.column_stack([SURVEY.sum(axis=1), SURVEY])) == [Dependence(0, (1, 2, 3, 4), "sum")]


def test_a_total_of_rounded_parts_is_a_sum():
    parts = 10 * planted(40, 3, 0)
    assert dependent(np.column_stack([parts, parts.sum(axis=1)]).round(1)) == [
        Dependence(3, (0, 1, 2), "sum")
    ]


def test_in_a_wide_table_only_copies_count():
    x = planted(10, 30, 2)
    assert dependent(x) == []
    assert dependent(np.column_stack([x, x[:, 3]])) == [Dependence(30, (3,), "copy")]


def test_strong_correlation_is_not_dependence():
    assert dependent(load_breast_cancer().data, scaling="unit") == []


def test_a_class_code_is_noticed_sorted_shuffled_or_with_gaps():
    x = np.column_stack([CULTIVAR + 1, WINE])
    for table in x, np.random.default_rng(0).permutation(x), blanked(x, 0.05):
        assert checks.class_codes(table) == [0]


def test_a_variable_named_like_classes_needs_only_whole_values_that_repeat():
    x = np.column_stack([WINE[:, :2], likert(178, 1), WINE[:, 2:]])
    assert checks.class_codes(x) == []
    assert checks.class_codes(x, named=[0, 2]) == [2]


def test_ratings_among_measurements_are_not_class_codes():
    assert checks.class_codes(np.column_stack([likert(178, 1), WINE])) == []
    assert checks.class_codes(np.column_stack([WINE, likert(178, 6)])) == []


@pytest.mark.parametrize("x", [CEMENT.T, WINE.T, blanked(WINE.T, 0.05), gene_counts(np.ones(8)).T])
def test_variables_in_rows_are_noticed(x):
    assert checks.looks_transposed(x)


def test_samples_of_unlike_size_are_not_variables_in_rows():
    rng = np.random.default_rng(0)
    firms_by_year = np.rint(np.exp(rng.normal(8, 2, (3000, 1)) + rng.normal(0, 0.1, (3000, 8))))
    assert not checks.looks_transposed(firms_by_year)
    assert not checks.looks_transposed(gene_counts([1, 2.5, 1.5, 0.5, 3, 1.2, 2, 1]))
