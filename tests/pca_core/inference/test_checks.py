import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from pca_core.decomposition import decompose
from pca_core.fit.dependence import dependent_variables
from pca_core.inference import checks
from pca_core.prepare import table_kinds
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, blanked, gene_counts, planted

WINE, CULTIVAR = load_wine(return_X_y=True)
IRIS = load_iris().data


def likert(n, p):
    rng = np.random.default_rng(0)
    return np.clip(np.rint(3 + rng.normal(size=(n, 1)) + 0.7 * rng.normal(size=(n, p))), 1, 5)


def spectra(n):
    rng = np.random.default_rng(0)
    bands = np.exp(-(((np.arange(200) - np.array([[40], [90], [150]])) / 25) ** 2))
    return (
        rng.uniform(0.5, 1, (n, 3)) @ bands + rng.uniform(0, 0.5, (n, 1)) + rng.normal(0, 1e-3, (n, 200))
    ).round(4)


@pytest.mark.parametrize(
    "x", [SURVEY, GRADES, CEMENT, IRIS, WINE, likert(200, 12), spectra(60), spectra(400)]
)
def test_sound_tables_raise_no_alarm(x):
    d = decompose(x, scaling="unit")
    assert checks.dominant_variable(d) is None
    assert checks.influential_samples(x, d, 2) is None
    assert not table_kinds.has_uneven_totals(x)
    assert dependent_variables(x, d) == []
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
