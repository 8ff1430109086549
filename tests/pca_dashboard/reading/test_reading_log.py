import io

import pandas as pd
import pytest

from pca_dashboard.notices import question
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.table import Reading

NAMES = ["{x}", "{0}", "{", "}{count}"]
DOUBT = question("header", "Is it the header?").with_reading("It is", header=1)


@pytest.mark.parametrize("name", NAMES)
def test_a_column_named_with_braces_is_quoted_as_it_is(read, name):
    table, report = read(f"id,{name},b,{name}!\ns1,1.5,2,\ns2,{name},5,\ns3,4.5,3,\ns4,2.5,9,\n")
    expected = f"1 cell without a usable number was read as missing: “{name}” in “{name}” (row 3)."
    assert expected in table.notes and f"Empty: “{name}!”." in report.notes


@pytest.mark.parametrize("name", NAMES)
def test_a_sheet_named_with_braces_is_quoted_as_it_is(read, name):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        answers = pd.DataFrame({"q1": ["yes", "no"] * 2, "q2": ["red", "red", "blue", "blue"]})
        answers.to_excel(book, sheet_name=f"{name}!", index=False)
        numbers = pd.DataFrame({"a": [1.5, 4, 2, 8, 5, 1], "b": [3, 1, 7.5, 2, 2, 9]})
        numbers.to_excel(book, sheet_name=name, index=False)
    _, report = read(content.getvalue())
    (asked,) = report.questions
    assert f"The sheet that was read is “{name}”." in report.notes
    assert asked.text == f"The sheet “{name}” is read, but “{name}!” holds a table too."
    assert (asked.kind, asked.label) == ("other_sheet", f"Read “{name}!”")


def test_either_answer_to_a_question_marks_its_topic_as_answered():
    log = ReadingLog()
    log.ask("header", DOUBT)
    (asked,) = log.questions
    assert (asked.reading, asked.keep) == ({"header": 1, "answered": ["header"]}, {"answered": ["header"]})


@pytest.mark.parametrize("reading", [Reading(answered=("header",)), Reading(header=2)])
def test_what_the_owner_has_settled_is_not_asked(reading):
    log = ReadingLog(reading)
    log.ask("header", DOUBT)
    assert log.questions == []
