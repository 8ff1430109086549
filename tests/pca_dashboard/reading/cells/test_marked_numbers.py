"""Numbers with something around them: a limit, a flag, a size, or the colons of a time."""

import datetime
import io

import numpy as np
import pytest
import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

X = [1.5, 0.2, 3.1, 2.2, 9.4, 4.4]


def beside_x(cells, name="y", separator="\t"):
    rows = [("site", "x", name), *zip("ABCDEF", X, cells, strict=False)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("cells", "values", "noted"),
    [
        (["<0.05", "0.4", "< 0.2", ">200", "≤1e-2"], [0.025, 0.4, 0.1, 200, 0.005], "4 values"),
        (["<LOD", "0.4", "BDL", "0.3", "<0.01"], [0.15, 0.4, 0.15, 0.3, 0.005], "3 values"),
        (["0.5未満", "4", "<NWG", "<2 mg/L", "3"], [0.25, 4, 1.5, 1, 3], "half the limit"),
        (["<-40", "-12", "3", "<0,5"], [-40, -12, 3, 0.25], "2 values"),
        (["31.5 b", "30.0*", "39.8 (r)", "12", "7 ep", "2.5†"], [31.5, 30, 39.8, 12, 7, 2.5], "Flags"),
        (["<0.05 U", "ND (<0.1)", "0.4"], [0.025, 0.05, 0.4], "2 values"),
        (["5.8 p)", "r 15.8", "88.3 [note 2]", "31c", "4.5"], [5.8, 15.8, 88.3, 31, 4.5], "Flags"),
        (["753.41M", "416.29M", "98.5M"], [753.41e6, 416.29e6, 98.5e6], "Sizes"),
        (["12.3a", "10.1b", "9.5ab", "8.0 ± 0.3"], [12.3, 10.1, 9.5, 8], "Flags"),
        (["1234 p", "567 p", "890 e"], [1234, 567, 890], "Flags"),
        (["31.5 b", "30.2 m", "12.5", "7"], [31.5, 30.2, 12.5, 7], "Flags"),
        (["31.5 B", "30.2", "12.5", "7"], [31.5, 30.2, 12.5, 7], "Flags"),
        (["295.5 K", "300.1 K", "280 K"], [295.5, 300.1, 280], "dropped"),
        (["1.2m", "3.5m", "2.0m"], [1.2, 3.5, 2], "Units"),
        (["820K", "1.04M", "1.2B", "950", "2T"], [820e3, 1.04e6, 1.2e9, 950, 2e12], "Sizes"),
        (["$1.2B", "$350M", "-$2.5M"], [1.2e9, 350e6, -2.5e6], "Sizes"),
        (["820 K", "1.25 M", "3 M"], [820e3, 1.25e6, 3e6], "Sizes"),
        (["820k", "1.2m", "3bn"], [820e3, 1.2e6, 3e9], "Sizes"),
        (["1.5 Mio.", "820 Tsd.", "2 Mrd. €"], [1.5e6, 820e3, 2e9], "Sizes"),
        (["3억원", "5000만원", "1.2조원"], [3e8, 5e7, 1.2e12], "Sizes"),
        (["1:05:30", "59:30", "0:00:07.5"], [3930, 3570, 7.5], "seconds"),
        (["4:31.25", "4:29.5", "5:00.0"], [271.25, 269.5, 300], "seconds"),
    ],
)
def test_a_marked_number_has_its_value_and_a_note(read, cells, values, noted):
    table, report = read(beside_x(cells))
    assert table.values.tolist() == [list(pair) for pair in zip(X, values, strict=False)]
    assert noted in " ".join(table.notes) and not report.questions


def test_marks_go_with_decimal_commas_too(read):
    table, _ = read("Ort;a;b;c\nA;<0,05;1,5M;2,5 p\nB;0,4;820,5K;1,25\nC;0,1;2,1M;7,5*\n")
    assert table.values.tolist() == [[0.025, 1.5e6, 2.5], [0.4, 820500, 1.25], [0.1, 2.1e6, 7.5]]


