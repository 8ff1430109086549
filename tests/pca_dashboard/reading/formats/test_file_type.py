import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest

from pca_dashboard.reading import is_packed
from tests.pca_dashboard.reading.sample_files import CSV, ROWS, VALUES, ods, xls, xlsx, zipped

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


@pytest.mark.parametrize(
    "heading",
    [
        "[Na+]",
        "[1]",
        "[[a]]",
        "[0;5)",
        "{id}",
        "<5 years",
        "<name>",
        "<b>x</b>",
        "<tablets>",
        "<header>",
        "X",
    ],
)
def test_a_text_that_merely_starts_like_another_format_is_a_text(read, save, heading):
    content = f"{heading},x,y\n[a],1.5,2\n<b>,4,9\n{{c}},7,3\n"
    table, report = read(content)
    assert report.used.separator == "," and table.variables == ["x", "y"] and not is_packed(save(content))
