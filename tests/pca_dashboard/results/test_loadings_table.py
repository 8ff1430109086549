import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.results.loadings_table import loadings_table
from tests.tables import SURVEY, lapack_pca, measurements, numbers_of


def printed(table):
    return [[cell.text for cell in cells] for cells in (*table.body(), *table.footer)]


def test_the_survey_is_sorted_by_component_with_small_loadings_blank(analyse):
    """From numpy's eigh of the correlation matrix."""
    table = loadings_table(analyse(SURVEY))
    assert printed(table) == [
        ["Aesthetics", "0.93", "", "0.88"],
        ["Brand", "0.91", "", "0.85"],
        ["Price", "−0.82", "", "0.66"],
        ["Software", "", "0.96", "0.99"],
        ["Eigenvalue", "2.43", "0.96", ""],
        ["Share of variance", "60.8%", "24.0%", ""],
        ["Cumulative share", "60.8%", "84.8%", ""],
    ]
    assert printed(loadings_table(analyse(SURVEY, cut=0.25)))[3] == ["Software", "−0.28", "0.96", "0.99"]


def test_without_scaling_the_entries_are_loadings_and_the_cut_is_on_their_correlations(analyse):
    data = measurements().assign(m2=lambda table: table.m2 * 30)
    table, scores = loadings_table(analyse(data, scale=False)), lapack_pca(numbers_of(data), scale=False)[2]
    r = np.array([[data[name].corr(pd.Series(column)) for column in scores.T] for name in table.words[0]])
    assert_allclose(table.loadings, r * data[table.words[0]].std().to_numpy()[:, None])
    assert [[not text for text in row[1:3]] for row in printed(table)[:5]] == (np.abs(r) < 0.3).tolist()
    assert "not correlations" in table.note and "0.30 times their variable's standard deviation" in table.note


def test_a_rotation_moves_the_loadings_and_keeps_the_communalities(analyse):
    table = loadings_table(analyse(SURVEY, rotation="varimax"))
    assert table.header[1:3] == ["RC1", "RC2"] and printed(table)[-2][2] == "84.8%"
    assert_allclose(table.loadings.max(axis=0), [0.938, 0.993], atol=1e-3)  # R's varimax
    assert_allclose(np.sum(table.loadings**2, axis=1), table.communalities)


def test_a_table_that_is_cut_short_says_so(analyse):
    table = loadings_table(analyse(measurements(40, 30), k=5), 10, 3)
    assert table.loadings.shape == (10, 3)
    assert "10 strongest of 30" in table.note and "first 3 of 5" in table.note


def test_alpha_and_reversed_items_come_with_a_rotation_or_a_single_component(analyse):
    assert "α is given under a rotation" in loadings_table(analyse(SURVEY)).note
    rotated = printed(loadings_table(analyse(SURVEY, rotation="varimax")))
    assert rotated[2][0] == "Price (R)" and rotated[-1] == ["Cronbach's α", "0.86", "–", ""]
    assert printed(loadings_table(analyse(SURVEY, k=1)))[-1][0] == "Cronbach's α"


@pytest.mark.parametrize(
    ("missing", "sentence"),
    [
        ("iterative", "Missing cells (3 of 300) were imputed by iterative PCA."),
        ("mean", "Missing cells (3 of 300) were imputed with their variables' means."),
        ("drop", "of 58 samples. 2 further samples were left out for missing cells (3 in all)."),
    ],
)
def test_the_note_counts_the_missing_cells_and_says_how_they_were_treated(analyse, missing, sentence):
    table = measurements()
    assert "issing" not in loadings_table(analyse(table, missing=missing)).note
    table.loc[4, ["m1", "m2"]] = table.loc[9, "m3"] = np.nan
    assert sentence in loadings_table(analyse(table, missing=missing)).note
