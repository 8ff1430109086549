import bz2
import datetime
import gzip
import io
import lzma
import uuid
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import webencodings
import xlsxwriter
import xlwt

from pca_dashboard.reading import ENCODINGS, raw_preview, read_table
from pca_dashboard.table import Reading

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


FILES = {
    "xlsx": lambda: xlsx({"Data": ROWS}),
    "xlsx with an offset": lambda: xlsx({"Data": ROWS}, corner=(3, 2)),
    "xlsx after notes": lambda: xlsx(
        {"Empty": [], "Notes": [["Made in", 2024], ["By", "Kim"]], "Data": ROWS}
    ),
    "xls": xls,
    "ods": ods,
    "parquet": lambda: pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(),
    "parquet with an index": lambda: pd.DataFrame(VALUES, ["007", "b", "c"], ["x", "y"]).to_parquet(),
    "gz": lambda: gzip.compress(CSV.encode()),
    "bz2": lambda: bz2.compress(CSV.encode()),
    "xz": lambda: lzma.compress(CSV.encode()),
    "zip from a mac": lambda: zipped({"__MACOSX/._t.csv": b"\0\5\x16\7", "d/": "", "d/t.csv": CSV}),
    "zip with other files": lambda: zipped({"a.png": b"\x89PNG", "about.txt": "Hello there", "t.csv": CSV}),
    "zipped workbook": lambda: zipped({"t.xlsx": xlsx({"Data": ROWS})}),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_table_and_leaves_no_files(read, tmp_path, kind):
    table, _ = read(FILES[kind]())
    assert np.allclose(table.values, VALUES, rtol=1e-15, atol=0)
    assert (table.variables, table.samples.tolist()) == (["x", "y"], ["007", "b", "c"])
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("rows", [5, 1000])
def test_a_member_with_an_open_quotation_is_passed_over_unless_chosen(read, refusal, rows):
    archive = zipped({"log.csv": "a,1,2\n" * rows + '"b,3,4\n', "t.csv": CSV})
    assert read(archive)[1].used.sheet == "t.csv"
    assert f"Row {rows + 1:,} opens" in refusal(archive, sheet="log.csv")


def test_the_preview_shows_the_rows_before_an_open_quotation(save):
    assert raw_preview(save('x,y\n1,2\n"3,4\n'), Reading()).rows == [["x", "y"], ["1", "2"]]


def test_another_sheet_on_request(read, refusal):
    book = xlsx({"First": ROWS, "Second": [["p", "q"], [1, 2], [4, 3]]})
    _, report = read(book)
    assert (report.sheets, report.used.sheet, report.used.separator) == (["First", "Second"], "First", None)
    assert read(book, sheet="Second")[0].variables == ["p", "q"]
    assert "“First” and “Second”" in refusal(book, sheet="Third")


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


@pytest.mark.parametrize(
    ("codec", "names", "encoding"),
    [
        ("utf-8-sig", "Größe,Höhe", "utf-8"),
        ("utf-16", "국어,영어", "utf-16le"),
        ("cp949", "국어 점수,영어 점수", "euc-kr"),
        ("cp932", "国語の点,英語の点", "shift_jis"),
        ("iso2022_jp", "国語の点,英語の点", "iso-2022-jp"),
        ("cp1252", "Größe,Höhe", "windows-1252"),
        ("cp1250", "Délka řeky,Šířka", "windows-1250"),
        ("cp1251", "Длина,Ширина", "windows-1251"),
        ("cp874", "ความยาว,ความกว้าง", "windows-874"),
        ("gbk", "语文成绩,数学成绩", "gb18030"),
    ],
)
def test_encodings(read, codec, names, encoding):
    table, report = read(f"{names}\n1,2\n4,3\n".encode(codec))
    assert (table.variables, report.used.encoding) == (names.split(","), encoding)


def test_the_owner_can_name_the_encoding_of_too_few_letters_to_detect_it(read):
    table, report = read("키,몸\n1,2\n4,3\n".encode("cp949"), encoding="euc-kr")
    assert (table.variables, report.used.encoding) == (["키", "몸"], "euc-kr")


def test_a_language_is_no_hint_for_the_encoding(read):
    content = "when,키,몸\n01/02/2024,1,2\n01/03/2024,4,3\n".encode("cp949")
    plain, _ = read(content)
    for language in ("ko-KR", "en-US"):
        table, report = read(content, language=language)
        assert table.variables == plain.variables
        assert report.used.language == language


def test_a_letter_that_straddles_the_detectors_sample_does_not_hide_utf8(read):
    for shift in range(3):
        text = "n" * shift + "ame,x\n" + "".join(f"{'표본' * 50}{i},{i % 7}.5\n" for i in range(700))
        assert read(text)[1].used.encoding == "utf-8"


def test_letters_far_down_help_to_tell_the_encoding_of_a_short_header(read):
    rows = "".join(f"S{i},0.123456789,{i}.123456789\n" for i in range(12_000))
    text = f"id,x,키\n{rows}서울특별시,1,2\n부산광역시,3,4\n"
    assert read(text.encode("cp949"))[0].variables == ["x", "키"]


def test_a_wrong_encoding_is_noted_and_every_offered_one_is_canonical(read):
    assert "encoding" in read("Größe,Höhe\n1,2\n4,3\n".encode("cp1252"), encoding="utf8")[0].notes[0]
    assert [webencodings.lookup(label).name for label in ENCODINGS] == list(ENCODINGS)


@pytest.mark.parametrize(
    ("content", "choices", "cause"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        (xlsx({"Data": []}), {}, "empty"),
        (zipped({}), {}, "empty"),
        (b"\x89PNG\r\n\x1a\n", {}, "picture"),
        (b"%PDF-1.7\n", {}, "PDF"),
        (bytes(range(256)), {}, "binary"),
        (CSV.encode("utf-16-le"), {}, "UTF-16"),
        ('[{"x": 1}]', {}, "JSON"),
        ("<html><table>", {}, "web page"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), {}, "office document"),
        (gzip.compress(CSV.encode())[:30], {}, "damaged"),
        (xlsx({"Data": ROWS})[:900], {}, "damaged"),
        (xls()[:700], {}, "damaged"),
        (b"PAR1\x15 cut short", {}, "damaged"),
        ("a,b\n", {}, "no rows"),
        ("a,b\n1,2\n", {}, "only 1 row"),
        ("a,b\nx,red\ny,blue\n", {}, "numeric"),
        ("a,b\n1,2\n1,2\n", {}, "constant"),
        (CSV, {"skip": 9}, "Skip fewer"),
        (CSV, {"ignore": ("z",)}, "no column “z”"),
        (CSV, {"roles": {"z": "group"}}, "no column “z”"),
        (CSV, {"ignore": ("x", "y")}, "No numeric column is left"),
        (CSV, {"roles": {"name": "variable"}}, "“name” holds text"),
        (CSV, {"encoding": "klingon"}, "“klingon”"),
        (CSV, {"separator": '"'}, "separator"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause_and_the_preview_still_answers(refusal, save, content, choices, cause):
    assert cause in refusal(content, **choices)
    assert raw_preview(save(content), Reading(**choices)).used.roles == choices.get("roles", {})


def test_new_rows_may_be_one_and_constant(read):
    assert read("name,a,b\nP,1,2\n", min_samples=1)[0].values.tolist() == [[1, 2]]
    assert read("name,a,b\nP,,2\n", min_samples=1)[0].variables == ["a", "b"]
    assert read("1.5,2,3\n", min_samples=1)[0].values.tolist() == [[1.5, 2, 3]]


def test_the_preview_shows_the_corner_as_it_is_split(save):
    preview = raw_preview(save("Title\n" + "a;" * 40 + "b\n" + ("1,5;" * 40 + "2\n") * 50), Reading())
    assert np.shape(preview.rows) == (30, 30)
    assert [row[:2] for row in preview.rows[:3]] == [["Title", ""], ["a", "a"], ["1,5", "1,5"]]
    assert (preview.used.separator, preview.used.decimal, preview.used.skip, preview.used.header) == (
        ";",
        ",",
        1,
        1,
    )


def test_the_preview_offers_the_sheets_when_the_chosen_one_is_unknown(save):
    assert raw_preview(save(xlsx({"A": ROWS, "B": ROWS})), Reading(sheet="C")).sheets == ["A", "B"]


def test_the_preview_shows_a_file_with_an_open_quotation(save):
    assert raw_preview(save('a,b\n1,2\n"3,4\n"5",6\n'), Reading()).rows[:2] == [["a", "b"], ["1", "2"]]


def test_a_file_of_many_blocks_is_read_whole_with_progress(save, monkeypatch):
    monkeypatch.setattr("pca_dashboard.reading.cells.grid._IN_MEMORY", 1_500_000)
    values = np.random.default_rng(0).normal(size=(40_000, 3))
    names = [f"line\r\nbreak {i}" for i in range(39_999)] + ["마지막 표본입니다"]
    lines = [
        f'"{name}",{",".join(map(repr, row))}\r\n' for name, row in zip(names, values.tolist(), strict=True)
    ]
    shares = []
    table, _ = read_table(
        save(("name,a,b,c\r\n" + "".join(lines)).encode("cp949")), Reading(), progress=shares.append
    )
    assert np.array_equal(table.values, values)
    assert table.samples.tolist() == [name.replace("\r", "") for name in names]
    assert shares == sorted(shares) and len(shares) > 4 and shares[-1] == 1


def test_a_parquet_file_may_have_periods_and_uuids(read):
    months = pd.DataFrame(VALUES, pd.period_range("2024-11", periods=3, freq="M"), ["x", "y"])
    table, _ = read(months.to_parquet())
    assert table.samples.tolist() == ["2024-11", "2024-12", "2025-01"] and table.values.tolist() == VALUES
    ids = [uuid.UUID(int=2**120 * at + 10) for at in (1, 2, 3)]
    columns = pa.table({"id": pa.array([one.bytes for one in ids], pa.uuid()), "x": [1.5, 2, 7]})
    pq.write_table(columns, file := io.BytesIO())
    assert read(file.getvalue())[0].samples.tolist() == list(map(str, ids))


@pytest.mark.parametrize("length", [200_000, 3_000_000])
@pytest.mark.parametrize("text", ["word, ", 'a ""line""\n'])
def test_a_very_long_quoted_cell_is_read(read, length, text):
    cell = text * (length // len(text))
    table, report = read(f'name,x,y,remark\na,1,2,"{cell}end"\nb,4,3,short\nc,2,7,other\n')
    assert table.values.tolist() == [[1, 2], [4, 3], [2, 7]]
    assert report.ignored["remark"][0] == cell.replace('""', '"') + "end"
