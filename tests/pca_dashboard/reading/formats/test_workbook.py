import datetime

import numpy as np

from tests.pca_dashboard.reading.sample_files import ROWS, xlsx


def test_a_workbooks_dates_errors_merged_names_and_numbers_as_text(read):
    rows = [["day", "site", "x", "y"]]
    rows += [
        [datetime.date(2024, 2, day), "", x, y]
        for day, x, y in [(1, 1.234, "1,5"), (2, 2.125, "2,25"), (3, 3, "7"), (4, 0, "1")]
    ]

    def edit(book, sheet):
        sheet.merge_range("C3:C4", "north")
        sheet.merge_range("C5:C6", "south")
        sheet.write_formula("D6", "=1/0", None, "#DIV/0!")

    table, _ = read(xlsx({"Data": rows}, edit, corner=(1, 1)))
    assert np.array_equal(table.values, [[1.234, 1.5], [2.125, 2.25], [3, 7], [np.nan, 1]], equal_nan=True)
    assert table.groups["site"].tolist() == ["north", "north", "south", "south"]
    assert table.dates[2] == np.datetime64("2024-02-03") and "#DIV/0!" in table.notes[0]


def test_a_note_gives_the_row_number_that_the_spreadsheet_shows(read):
    table, _ = read(xlsx({"Data": [*ROWS, ["d", "oops", 1]]}, corner=(3, 2)))
    assert "row 8" in table.notes[0]
