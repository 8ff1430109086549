"""One small table in several formats, for the tests of reading."""

import io
import zipfile

import pandas as pd
import xlsxwriter
import xlwt

CSV = "name,x,y\n007,1.234,20\nb,2.5,10\nc,0.30000000000000004,40\n"
ROWS = [["name", "x", "y"], ["007", 1.234, 20], ["b", 2.5, 10], ["c", 0.3, 40]]
VALUES = [[1.234, 20], [2.5, 10], [0.3, 40]]


def xlsx(sheets, edit=lambda book, sheet: None, corner=(0, 0)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(corner[0] + at, corner[1], row)
        edit(book, sheet)
    return file.getvalue()


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(ROWS):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(file)
    return file.getvalue()


def ods():
    file = io.BytesIO()
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(file, engine="odf", index=False)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
