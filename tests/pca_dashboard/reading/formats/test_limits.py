import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
import xlsxwriter

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from tests.pca_dashboard.reading.formats.array_files import mat, npy, rds

TABLE = "a,b,c\n1,2,3\n4,6,5\n"
CAPPED = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading
messages = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_table(path, Reading(), limits=Limits(file_bytes=50_000_000, cells=20_000_000))
    except TooLarge as error:
        messages[path.name] = str(error)
status = pathlib.Path("/proc/self/status").read_text()
print(json.dumps([messages, int(status.split("VmHWM:")[1].split()[0]) / 1000]))
"""


@pytest.mark.parametrize(("limit", "enough"), [("file_bytes", len(TABLE)), ("cells", 6), ("columns", 3)])
def test_each_limit_is_exact(read, refusal, limit, enough):
    assert read(TABLE, limits=Limits(**{limit: enough}))[0].values.shape == (2, 3)
    assert "limit of" in refusal(TABLE, TooLarge, limits=Limits(**{limit: enough - 1}))


def test_the_limit_on_columns_holds_after_a_swap(refusal):
    assert "limit of 3" in refusal(
        "a,b\n1,2\n3,1\n5,9\n2,2\n", TooLarge, transpose=True, limits=Limits(columns=3)
    )


def test_a_long_file_is_refused_before_it_is_swapped(refusal):
    assert "Swapped" in refusal("a,b\n" + "1,2\n" * 3000, TooLarge, transpose=True, limits=Limits(columns=3))


def workbook(cells):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for row, column, value in cells:
            sheet.write(row, column, value)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def parquet(column):
    file = io.BytesIO()
    pq.write_table(pa.table({"a": column}), file, store_schema=False)
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_small_files_that_unpack_to_gigabytes_are_refused_within_a_cap(tmp_path):
    rows = b"1,2,3,4\n" * 1_000_000
    packed = gzip.compress(rows, 1)
    repeats = 'table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="1000"'
    row = f'<table:table-row {repeats} office:value="1"/></table:table-row>'
    ods = f'<table:table table:name="S">{row}</table:table>'
    bombs = {
        "gz": (packed * 500, "50 MB"),
        "gz of many cells": (packed * 6, "20,000,000 cells"),
        "zip": (zipped({"a.csv": rows * 7}), "50 MB"),
        "one long row": (b"1," * 300_000 + b"\n" + rows, "250,000"),
        "one far cell": (workbook([(0, 0, 1), (1_048_575, 16_383, 1)]), "20,000,000 cells"),
        "one fairly far cell": (workbook([(0, 0, 1), (999_999, 15, 1)]), "nearly empty"),
        "one text in every cell": (workbook([(row, 0, "x" * 32_000) for row in range(2000)]), "50 MB"),
        "ods": (zipped({"META-INF/manifest.xml": "", "content.xml": ods}), "20,000,000 cells"),
        "parquet": (parquet(pa.nulls(21_000_000, pa.int8())), "20,000,000 cells"),
        "parquet of one text": (
            parquet(pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 50_000])),
            "50 MB",
        ),
    }
    assert_refused_within_a_cap(bombs, tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_small_pages_documents_and_arrays_that_would_take_gigabytes_are_refused_within_a_cap(tmp_path):
    deep = '{"a":' * 200 + "1" + "}" * 200
    items = pa.ListArray.from_arrays([0, 21_000_000], pa.nulls(21_000_000, pa.int8()))
    bombs = {
        "colspan": (b"<table>" + b"<tr><td colspan=999999999>1" * 30_000, "99% empty"),
        "a row of colspans": (b"<table><tr>" + b"<td colspan=1000>" * 30_000, "250,000"),
        "rowspan": (b"<table><tr><td rowspan=0>" + b"x" * 100_000 + b"<tr><td>1" * 60_000, "50 MB"),
        "tables": (b"<table></table>" * 100_000, "1,000,000 texts and other objects"),
        "one cell": (gzip.compress(b"<table><tr><td>" + b"ab " * 15_000_000, 1), "10,000,000 characters"),
        "empty lists": (gzip.compress(b"[" + b"[]," * 15_000_000, 1), "values for JSON"),
        "a key for each record": (json.dumps([{f"k{at}": 1} for at in range(4400)]).encode(), "99% empty"),
        "one deep record": (("[" + '{"a":null},' * 100_000 + deep + "]").encode(), "values for JSON"),
        "mat": (mat(X=np.zeros((3000, 3000))), "50 MB"),
        "sparse mat": (
            mat(X=scipy.sparse.coo_array(([1.0], ([0], [0])), (2 * 10**9, 9))),
            "20,000,000 cells",
        ),
        "fairly sparse mat": (mat(X=scipy.sparse.eye(4000)), "99% empty"),
        "npy": (gzip.compress(npy(np.zeros((5000, 5000), bool)), 1), "20,000,000 cells"),
        "list of R": (rds(19, 2 * 10**9), "1,000,000 texts and other objects"),
        "code of R": (rds(21, 2 * 10**9), "1,000,000 texts and other objects"),
        "parquet of one list": (parquet(items), "20,000,000 cells"),
    }
    assert_refused_within_a_cap(bombs, tmp_path)


def assert_refused_within_a_cap(bombs, tmp_path):
    for name, (content, _) in bombs.items():
        (tmp_path / name).write_bytes(content)
    root = Path(__file__).parents[4]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path], cwd=root, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    messages, peak_mb = json.loads(done.stdout)
    assert {name: limit in messages.get(name, "") for name, (_, limit) in bombs.items()} == dict.fromkeys(
        bombs, True
    )
    assert peak_mb < 500
    assert len(list(tmp_path.iterdir())) == len(bombs)


def test_one_long_line_among_many_short_ones_is_refused(refusal):
    assert "over 99% empty" in refusal("a,b\n" + "1,2\n" * 4000 + "3," * 4000, TooLarge)
