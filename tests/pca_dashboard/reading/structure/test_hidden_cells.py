"""Rows and columns that a spreadsheet hides."""

import io
import re
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

ROWS = [
    ["name", "a", "wage", "b"],
    ["P", 1.5, 70, 2],
    ["Q", 2.5, 10, 9],
    ["R", 4, 20, 7],
    ["S", 8, 90, 3],
    ["T", 6, 30, 5],
]
VISIBLE = [[1.5, 2], [8, 3], [6, 5]]


def xlsx(rows=(2, 3), columns=(2,), top=0, left=0):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for down, cells in enumerate(ROWS):
        for across, cell in enumerate(cells):
            book.active.cell(top + down + 1, left + across + 1, cell)
    for row in rows:
        book.active.row_dimensions[top + row + 1].hidden = True
    for column in columns:
        book.active.column_dimensions["ABCDEFGHIJKL"[left + column]].hidden = True
    book.create_sheet("other").row_dimensions[top + 2].hidden = True
    book.save(file)
    return file.getvalue()


def xls(rows=(2, 3), columns=(2,), top=0, left=0):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("one")
    for down, cells in enumerate(ROWS):
        for across, cell in enumerate(cells):
            sheet.write(top + down, left + across, cell)
    for row in rows:
        sheet.row(top + row).hidden = True
    for column in columns:
        sheet.col(left + column).hidden = True
    book.save(file)
    return file.getvalue()


def ods(rows=(2, 3), columns=(2,), top=0, left=0):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="one"), io.BytesIO()
    for column in columns:
        sheet.addElement(table.TableColumn(numbercolumnsrepeated=left + column))
        sheet.addElement(table.TableColumn(visibility="collapse"))
    if top:
        sheet.addElement(gap := table.TableRow(numberrowsrepeated=top))
        gap.addElement(table.TableCell())
    for down, cells in enumerate(ROWS):
        sheet.addElement(row := table.TableRow(visibility="filter" if down in rows else "visible"))
        for _ in range(left):
            row.addElement(table.TableCell())
        for cell in cells:
            kind = {"valuetype": "string"} if isinstance(cell, str) else {"valuetype": "float", "value": cell}
            row.addElement(element := table.TableCell(**kind))
            element.addElement(text.P(text=str(cell)))
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


@pytest.mark.parametrize("workbook", [xlsx, xls, ods])
@pytest.mark.parametrize("corner", [{}, {"top": 3, "left": 2}])
def test_hidden_cells_are_read_with_a_question_whose_answer_leaves_them_out(read, workbook, corner):
    content = workbook(**corner)
    everything, report = read(content)
    (question,) = report.questions
    assert everything.values.shape == (5, 3)
    assert "hidden rows (2) and hidden columns (“wage”)" in question.text
    assert any("2 hidden rows" in note for note in everything.notes)

    visible, report = read(content, **question.reading)
    assert (visible.samples.tolist(), visible.values.tolist()) == (["P", "S", "T"], VISIBLE)
    assert not report.questions and "wage" not in str(visible.notes)
    kept, report = read(content, **question.keep)
    assert kept.values.shape == (5, 3) and not report.questions


@pytest.mark.parametrize("workbook", [xlsx, xls, ods])
def test_hidden_cells_outside_the_table_raise_no_question(read, workbook):
    found, report = read(workbook(rows=[9], columns=[7]))
    assert (found.notes[1:], report.questions, report.used.hidden) == ([], [], None)


def test_rows_without_numbers_and_with_no_height_count_as_hidden(read):
    rewritten = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(xlsx())) as source, zipfile.ZipFile(rewritten, "w") as target:
        for name in source.namelist():
            xml = re.sub(rb'<row r="\d+"', b"<row", source.read(name))
            target.writestr(name, xml.replace(b'<row hidden="1"', b'<row ht="0"'))
    assert read(rewritten.getvalue(), hidden="skip")[0].values.tolist() == VISIBLE


def test_hidden_cells_are_left_out_before_a_swap_and_may_have_a_role(read):
    assert read(xlsx(), hidden="skip", transpose=True)[0].values.T.tolist() == VISIBLE
    assert read(xlsx(), hidden="skip", roles={"wage": "group"})[0].values.tolist() == VISIBLE


def test_a_table_that_is_all_hidden_names_the_cause(refusal):
    assert "Nothing of the table is visible" in refusal(xlsx(rows=range(1, 6)), hidden="skip")
