"""Rows that the owner has left out say nothing of how a file is written."""

from tests.pca_dashboard.reading.sample_files import xlsx

ROWS = [["id", "a", "b"], ["S1", "1,250", "2,125"], ["S2", "3,500", "1,750"], ["S3", "2,250", "4,375"]]
FOOTER = [["gain", "0.5", "1.25"], ["offset", "2.5", "0.75"]]
VALUES = [[1.25, 2.125], [3.5, 1.75], [2.25, 4.375]]


def test_rows_below_the_last_do_not_decide_the_decimal_mark(read):
    text = "".join(";".join(row) + "\n" for row in ROWS + FOOTER)
    assert read(text, last_row=4)[0].values.tolist() == VALUES


def test_dropped_rows_of_a_sheet_do_not_decide_the_decimal_mark(read):
    sheet = xlsx({"A": [*ROWS, ["gain", "0,5", "1,25"]]}, corner=(2, 0))
    assert read(sheet)[1].used.decimal == ","
    assert read(sheet, drop_rows=[7])[1].used.decimal == "."


def test_an_open_quotation_below_the_last_row_is_not_refused(read, refusal):
    text = 'a,b\n1,2\n3,5\n4,1\n"Printed on Monday\n'
    assert "Row 5 opens a quotation" in refusal(text)
    assert read(text, last_row=4)[0].values.tolist() == [[1, 2], [3, 5], [4, 1]]
