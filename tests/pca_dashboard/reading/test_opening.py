import pytest

from tests.pca_dashboard.reading.sample_files import CSV, ROWS, xlsx, zipped


@pytest.mark.parametrize("rows", [5, 1000])
def test_a_member_with_an_open_quotation_is_passed_over_unless_chosen(read, refusal, rows):
    archive = zipped({"log.csv": "a,1,2\n" * rows + '"b,3,4\n', "t.csv": CSV})
    assert read(archive)[1].used.sheet == "t.csv"
    assert f"Row {rows + 1:,} opens" in refusal(archive, sheet="log.csv")


def test_another_sheet_on_request(read, refusal):
    book = xlsx({"First": ROWS, "Second": [["p", "q"], [1, 2], [4, 3]]})
    _, report = read(book)
    assert (report.sheets, report.used.sheet, report.used.separator) == (["First", "Second"], "First", None)
    assert read(book, sheet="Second")[0].variables == ["p", "q"]
    assert "“First” and “Second”" in refusal(book, sheet="Third")
