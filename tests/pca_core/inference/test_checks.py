import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from pca_core.decomposition import decompose
from pca_core.fit.dependence import dependent_variables
from pca_core.inference import checks
from pca_core.prepare import table_kinds
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, planted

WINE = load_wine().data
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
