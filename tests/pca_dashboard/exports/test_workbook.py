import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.exports.workbook import write_workbook
from tests.pca_dashboard.exports.awkward import AWKWARD, awkward
from tests.tables import SURVEY, lapack_pca, measurements, numbers_of


@pytest.mark.parametrize("asked", [{"tab": "distances"}, {"distance": "manhattan"}])
def test_the_workbook_has_the_map_once_it_was_asked_for(analyse, tmp_path, asked):
    write_workbook(analyse(measurements(), **asked), tmp_path / "book.xlsx")
    assert "MDS coordinates" in openpyxl.load_workbook(tmp_path / "book.xlsx").sheetnames


def test_a_workbook_reports_rising_progress(analyse, tmp_path):
    done = []
    write_workbook(analyse(measurements()), tmp_path / "book.xlsx", done.append)
    assert done == sorted(done) and done[0] == 0 and 0.5 < done[-1] <= 1


def test_the_workbook_has_the_tables_settings_and_notes_with_text_as_text(analyse, tmp_path):
    table = awkward()
    table.loc[2, "m2"] = np.nan
    write_workbook(analyse(table, missing="mean"), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert {
        "Scores",
        "Axes",
        "Loadings",
        "Eigenvalues",
        "Diagnostics",
        "Rebuilt table",
    } < set(book.sheetnames)
    assert "MDS coordinates" not in book.sheetnames
    names = book["Scores"]["A"][1:]
    assert [cell.value for cell in names] == AWKWARD
    assert {(cell.data_type, cell.hyperlink) for cell in names} == {("s", None)}
    filled = table.fillna({"m2": table["m2"].mean()})
    assert_allclose([cell.value for cell in book["Eigenvalues"]["B"][1:]], lapack_pca(numbers_of(filled))[0])
    assert ("missing", "mean") in book["Settings"].values
    assert any("Filled 1 missing cell" in note for (note,) in book["Notes"].values)


def test_a_sheet_too_wide_for_excel_is_named_and_not_cut(analyse, tmp_path):
    write_workbook(analyse(measurements(3, 16_400)), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx", read_only=True)
    assert "Rebuilt table" not in book.sheetnames
    assert ("“Rebuilt table” is too large for a workbook. Export it as CSV.",) in book["Notes"].values


def test_the_workbook_has_number_formats_widths_and_the_loadings_table(analyse, tmp_path):
    table = SURVEY.replace("Aesthetics", "=How good it looks on a desk")
    write_workbook(analyse(table, names=["1:=Style"]), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert [cell.number_format for cell in book["Eigenvalues"][2][1:]] == ["0.000", "0.0%", "0.0%"]
    assert book["Loadings"].column_dimensions["A"].width > 28 > book["Scores"].column_dimensions["A"].width
    header, first, *_ = book["Loadings table"].rows
    assert [cell.value for cell in header] == ["Variable", "=Style", "PC2", "Communality"]
    assert [cell.value for cell in first][:3] == [
        "=How good it looks on a desk",
        pytest.approx(0.929948),
        None,
    ]
    assert first[1].font.b and first[1].number_format == "0.00"
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type == "f"]
