import csv
import io
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.reading import raw_preview, read_table
from pca_dashboard.table import Reading

CELLS = st.sampled_from(
    [
        "",
        "0",
        "1",
        "2",
        "3",
        "2.5",
        "1,5",
        "-7",
        "1e308",
        "NA",
        "a",
        "b",
        "id",
        "Total",
        "2020",
        "1/2/2024",
        '"',
        "#",
        "5%",
        "é",
        *(
            "<0.5",
            "<LOD",
            "2K",
            "1.5 b",
            "1:05:30",
            "99",
            "Agree",
            "Disagree",
            "1 - poor",
            "value",
            "item",
            "SD",
        ),
    ]
)
GRIDS = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.lists(st.lists(CELLS, max_size=5), max_size=8)
    | st.integers(1, 5).flatmap(
        lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), min_size=2, max_size=8)
    ),
    st.sampled_from(",;\t "),
)
STARTS = st.sampled_from([b"", b"PK\3\4", b"\x1f\x8b", b"PAR1\x15", b"\xd0\xcf\x11\xe0", b"\xff\xfe"])
READINGS = st.just(Reading()) | st.builds(
    Reading,
    separator=st.sampled_from([None, ",", " ", "é"]),
    decimal=st.sampled_from([None, ","]),
    skip=st.none() | st.integers(0, 3),
    header=st.none() | st.integers(0, 3),
    transpose=st.booleans(),
    kind=st.sampled_from([None, "table", "long", "distances"]),
    side_by_side=st.sampled_from([None, "join", "second"]),
    roles=st.dictionaries(
        st.sampled_from(["a", "V1"]), st.sampled_from(["variable", "label", "group", "ignored"]), max_size=1
    ),
)


def check_table_or_refusal(content, reading, sheet=None):
    with tempfile.TemporaryDirectory() as folder:
        path, sheet_path = Path(folder, "upload"), Path(folder, "sheet") if sheet else None
        path.write_bytes(content)
        if sheet:
            sheet_path.write_bytes(sheet)
        assert len(raw_preview(path, reading).rows) <= 30
        try:
            table, report = read_table(path, reading, sample_sheet=sheet_path)
        except (Unreadable, TooLarge) as error:
            assert str(error).endswith(".") and len(str(error).split()) > 5
            return
        again, _ = read_table(path, report.used, sample_sheet=sheet_path)
    n, p = table.values.shape
    assert n >= 2 and p == len(set(table.variables)) >= 1
    assert table.values.flags.c_contiguous and not np.isinf(table.values).any()
    assert len(table.labels) == len(table.groups) == len(report.ignored) == n
    assert sorted([*table.variables, *table.labels, *table.groups, *report.ignored]) == sorted(report.roles)
    assert np.array_equal(again.values, table.values, equal_nan=True) and again.variables == table.variables


@given(STARTS, st.binary(max_size=300), READINGS)
def test_any_bytes_give_a_table_or_a_clear_refusal(start, content, reading):
    check_table_or_refusal(start + content, reading)


@given(GRIDS, READINGS)
def test_any_jumble_of_cells_gives_a_table_or_a_clear_refusal(content, reading):
    check_table_or_refusal(content, reading)


@given(GRIDS)
def test_any_sample_sheet_is_joined_or_refused(sheet):
    check_table_or_refusal(b"name,x,y\na,1,2\nb,4,3\n2,0,7\n", Reading(), sheet)


@given(
    values=arrays(
        float, st.tuples(st.integers(2, 7), st.integers(1, 4)), elements=st.floats(-1e12, 1e12), unique=True
    ),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    codec=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    stem=st.sampled_from(["S", "표본 ", "a, b; ", 'the "best" ']),
)
def test_a_table_in_any_dialect_reads_back_exactly(values, separator, decimal, quoting, ending, codec, stem):
    names = [f"{stem}{i}" for i in range(len(values))]
    variables = ["größe", "mass (g)", "国語", "pH"][: values.shape[1]]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerow(["name", *variables])
    for name, row in zip(names, values.tolist(), strict=True):
        writer.writerow([name, *(repr(value).replace(".", decimal) for value in row)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(text.getvalue().encode(codec))
        table, _ = read_table(path, Reading())
    assert np.array_equal(table.values, values)
    assert (table.variables, table.samples.tolist()) == (variables, names)
