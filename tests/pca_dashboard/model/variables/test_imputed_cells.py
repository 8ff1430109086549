"""Estimated cells are no evidence for the correlations, KMO, Bartlett's test, α or the checks of items."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.advice.checks.item_checks import item_checks
from pca_dashboard.model.inference.evidence import values_to_relate
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.model.variables.heat_map import heat_map
from pca_dashboard.model.variables.questionnaire import alphas
from tests.tables import measurements, numbers_of, questionnaire, with_gaps


def bartletts_statistic(x, absorbed=0):
    n, p = x.shape
    return -(n - absorbed - 1 - (2 * p + 5) / 6) * np.log(np.linalg.det(np.corrcoef(x.T)))


@pytest.mark.parametrize("missing", ["iterative", "mean"])
def test_alpha_is_that_of_the_answers_given_however_the_gaps_are_filled(analyse, missing):
    table = with_gaps(questionnaire()[["name", "warm1", "warm2", "warm3"]], 0.2)
    covariances = table.cov(numeric_only=True).to_numpy()
    expected = 3 / 2 * (1 - np.trace(covariances) / covariances.sum())
    assert_allclose(alphas(analyse(table, k=1, missing=missing).components), [expected])


def test_unrotated_components_have_no_alpha(analyse):
    assert np.isnan(alphas(analyse(questionnaire(), k=3).components)).all()


def test_kmo_and_bartletts_test_do_not_depend_on_the_filling(analyse):
    table = with_gaps(measurements(200), 0.15)
    a, b = (adequacy_of(analyse(table, missing=missing).fit) for missing in ("iterative", "mean"))
    assert_allclose([a.kmo, a.bartlett_chi2], [b.kmo, b.bartlett_chi2])
    assert "samples that have both values" in " ".join(a.sentences)


def test_bartletts_test_takes_the_means_of_replicates_and_needs_enough_of_them(analyse):
    random, animal = np.random.default_rng(0), np.arange(45) // 3
    x = random.normal(size=(15, 16))[animal] + random.normal(0, 0.3, (45, 16))
    table = pd.DataFrame(x).add_prefix("v").assign(animal=[f"rat {one}" for one in animal])
    found = adequacy_of(analyse(table, without_variables="5-16", unit="animal").fit)
    assert found.bartlett_chi2 == pytest.approx(bartletts_statistic(x[:, :4].reshape(15, 3, 4).mean(axis=1)))
    assert "15 units by animal" in found.notes[0]
    too_few = adequacy_of(analyse(table, unit="animal").fit)
    assert too_few.bartlett == "Not tested" and "too few" in too_few.sentences[-1]


def test_bartletts_test_loses_the_degrees_of_freedom_of_an_adjustment(analyse):
    table = measurements()
    within = numbers_of(table) - table.drop(columns="name").groupby("site").transform("mean").to_numpy()
    found = adequacy_of(analyse(table, adjust="site").fit)
    assert found.bartlett_chi2 == pytest.approx(bartletts_statistic(within, absorbed=2))


def test_an_adjustment_leaves_no_batch_effect_in_the_measured_cells(analyse):
    table = with_gaps(measurements(90), 0.2)
    numbers = table.select_dtypes("number")
    within = numbers - numbers.groupby(table.site).transform("mean")
    fit = analyse(table, adjust="site", missing="mean").fit
    found = pd.DataFrame(values_to_relate(fit)).mask(fit.prepared.estimated)
    assert_allclose(found.corr(), within.corr())


def test_a_series_gets_no_p_value_until_it_is_differenced(analyse):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 4)).cumsum(axis=0)).add_prefix("v")
    table.insert(0, "date", pd.date_range("2021-03-01", periods=100))
    found = adequacy_of(analyse(table).fit)
    assert found.bartlett_p is None and "p" not in found.bartlett and "series" in found.notes[0]
    assert adequacy_of(analyse(table, transform="differences").fit).bartlett_p > 0.01


def test_a_weak_item_is_not_saved_by_the_filling_of_its_gaps(analyse):
    random, table = np.random.default_rng(0), questionnaire(3000)
    weak = (3 + 0.27 * (table.calm1 - 3) + random.normal(0, 1, 3000)).round().clip(1, 5)
    settings = {"k": 3, "rotation": "varimax"}
    assert "weak loads on no" in item_checks(analyse(table.assign(weak=weak), **settings))[0].text
    analysis = analyse(table.assign(weak=weak.mask(random.random(3000) < 0.45)), **settings)
    assert np.abs(analysis.components.loadings([0, 1, 2])[-1]).max() > 0.4
    assert "weak loads on no" in item_checks(analysis)[0].text


@pytest.mark.parametrize("n", [60, 900])
def test_the_heat_map_shows_an_estimate_only_where_nothing_was_measured(analyse, n):
    table = with_gaps(measurements(n), 0.15)
    analysis = analyse(table, scale=False, center=False)
    found = heat_map(analysis.fit, 2)
    expected = pd.DataFrame(numbers_of(table)[:, found.columns]).groupby(found.bin_of).mean().to_numpy().T
    assert_allclose(np.where(found.is_estimate, np.nan, found.values), expected)
    assert np.isfinite(found.values).all()
