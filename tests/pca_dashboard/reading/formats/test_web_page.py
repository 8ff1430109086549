import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading

ROWS = [["name", "x", "y"], ["007", "1.5", "4"], ["b", "2.25", "9"], ["c", "7", "3"]]
VALUES = [[1.5, 4], [2.25, 9], [7, 3]]


def table(rows=ROWS, caption=""):
    """A cell is its text, or a pair of its attributes and its text."""
    cells = [[cell if isinstance(cell, tuple) else ("", cell) for cell in row] for row in rows]
    lines = ["".join(f"<td {more}>{text}</td>" for more, text in row) for row in cells]
    return f"<table>{caption}" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


PAGES = {
    "a bare table": table(),
    "a whole page": f"<!DOCTYPE html><html><body><p>In 2024, 3 sites</p>{table()}</body></html>",
    "after a comment": f"<!-- saved from a site -->\n<style>td {{color: red}}</style>{table()}",
    "within a div": f"\ufeff\n <div class=a><h2>Results</h2>{table()}</div>",
    "XHTML": f'<?xml version="1.0" encoding="UTF-8"?><html><body>{table()}</body></html>',
    "capitals": table().replace("<td", "<TD").replace("<tr", "<TR").replace("<table", "<TABLE"),
    "no closing tags": table().replace("</td>", "").replace("</tr>", ""),
    "open font tags": table().replace("<td >", "<td><font size=2>"),
    "open bold tags alone": table().replace("<td >", "<td><b>").replace("</td>", ""),
    "a table that is not closed": table().removesuffix("</table>"),
    "a form around the rows": table().replace("<table>", "<table><form>"),
    "within a table for layout": table([["Menu", table()]]),
    "after a long picture": f'<html><img src="data:{"A" * 11_000_000}">{table()}',
    "deep within the page": "<html>" + "<div>" * 3000 + table(),
    "links, scripts and hidden keys": table().replace(
        "1.5",
        '<span style="display: none"><i>0</i>15</span><a href=x>1.<b>5</b></a><script>f(1)</script>&nbsp;',
    ),
    "UTF-16": f"<html>{table()}".encode("utf-16"),
    "gzipped": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_gives_its_table_without_a_question(read, save, kind):
    found, report = read(PAGES[kind])
    assert (found.variables, found.samples.tolist()) == (["x", "y"], ["007", "b", "c"])
    assert found.values.tolist() == VALUES and not report.questions
    assert raw_preview(save(PAGES[kind]), Reading()).rows == ROWS


def test_cells_reach_the_reader_as_they_were_typed(read):
    rows = [["Ort", "a", "b"], ["A", "1,5", "1.200,5"], ["B", "&minus;2,25", "12"], ["C", "3", "k. A."]]
    found, report = read(table([*rows, ["D", "4", "7"]]))
    assert report.used.decimal == "," and found.values[:2].tolist() == [[1.5, 1200.5], [-2.25, 12]]


def test_a_raised_digit_does_not_join_its_number(save):
    rows = [["m<sup>2</sup>", "a<br>b"], ["12<sup>3</sup>", "12<sup>a</sup>"]]
    assert raw_preview(save(table(rows)), Reading()).rows == [["m2", "a b"], ["12^3", "12a"]]


def test_spans_keep_every_cell_in_its_column(read):
    rows = [
        [("rowspan=2", "site"), ("rowspan=2", "plot"), ("colspan=2", "Spring"), ("colspan=2", "Fall")],
        ["low", "high", "low", "high"],
        [("rowspan=2", "North"), "p1", "1", "5", "2", ("rowspan=2", "8")],
        ["p2", "3", "7", "1"],
        [("rowspan=0", "South"), "p3", ("colspan=2", "n/a"), "4", "6"],
        ["p4", "2", "9", "7", "3"],
    ]
    found, _ = read(table(rows))
    assert found.variables == ["Spring low", "Spring high", "Fall low", "Fall high"]
    assert found.groups["site"].tolist() == ["North", "North", "South", "South"]
    assert found.values[[0, 1, 3]].tolist() == [[1, 5, 2, 8], [3, 7, 1, 8], [2, 9, 7, 3]]
    assert found.values[2, 2:].tolist() == [4, 6]


def test_a_span_ends_with_its_section_and_the_foot_comes_last(save):
    page = "<table><thead><tr><th rowspan=9>a<th>b<tfoot><tr><td>5<td>6</tfoot><tbody><tr><td>1<td>2</table>"
    assert raw_preview(save(page), Reading()).rows == [["a", "b"], ["1", "2"], ["5", "6"]]


def test_a_row_of_heading_cells_is_the_header_even_if_it_holds_numbers(read):
    page = table([["3", "9"], ["4", "1"], ["8", "2"]]).replace("<table>", "<table><tr><th>5<th>7")
    assert read(page)[0].variables == ["5", "7"]
    assert len(read(page, header=0)[0].values) == 4


def test_several_tables_are_sheets_and_the_largest_is_read(read):
    small = table([["p", "q"], ["1", "2"], ["3", "1"], ["5", "9"]])
    page = f"<html>{table([['Home', 'About']])}{small}{table(caption='<caption>Soil</caption>')}"
    found, report = read(page)
    assert report.sheets == ["Table 3: Soil", "Table 2", "Table 1"] and found.variables == ["x", "y"]
    assert read(page, sheet="Table 2")[0].variables == ["p", "q"]


@pytest.mark.parametrize(
    ("head", "codec", "name"),
    [
        ('<meta http-equiv="Content-Type" content="text/html; charset=euc-kr">', "cp949", "키"),
        ("<meta charset=ks_c_5601-1987>", "cp949", "똠"),
        ("<META CHARSET='Shift_JIS'>", "cp932", "丈"),
        ("<meta charset=iso-8859-2>", "iso-8859-2", "ś"),
        ("<meta charset=utf-16>", "utf-8", "키"),
        ("<meta charset=klingon>", "utf-8", "키"),
        ("<meta charset=euc-kr>", "utf-8-sig", "키"),
        ("<html>", "cp949", "학생들의 평균 몸무게"),
    ],
)
def test_the_declared_encoding_is_used(read, head, codec, name):
    assert read((head + table()).replace(">x<", f">{name}<").encode(codec))[0].variables == [name, "y"]


def test_the_owner_overrules_the_declared_encoding(read):
    page = "<meta charset=euc-kr>" + table().replace(">x<", ">키<")
    assert read(page, encoding="utf-8")[0].variables == ["키", "y"]


@pytest.mark.parametrize("end", ["2.2", "2.25</td>", "2.25</t"])
def test_a_page_that_ends_within_a_row_is_refused(refusal, end):
    assert "cut short" in refusal(table().split("2.25")[0] + end)


def test_nothing_that_a_page_points_to_is_opened(read, tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    (secret := tmp_path / "secret").write_text("hush")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        entities = f'<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b SYSTEM "{url}">'
        head = (
            f'<?xml version="1.0"?><!DOCTYPE html SYSTEM "{url}" [{entities}]><iframe src="{url}"></iframe>'
        )
        found, _ = read(head + table().replace(">b<", ">&a;<").replace(">c<", f'>&b;<img src="{url}"><'))
        server.shutdown()
    assert found.samples.tolist() == ["007", "&a;", "&b;"] and not requests