def test_below_a_limit_goes_by_variable_when_samples_are_in_columns(read):
    table, _ = read("metal,A,B,C\nCu,<LOD,8,4\nZn,100,<LOD,60\nPb,1,2,5\n", transpose=True)
    assert table.values.T.tolist() == [[2, 8, 4], [100, 30, 60], [1, 2, 5]]


def test_a_first_sample_that_is_flagged_throughout_is_no_header(read):
    table, _ = read("geo,a,b,c\nAustria,1.5 e,2.5 e,3.5 e\nItaly,2,1,5\nSpain,7,3,1\nMalta,4,4,2\n")
    assert table.values[0].tolist() == [1.5, 2.5, 3.5]


@pytest.mark.parametrize("names", ["1M,3M,6M", "1 d,3 d,7 d", "08:00,09:00,10:00"])
def test_tenors_days_and_hours_can_be_a_header(read, names):
    table, _ = read(f"{names}\n5.2%,5.1%,4.9%\n5.3%,5.0%,4.7%\n5.1%,5.2%,4.8%\n")
    assert table.variables == names.split(",") and len(table.values) == 3


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("class", ["1B", "2B", "1B", "3B"]),
        ("stage", ["1", "2", "2b", "3", "3a"]),
        ("plot", ["P 101", "P 102", "P 204"]),
        ("seat", ["1 a", "1 b", "2 a", "12 c"]),
        ("tenor", ["1M", "3M", "6M", "1Y"]),
        ("wait", ["1.5 d", "2.5 h", "3.5 h"]),
        ("sampled", ["9:30", "14:05", "11:15"]),
        ("Start time", ["09:30:00", "14:05:10", "11:15:00"]),
    ],
)
def test_codes_and_times_of_day_are_no_variables(read, name, cells):
    assert read(beside_x(cells, name))[0].variables == ["x"]


def test_a_loggers_clock_is_no_variable(read):
    rows = [f"2025-03-0{day},{9 + day % 3}:15:00,{x},{day * day}" for day, x in enumerate(X, 1)]
    assert read("\n".join(["Date,Time,x,y", *rows]))[0].variables == ["x", "y"]


def test_a_workbooks_times_and_durations_are_seconds(read):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, clock, long = (
            book.add_worksheet(),
            *(book.add_format({"num_format": one}) for one in ("mm:ss.0", "[h]:mm")),
        )
        sheet.write_row(0, 0, ["runner", "lap", "race"])
        for row, (seconds, hours) in enumerate([(61.5, 25.5), (75, 3), (59, 49)], 1):
            sheet.write(row, 0, f"R{row}")
            sheet.write_datetime(row, 1, datetime.timedelta(seconds=seconds), clock)
            sheet.write_datetime(row, 2, datetime.timedelta(hours=hours), long)
    assert np.allclose(read(file.getvalue())[0].values, [[61.5, 91800], [75, 10800], [59, 176400]])


def test_an_ods_duration_may_be_longer_than_a_day(read):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Races")
    for at, time in enumerate(["PT26H10M05S", "PT01H00M00S", "PT00H02M03.5S"]):
        sheet.addElement(row := TableRow())
        row.addElement(TableCell(valuetype="float", value=X[at]))
        row.addElement(TableCell(valuetype="time", timevalue=time))
    book.spreadsheet.addElement(sheet)
    book.write(file := io.BytesIO())
    assert read(file.getvalue())[0].values[:, 1].tolist() == [94205, 3600, 123.5]


def test_a_mark_that_may_group_thousands_is_a_question_whose_answer_settles_it(read):
    text = "a;b\n1.395;1\n477;2\n"
    (question,) = read(text)[1].questions
    assert "1395" in question.text
    table, report = read(text, **question.reading)
    assert table.values[:, 0].tolist() == [1395, 477] and not report.questions
    assert not read(text, **question.keep)[1].questions and not read(text.replace(";", "\t"))[1].questions


def test_a_point_before_a_needless_zero_groups_thousands_among_semicolons(read):
    assert read("a;b\n1.390;1\n477;2\n")[0].values[:, 0].tolist() == [1390, 477]
