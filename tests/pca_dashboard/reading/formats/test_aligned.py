"""Which lines count as rows of a table whose columns are lined up with blanks."""

import pytest

from pca_dashboard.reading.formats.aligned import split_aligned

TABLE = "site x y z\nRome 1.5 4 2\nNew York 2.5 9 1\nBern 7 3 5\nOslo 4 4 8\n"


def test_a_name_of_four_words_is_one_cell():
    assert split_aligned(TABLE + "Isle of Man Airport 3 1 6\n", " ")[-1] == [
        "Isle of Man Airport",
        "3",
        "1",
        "6",
    ]


@pytest.mark.parametrize("line", ["From 2 of the 5 plots in 2024", "Survey of plots in 2024"])
def test_a_sentence_with_numbers_is_no_row(line):
    assert ["New York", "2.5", "9", "1"] in split_aligned(f"{line}\n{TABLE}", " ")


def test_two_rows_that_differ_by_a_word_are_no_triangle():
    assert split_aligned("site x y\nRome 1.5 4\nNew York 2.5 9\n", " ")[-1] == ["New York", "2.5", "9"]
