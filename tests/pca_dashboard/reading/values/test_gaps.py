import numpy as np
import pandas as pd
import pytest

from pca_dashboard.reading import Template, read_table
from pca_dashboard.table import Reading

COUNTS = np.random.default_rng(0).poisson([9, 4, 2, 1, 0.7], (24, 5))
TICKS = np.random.default_rng(1).integers(0, 2, (20, 4))
GAPPY = "name,a,b,c\ns1,1.5,,7\ns2,,3.5,NA\ns3,4.5,-99,2\ns4,2.5,1.5,\n"


def written(values, marks):
    cells = pd.DataFrame(values, [f"s{i}" for i in range(len(values))], list("abcde")[: values.shape[1]])
    return cells.astype(object).replace(marks).to_csv()


@pytest.mark.parametrize("mark", ["", "-", "–"])
def test_counts_without_any_zero_stay_missing_and_are_asked_about(read, mark):
    text = written(COUNTS, {0: mark})
    table, report = read(text)
    assert np.array_equal(np.isnan(table.values), COUNTS == 0)
    (asked,) = report.questions
    table, report = read(text, **asked.reading)
    assert np.array_equal(table.values, COUNTS) and not report.questions
    assert table.notes[-1].startswith(f"{(COUNTS == 0).sum()} gaps were read as zero")


def test_gaps_that_are_marked_unknown_or_stand_beside_zeros_or_ratings_raise_no_question(read):
    ratings = np.random.default_rng(2).choice(6, (40, 5), p=[0.25, 0.1, 0.15, 0.2, 0.2, 0.1])
    for text in (written(COUNTS, {0: "NA"}), written(COUNTS, {2: ""}), written(ratings, {0: ""})):
        assert not read(text)[1].questions


@pytest.mark.parametrize("tick", [1, "x", "○", "✓"])
def test_a_table_of_ticks_is_ones_and_zeros(read, tick):
    table, report = read(written(TICKS, {0: "", 1: tick}))
    assert np.array_equal(table.values, TICKS) and not report.questions


def test_ticks_beside_measurements_are_zeros_with_a_question_and_other_gaps_stay(read):
    values = np.column_stack([TICKS, [np.nan, *np.sqrt(np.arange(2, 21) * 7 % 23)]]).round(2)
    text = written(values, {0: ""})
    table, report = read(text)
    np.testing.assert_array_equal(table.values, values)
    (asked,) = report.questions
    assert np.isnan(read(text, **asked.reading)[0].values[:, :4]).sum() == (TICKS == 0).sum()


def test_gaps_are_zeros_in_chosen_columns_alone(read):
    table, _ = read(GAPPY, zero_columns=["c"], missing_codes=["-99"])
    np.testing.assert_array_equal(
        table.values.T, [[1.5, np.nan, 4.5, 2.5], [np.nan, 3.5, np.nan, 1.5], [7, 0, 2, 0]]
    )


def test_a_missing_code_does_not_become_zero(read):
    table, _ = read(GAPPY, gaps="zero", missing_codes=["-99"])
    np.testing.assert_array_equal(table.values[:, 1], [0, 3.5, np.nan, 1.5])


def test_the_note_on_zeros_names_no_ignored_column(read):
    table, _ = read(GAPPY, zero_columns=["a", "c"], roles={"c": "ignored"})
    assert "1 gap was read as zero, in “a”." in table.notes


def test_one_new_row_of_ticks_is_read_like_the_first_file(read, save):
    template = Template.of(Reading(), *read(written(TICKS, {0: "", 1: "x"})))
    path = save(",a,b,c,d\nnew,,x,,x\n")
    table, _ = read_table(path, template.readings({})[0], template=template, min_samples=1)
    assert table.values.tolist() == [[0, 1, 0, 1]]
