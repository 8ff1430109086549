import numpy as np
import pytest

from tests.pca_dashboard.reading.answers.questionnaires import ratings, survey


@pytest.mark.parametrize(
    ("name", "cells", "asks"),
    [
        ("owns", "1|1,3|2|2,4|3|1,2", True),
        ("Geräte (Mehrfachauswahl)", "1|1,3|2|2,4|3|1,2", False),
        ("owns", "1|1,3|2|2,4,5|3|4", False),
        ("owns", "1|1/3|2|2/4|3|4|5|1|2", False),
        ("owns", "1|1 3|2|2 4|3|4|5|1|2", False),
    ],
)
def test_ticked_boxes_are_no_numbers(read, name, cells, asks):
    cells = cells.split("|")
    text = survey(ratings(5, 2, len(cells)), [[cell] for cell in cells]).replace("q3", name)
    table, report = read(text)
    assert table.variables == ["q1", "q2"] and bool(report.questions) == asks
    assert not asks or read(text, **report.questions[0].reading)[0].values[1, 2] == 1.3


@pytest.mark.parametrize(
    ("cells", "other"),
    [
        ("1|1,5|2|2,5|3|3,5", "1|2|2|4|1|3"),
        ("1|1,3|2|2,7|3|1,7", "1|2|2|4|1|3"),
        ("1|1,4|2|2,6|3|1,7", "0,5|2,25|2|4|1|3,1"),
    ],
)
def test_halves_and_german_grades_are_numbers(read, cells, other):
    table, report = read(survey(np.array([cells.split("|"), other.split("|")]).T))
    assert table.variables == ["q1", "q2"] and not report.questions


def test_columns_of_ticked_boxes_share_one_question(read):
    cells = [[cell, cell] for cell in ("1", "1,3", "2", "2,4", "3", "1,2")]
    text = survey(ratings(5, 2, 6), cells)
    (question,) = read(text)[1].questions
    assert question.keep == {"answered": ["boxes in q3", "boxes in q4"]}
    assert read(text, **question.reading)[0].values[1, 2:].tolist() == [1.3, 1.3]
