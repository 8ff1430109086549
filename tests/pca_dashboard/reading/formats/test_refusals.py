import gzip

import pytest

from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.sample_files import CSV, ROWS, xls, xlsx, zipped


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
        ('[{"x": 1', {}, "JSON"),
        ("[]", {}, "holds no table"),
        (b"\x80\x04\x95\x05\0\0\0", {}, "pickle"),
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
