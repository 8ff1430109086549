"""Formulas that have no saved result."""

import numpy as np
import pytest

from pca_dashboard.reading.formats.formulas import describe_uncomputed, warn_of_uncomputed
from pca_dashboard.reading.reading_log import ReadingLog
from tests.workbooks import WRITERS, edited, ods, xlsx, xlsx_with_zeros

PARTLY = [["name", "x", "y", "twice"], ["A", 1.5, 3, "=B2*2"], ["B", 2, 1, "=B3*2"], ["C", 4, 8, "=B4*2"]]
WHOLLY = [["name", "x", "y"], ["A", "=1+1", "=1+2"], ["B", "=2+2", "=2+3"], ["C", "=3+3", "=3+1"]]


@pytest.mark.parametrize("write", WRITERS)
def test_they_are_named_as_the_cause_of_a_refusal(refusal, write):
    assert "“Data” has 6 formulas without a saved result, the first in AB4" in refusal(write(WHOLLY, 2, 26))


@pytest.mark.parametrize("write", WRITERS)
def test_among_values_they_are_left_empty_with_an_open_warning(read, write):
    table, report = read(write(PARTLY))
    assert table.variables == ["x", "y"]
    assert "3 formulas without a saved result, the first in D2" in report.questions[0].text
    assert not read(write(PARTLY), **report.questions[0].keep)[1].questions


def test_they_are_named_where_they_made_the_reader_pass_over_a_sheet(read):
    _, report = read(xlsx(WHOLLY, Other=[row[:3] for row in PARTLY]))
    assert report.used.sheet == "Other" and "“Data” has 6 formulas" in report.questions[0].text


def test_they_are_named_in_a_sample_sheet(read, refusal):
    table = "name,x,y\nA,1,2\nB,3,1\nC,2,7\n"
    assert "3 formulas without" in read(table, groups=xlsx(PARTLY))[1].questions[0].text
    assert "3 formulas without" in refusal(table, groups=xlsx([[row[0], row[3]] for row in PARTLY]))


def test_a_result_of_zero_or_of_empty_text_is_a_result(read):
    among_others = xlsx_with_zeros(PARTLY, results={"=B2*2": 3})
    calculated = edited(xlsx_with_zeros(PARTLY), b' fullCalcOnLoad="1"', b"")
    assert read(among_others)[0].values[:, 2].tolist() == [3, 0, 0]
    assert read(calculated)[0].values[:, 2].tolist() == [0, 0, 0]
    # As LibreOffice saves =IF(…, ""). openpyxl writes no result as <v/> or, if lxml is installed, as <v></v>.
    empty_text = [
        edited(xlsx(PARTLY), rb"><f>(.*?)</f><v(?: ?/|></v)>", rb' t="str"><f>\1</f><v></v>'),
        edited(ods(PARTLY), rb'(table:formula="[^>]*)/>', rb"\1><text:p/></table:table-cell>"),
    ]
    for content in (among_others, calculated, *empty_text):
        assert not read(content)[1].questions


def test_a_column_of_placeholders_is_found_beside_one_with_results(read):
    rows = [[*row, more] for row, more in zip(PARTLY, ["sum", "=1+1", "=1+2", "=1+4"], strict=True)]
    table, _ = read(xlsx_with_zeros(rows, results={"=1+1": 2, "=1+2": 3, "=1+4": 5}))
    assert table.variables == ["x", "y", "sum"]


def test_the_warnings_of_several_sheets_are_one_question():
    log = ReadingLog()
    warnings = [
        describe_uncomputed("{x}", np.array([[1, 3]])),
        describe_uncomputed("B", np.array([[0, 0]] * 2)),
    ]
    warn_of_uncomputed(warnings, "formulas", log)
    (question,) = log.questions
    assert question.text.startswith("Sheet “{x}” has 1 formula without a saved result, the first in D2,")
    assert "again. Sheet “B” has 2 formulas without" in question.text and log.private == warnings
