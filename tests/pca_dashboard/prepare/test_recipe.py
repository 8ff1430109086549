import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from scipy.stats import zscore

from pca_dashboard.errors import CannotAnalyse
from tests.tables import lapack_pca, measurements, numbers_of, spectra

GAPS = "name,a,b,sparse\nP,1,10,\nQ,2,,5\nR,,,\nS,4,30,\nT,5,20,\n"


def test_a_complete_table_is_not_copied(analyse):
    analysis = analyse(measurements())
    assert analysis.x is analysis.table.values


def test_mostly_empty_variables_and_empty_samples_are_set_aside_by_name(analyse):
    analysis = analyse(GAPS, missing="mean")
    assert analysis.variables == ["a", "b"]
    assert analysis.fit.samples.tolist() == ["P", "Q", "S", "T"]
    assert analysis.x.tolist() == [[1, 10], [2, 20], [4, 30], [5, 20]]
    assert analysis.prepared.filled_rows.tolist() == [False, True, False, False]
    notes = " ".join(analysis.notes)
    assert "empty: sparse." in notes and "no value: R." in notes and "Filled 1 missing cell" in notes


def test_drop_names_the_samples_that_it_costs(analyse):
    analysis = analyse(GAPS, missing="drop")
    assert analysis.fit.samples.tolist() == ["P", "S", "T"]
    assert "Left out 1 of 4 samples for missing cells: Q." in analysis.notes


def test_the_default_fills_better_than_the_mean_and_never_depends_on_k(analyse):
    table = measurements(100, 8)
    truth = table.loc[::7, "m2"].to_numpy().copy()
    table.loc[::7, "m2"] = np.nan
    default = analyse(table)
    error = np.abs(default.x[::7, 1] - truth).mean()
    assert error < 0.3 * np.abs(table["m2"].mean() - truth).mean()
    assert any("iterative PCA of rank" in note for note in default.notes)
    assert (analyse(table, k=5).x == default.x).all()


def test_counts_per_million_use_all_variables_before_the_most_variable_are_kept(analyse):
    counts = np.random.default_rng(0).poisson(np.geomspace(2, 900, 12), (8, 12))
    table = pd.DataFrame(counts, columns=[f"g{j}" for j in range(12)])
    logged = np.log2(counts / counts.sum(axis=1, keepdims=True) * 1e6 + 1)
    kept = np.sort(np.argsort(-logged.var(axis=0))[:4])
    assert_allclose(analyse(table, transform="logcpm", top=4).x, logged[:, kept])


def test_differences_go_in_date_order(analyse):
    text = "date,a,b\n2024-01-03,4,1\n2024-01-01,1,5\n2024-01-04,9,0\n2024-01-02,2,7\n"
    analysis = analyse(text, transform="differences")
    assert analysis.x.tolist() == [[1, 2], [2, -6], [5, -1]]
    assert analysis.fit.samples.tolist() == ["2024-01-02", "2024-01-03", "2024-01-04"]


def test_a_transform_that_cannot_apply_names_its_cell_among_those_left_in(analyse):
    text = "name,a,b,c\nP,-1,2,3\nQ,2,5,4\nR,3,1,-7\nS,5,4,2\n"
    with pytest.raises(CannotAnalyse, match=r"column “c”, sample “R”.*-7"):
        _ = analyse(text, transform="log", without_variables="1", without_rows="2").x


def test_leaving_out_refits_as_if_those_were_never_there(analyse):
    table = measurements()
    analysis = analyse(table, without_rows="1-10,60", without_variables="2")
    eigenvalues, _, scores = lapack_pca(np.delete(numbers_of(table)[10:59], 1, axis=1))
    assert_allclose(analysis.fit.model.eigenvalues, eigenvalues)
    assert_allclose(analysis.components.scores(range(2)), scores, atol=1e-9)


def test_pareto_divides_by_the_root_of_the_standard_deviation(analyse):
    x = numbers_of(measurements())
    expected = lapack_pca(x / np.sqrt(x.std(axis=0, ddof=1)), scale=False)[0]
    assert_allclose(analyse(measurements(), pareto=True).fit.model.eigenvalues, expected)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"without_variables": "1-2"}, "No variable is left"),
        ({"without_rows": "2-4"}, "at least 2 samples"),
        ({"without_rows": "3-4"}, "constant"),
    ],
)
def test_too_little_left_is_said(analyse, settings, cause):
    with pytest.raises(CannotAnalyse, match=cause):
        _ = analyse("a,b\n1.5,2\n1.5,2\n3,1\n7,9\n", **settings).fit.model


def test_transforms_apply_in_the_order_given(analyse):
    x = numbers_of(table := spectra())
    assert_allclose(
        analyse(table, transform="snv,savgol", window=7).x,
        savgol_filter(zscore(x, 1, 1), 7, 2, 1),
        atol=1e-12,
    )
    assert_allclose(
        analyse(table, transform="savgol,snv", window=7).x,
        zscore(savgol_filter(x, 7, 2, 1), 1, 1),
        atol=1e-12,
    )
    prices = measurements()
    returns = np.log(numbers_of(prices)[1:] / numbers_of(prices)[:-1])
    assert_allclose(analyse(prices, transform="log,differences").x, returns, atol=1e-12)


def test_clr_takes_its_zero_from_the_fitted_rows_and_says_so(analyse):
    analysis = analyse("a,b,c\n0,4,16\n8,4,2.5\n3,9,27\n0.1,1,1\n", transform="clr", without_rows="4")
    assert_allclose(analysis.x[0], np.log([1.25, 4, 16]) - np.log(80) / 3)
    assert any("Set 1 zero to 1.25" in note for note in analysis.notes)


def test_log_on_zeros_offers_two_ways_that_keep_the_other_steps(analyse):
    table = measurements()
    table.loc[4, "m2"] = 0
    with pytest.raises(CannotAnalyse) as refusal:
        _ = analyse(table, transform="hellinger,log,differences").x
    chains = [changes["transform"] for changes in refusal.value.offers.values()]
    assert chains == ["hellinger,log1p,differences", "hellinger,zeros_as_missing,log,differences"]
    assert "1 missing cell" in " ".join(analyse(table, transform="zeros_as_missing,log").notes)
    with pytest.raises(CannotAnalyse) as refusal:
        _ = analyse(table, transform="log,zeros_as_missing").x
    assert list(refusal.value.offers) == ["Use Log(1 + x)"]
    table.loc[5, "m2"] = -1
    with pytest.raises(CannotAnalyse) as refusal:
        _ = analyse(table, transform="log").x
    assert not refusal.value.offers
