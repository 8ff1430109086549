import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_dashboard.source.column_summary import SAMPLED_ROWS, summarise_numbers, summarise_text
from pca_dashboard.table import Reading


def of_numbers(values):
    return summarise_numbers(np.array(values, float)[:, np.newaxis], [0])[0]


def of_text(cells, **options):
    return summarise_text(pd.Series(cells, dtype="str"), Reading(**options))


def test_a_histogram_has_equal_bins_between_the_extremes():
    values = np.random.default_rng(0).normal(size=(500, 3))
    values[:7, 2] = np.nan
    (summary,) = summarise_numbers(values, [2])
    assert summary.bins == np.histogram(values[7:, 2], 16)[0].tolist()
    assert (summary.missing, summary.low, summary.high) == (7, values[7:, 2].min(), values[7:, 2].max())
    assert summary.levels == {}


def test_each_rating_has_its_own_bar_and_is_a_level():
    summary = of_numbers([5, 1, 2, 2, np.nan, 5, 5])
    assert summary.bins == [1, 2, 0, 0, 3]
    assert list(summary.levels.items()) == [("1", 1), ("2", 2), ("5", 3)]


def test_a_column_without_values_has_no_bars():
    for summary in of_numbers([np.nan, np.nan]), of_text(["", "NA"]):
        assert (summary.missing, summary.bins, summary.has_values) == (2, [], False)


def test_the_counts_and_extremes_of_a_tall_column_take_every_row():
    values = np.arange(10 * SAMPLED_ROWS) % 3.0
    values[[11, 12]], values[13] = np.nan, -200
    summary = of_numbers(values)
    assert (summary.missing, summary.low, summary.high) == (2, -200, 2)
    assert summary.levels == {"-200": 1, "0": 66_666, "1": 66_666, "2": 66_665}
    cells = np.where(np.arange(len(values)) == 13, "rare", "usual")
    assert of_text(cells).levels == {"rare": 1, "usual": len(values) - 1}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.floats(allow_infinity=False), min_size=1, max_size=30))
def test_every_cell_is_missing_or_in_one_bar(values):
    summary = of_numbers(values)
    assert summary.missing + sum(summary.bins) == len(values)


def test_levels_are_in_natural_order_and_marks_are_missing():
    summary = of_text(["day 10", "day 2", "NA", "", "day 2", "none"], missing_codes=("none",))
    assert list(summary.levels.items()) == [("day 2", 2), ("day 10", 1)]
    assert (summary.missing, summary.has_numbers, summary.separator) == (3, False, " ")


def test_numbers_in_a_column_of_text_are_read_with_the_files_decimal_mark():
    summary = of_text(["1,5", "2,25", "1.000,5"], decimal=",")
    assert (summary.low, summary.high, summary.separator) == (1.5, 1000.5, "")


@pytest.mark.parametrize(("n_names", "n_listed"), [(200, 200), (201, 0)])
def test_very_many_levels_are_not_listed(n_names, n_listed):
    assert len(of_text([f"plot{number}" for number in range(n_names)]).levels) == n_listed
