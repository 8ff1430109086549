"""Workbooks of each format, from rows of text, numbers, percentages and formulas."""

import io
import re
import zipfile
from dataclasses import dataclass
from itertools import groupby

import openpyxl
import xlsxwriter
import xlwt
from odf import opendocument, table, text


@dataclass(frozen=True)
class Formatted:
    value: float
    code: str = "0%"


def is_formula(cell):
    return isinstance(cell, str) and cell.startswith("=")


def xlsx(rows, top=0, left=0, **more_sheets):
    """As openpyxl writes it, which saves no result for a formula."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, own in {"Data": rows, **more_sheets}.items():
        sheet = book.create_sheet(name)
        for down, cells in enumerate(own, top + 1):
            for across, cell in enumerate(cells, left + 1):
                written = sheet.cell(down, across, getattr(cell, "value", cell))
                written.number_format = getattr(cell, "code", "General")
    book.save(file)
    return file.getvalue()


def xlsx_with_zeros(rows, top=0, left=0, results=None):
    """As XlsxWriter writes it, which saves 0 for a formula unless it is given its result."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("Data")
        for down, cells in enumerate(rows, top):
            for across, cell in enumerate(cells, left):
                style = book.add_format({"num_format": getattr(cell, "code", "General")})
                if is_formula(cell):
                    sheet.write_formula(down, across, cell, style, (results or {}).get(cell, 0))
                else:
                    sheet.write(down, across, getattr(cell, "value", cell), style)
    return file.getvalue()


def edited(content, pattern, replacement):
    """The workbook with a replacement in its XML."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return file.getvalue()


def xls(rows, top=0, left=0):
    book, file = xlwt.Workbook(style_compression=2), io.BytesIO()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Data")
    for down, cells in enumerate(rows, top):
        for across, cell in enumerate(cells, left):
            value = xlwt.Formula(cell[1:]) if is_formula(cell) else getattr(cell, "value", cell)
            sheet.write(down, across, value, xlwt.easyxf(num_format_str=getattr(cell, "code", "General")))
    book.save(file)
    return file.getvalue()


def ods(rows, top=0, left=0):
    """Equal neighbours are written once, with their number, as LibreOffice writes them."""
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data"), io.BytesIO()
    for cells, height in runs([[None]] * top + [[None] * left + list(cells) for cells in rows]):
        sheet.addElement(row := table.TableRow(numberrowsrepeated=height))
        for cell, width in runs(cells):
            row.addElement(element := table.TableCell(numbercolumnsrepeated=width, **ods_attributes(cell)))
            if isinstance(cell, str) and not is_formula(cell):
                element.addElement(text.P(text=cell))
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


def runs(items):
    return [(item, len(list(run))) for item, run in groupby(items)]


def ods_attributes(cell):
    if cell is None:
        return {}
    if isinstance(cell, str):
        return {"formula": f"of:{cell}"} if is_formula(cell) else {"valuetype": "string"}
    if isinstance(cell, Formatted):
        return {"valuetype": "percentage", "value": cell.value}
    return {"valuetype": "float", "value": cell}


WRITERS = [xlsx, xlsx_with_zeros, xls, ods]
