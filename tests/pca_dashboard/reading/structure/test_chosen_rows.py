"""The first row, the last row and the dropped rows that an owner sets."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading import read_table
from pca_dashboard.table import Choices, Reading
from tests.pca_dashboard.reading.sample_files import xlsx
from tests.pca_dashboard.reading.structure.clean_table import BODY, CLEAN, HEAD, VALUES


def test_the_table_runs_from_the_first_row_to_the_last_without_the_dropped(read):
    table, report = read("A title\n\n" + CLEAN, first_row=5, last_row=7, drop_rows=[6])
    assert list(table.samples) == ["S2", "S4"] and table.variables == ["width", "mass", "rain"]
    assert table.values.tolist() == [VALUES[1], VALUES[3]]
    assert set(table.notes) == {
        "1 line above the table was skipped.",
        "The table starts at row 5, so 1 row before it was left out.",
        "1 row of the file was dropped.",
        "1 line below the table was skipped.",
    }
    assert "Dropped: row 6." in report.notes


def test_rows_have_the_numbers_of_a_sheet_that_starts_lower_down(read):
    rows = [HEAD.strip().split(","), *([f"S{at}", *values] for at, values in enumerate(VALUES, 1))]
    table, _ = read(xlsx({"A": rows}, corner=(4, 1)), first_row=7, last_row=9)
    assert table.values.tolist() == VALUES[1:4]


def test_the_readers_own_ends_are_not_reported_as_chosen(read):
    _, report = read(CLEAN + "\nSource: field book\n")
    assert (report.used.first_row, report.used.last_row, report.used.drop_rows) == (None, None, ())


@pytest.mark.parametrize(
    ("text", "choice", "names"),
    [
        (CLEAN + "\nExtra,5\n", {"last_row": 8}, ["S1", "S2", "S3", "S4", "S5", "Extra"]),
        (CLEAN + "\nT1,lost,wet,torn\nT2,1,2,3\n", {"last_row": 9, "first_row": 6}, ["S5", "T1", "T2"]),
        (HEAD + "#A,,,\n" + BODY, {"first_row": 2}, ["#A", "S1", "S2", "S3", "S4", "S5"]),
        (CLEAN.replace("S2", "#B,,,\nS2"), {"first_row": 2, "last_row": 4}, ["S1", "#B", "S2"]),
        (CLEAN.replace("S2", "# day two\nS2"), {"last_row": 4}, ["S1", "S2"]),
    ],
)
def test_a_choice_overrules_the_guesses_of_footer_second_table_and_comments(read, text, choice, names):
    assert list(read(text, **choice)[0].samples) == names


@pytest.mark.parametrize("choice", [{"drop_rows": [7]}, {"last_row": 6}])
def test_a_row_that_is_left_out_is_not_refused_for_its_length(read, refusal, choice):
    text = CLEAN + "S6,1,2,3,4,5\n"
    assert "Row 7" in refusal(text)
    assert read(text, **choice)[0].values.tolist() == VALUES


def test_rows_outside_decide_neither_a_columns_type_nor_whether_it_is_empty(read):
    text = HEAD.strip() + ",extra\n" + BODY + "".join(f"T{at},low,high,none,{at}\n" for at in range(20))
    table, _ = read(text, last_row=6)
    assert table.variables == ["width", "mass", "rain"] and table.values.tolist() == VALUES


def test_a_first_row_in_a_later_table_gets_that_tables_header(read):
    table, _ = read("well,a,b,c\n" + "W,1,2,3\n" * 9 + "\n" + CLEAN, first_row=13)
    assert table.variables == ["width", "mass", "rain"] and table.values.tolist() == VALUES


def test_a_first_row_that_passed_for_the_header_is_a_sample(read):
    table, _ = read("S0,2001,2002,2003\n" + BODY, first_row=1)
    assert not table.has_header and table.values.tolist() == [[2001, 2002, 2003], *VALUES]


def test_a_header_may_lie_thousands_of_lines_down(read):
    table, _ = read("1,2\n" * 3000 + CLEAN, skip=3000, header=1)
    assert table.values.tolist() == VALUES


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"first_row": 5, "last_row": 3}, "The last row (3) comes before the first row (5)"),
        ({"first_row": 7}, "Row 7 cannot be the first row, since the file ends at row 6"),
        ({"last_row": 70}, "Row 70 cannot be the last row, since the file ends at row 6"),
        ({"drop_rows": [2, 9]}, "Row 9 cannot be dropped"),
        ({"first_row": 1, "header": 1}, "among the lines to skip or the header rows"),
        ({"first_row": 2, "skip": 3}, "among the lines to skip or the header rows"),
        ({"last_row": 1}, "No rows of data are left"),
        ({"drop_rows": [2, 3, 4, 5, 6]}, "No rows of data are left"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(refusal, choice, words):
    assert words in refusal(CLEAN, **choice)


ROW = st.integers(1, 14)


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.none() | ROW, st.none() | ROW, st.lists(ROW, max_size=3))
def test_any_choice_gives_exactly_its_rows_or_a_refusal(read, first, last, dropped):
    text = HEAD + "".join(f"R{row},{row / 4},{row * row % 7},{row**3 % 11}.5\n" for row in range(2, 13))
    wanted = [row for row in range(first or 2, (last or 12) + 1) if row not in dropped]
    try:
        table, _ = read(text, first_row=first, last_row=last, drop_rows=dropped, min_samples=1)
    except Unreadable:
        assert max(first or 0, last or 0, *dropped) > 12 or wanted in ([], [1])
    else:
        assert 1 in (first, *dropped) or list(table.samples) == [f"R{row}" for row in wanted]


def excerpt(path, **choice):
    choices = Choices()
    with suppress(Unreadable):
        read_table(path, Reading(**choice), choices=choices)
    return choices.excerpt


def test_the_excerpt_of_a_long_file_has_its_start_its_end_and_the_end_of_its_table(save):
    found = excerpt(save(HEAD + BODY * 200), last_row=500)
    assert (found.start, found.end, found.header, found.span) == (1, 1001, [1], (2, 500))
    assert {1, 30, 499, 500, 501, 1001} <= found.cells.keys() and len(found.cells) < 100
    assert 500 in found.samples and 501 not in found.samples
    assert found.cells[1001] == ["S5", "0.5", "25", "2"]


def test_the_excerpt_of_a_refused_file_has_the_row_that_is_cited(save):
    found = excerpt(save(HEAD + BODY * 100 + "S6,1,2,3,4\n" + BODY * 100))
    assert found.cited == 502 and found.cells[502] == ["S6", "1", "2", "3", "4"]
