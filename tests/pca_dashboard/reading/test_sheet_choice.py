"""Which sheet is read, where the first one holds words."""

import numpy as np
import pytest

from tests.workbooks import xlsx

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ITEMS = ["q1", "q2", "q3", "q4"]
NAMES = [f"R{at}" for at in range(30)]


def words(levels):
    answers = np.random.default_rng(0).choice(levels, (len(NAMES), len(ITEMS))).tolist()
    return [["name", *ITEMS], *([name, *row] for name, row in zip(NAMES, answers, strict=True))]


def numbers(names, columns):
    values = np.random.default_rng(1).integers(1, 30, (len(names), len(columns))).tolist()
    return [["name", *columns], *([name, *row] for name, row in zip(names, values, strict=True))]


@pytest.mark.parametrize("levels", [AGREEMENT, ["red", "green", "blue"]])
def test_answers_are_read_rather_than_their_summary_which_is_offered(read, levels):
    for summary in (numbers(levels, ITEMS), numbers(ITEMS, levels), numbers(ITEMS, ["n"])):
        content = xlsx(words(levels), Summary=summary)
        table, report = read(content)
        assert report.used.sheet == "Data" and table.samples.tolist() == NAMES
        assert report.questions[0].reading["sheet"] == "Summary"


def test_answers_are_read_rather_than_a_cover_with_a_number(read):
    _, report = read(xlsx([["Survey of", 2024], ["by us"]], Answers=words(AGREEMENT)))
    assert report.used.sheet == "Answers" and not report.questions


def test_a_sheet_that_describes_the_samples_or_the_variables_is_passed_over(read):
    for measured in (numbers(NAMES, ["x", "y"]), numbers(["a", "b", "c"], NAMES)):
        _, report = read(xlsx(words(["yes", "no"]), Values=measured))
        assert report.used.sheet == "Values" and not report.questions


def test_a_larger_table_of_numbers_is_read_and_the_words_are_offered(read):
    _, report = read(xlsx(words(AGREEMENT), Values=numbers([f"S{at}" for at in range(50)], list("abcd"))))
    assert report.used.sheet == "Values" and report.questions[0].reading["sheet"] == "Data"
