import numpy as np
import pytest

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits

D = np.array(
    [[0, 3, 4, 9, 6], [3, 0, 5, 7, 8], [4, 5, 0, 2.5, 7.5], [9, 7, 2.5, 0, 5.5], [6, 8, 7.5, 5.5, 0]]
)
NAMES = ["Oslo", "Rome", "Bern", "Riga", "Wien"]
HALVES = {
    "square": lambda i, j: True,
    "lower": lambda i, j: j < i,
    "lower with diagonal": lambda i, j: j <= i,
    "upper": lambda i, j: j > i,
    "upper with diagonal": lambda i, j: j >= i,
}


def written(half="square", *, top=True, side=True, filler="", separator=",", values=D, names=NAMES):
    rows = [[""] * side + names] if top else []
    for i, name in enumerate(names):
        cells = [f"{value:g}" if HALVES[half](i, j) else filler for j, value in enumerate(values[i])]
        rows.append([name] * side + [cell for cell in cells if cell is not None])
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize(("top", "side"), [(True, True), (True, False), (False, True), (False, False)])
@pytest.mark.parametrize(("filler", "separator"), [("", ","), (None, " "), ("NA", "\t"), ("0", ";")])
def test_every_layout_gives_the_same_matrix(read, half, top, side, filler, separator):
    table, report = read(written(half, top=top, side=side, filler=filler, separator=separator))
    assert table.is_distances and report.used.kind == "distances"
    assert np.array_equal(table.values, D)
    if top or side:
        assert table.variables == table.samples.tolist() == NAMES


@pytest.mark.parametrize("half", HALVES)
def test_phylip(read, half):
    names = ["Homo sap", *NAMES[1:]]
    table, _ = read("    5\n" + written(half, top=False, filler=None, separator="  ", names=names))
    assert np.array_equal(table.values, D) and table.variables == names and table.notes == []


def test_phylip_rows_may_run_over_several_lines(read):
    text = "5\n" + "".join(
        f"{n} {r[0]} {r[1]} {r[2]}\n  {r[3]} {r[4]}\n" for n, r in zip(NAMES, D, strict=True)
    )
    assert np.array_equal(read(text)[0].values, D)


def test_the_print_out_of_r(read):
    table, _ = read("     Oslo Rome Bern\nRome    3\nBern    4    5\nRiga    9    7  2.5\n")
    assert np.array_equal(table.values, D[:4, :4]) and table.variables == NAMES[:4]


@pytest.mark.parametrize("half", HALVES)
def test_titles_footers_a_corner_and_numbers_as_names(read, half):
    table, _ = read("Road distances\n\nCity" + written(half) + "\nSource: an atlas\n")
    assert np.array_equal(table.values, D) and table.variables == NAMES and len(table.notes) == 2
    table, _ = read(written(half, names=list("12345")))
    assert np.array_equal(table.values, D) and table.variables == list("12345")


def test_points_on_a_line_are_not_a_header_and_a_counter(read):
    line = np.abs(np.arange(9.0)[:, None] - np.arange(9))
    assert np.array_equal(read(written(top=False, side=False, values=line, names=[""] * 9))[0].values, line)


def test_columns_in_another_order_and_a_column_of_groups(read):
    table, _ = read(",kind,c,a,b,d\na,u,2,0,1,4\nb,u,3,1,0,5\nc,v,0,2,3,6\nd,v,6,4,5,0\n")
    assert table.values[0].tolist() == [0, 1, 2, 4] and table.groups["kind"].tolist() == list("uuvv")


def test_ignoring_an_item_drops_its_row_and_column(read):
    table, report = read(written(), ignore=("Oslo",))
    assert np.array_equal(table.values, D[1:, 1:]) and table.samples.tolist() == NAMES[1:]
    assert report.roles["Oslo"] == "ignored" and "Oslo" not in " ".join(table.notes)


def test_asymmetry_from_rounding_is_averaged(read):
    table, _ = read(",a,b,c\na,0,0.33,0.5\nb,0.34,0,0.7\nc,0.5,0.7,0\n")
    assert table.values[0, 1] == table.values[1, 0] == pytest.approx(0.335) and "rounding" in table.notes[0]


@pytest.mark.parametrize(
    ("half", "cell", "value", "words"),
    [
        ("square", (1, 3), 12, ["“Rome” to “Riga”", "symmetric"]),
        ("square", (1, 3), -7, ["“Rome” to “Riga”", "negative"]),
        ("square", (1, 3), np.nan, ["“Rome” to “Riga”", "missing"]),
        ("square", (2, 2), 1, ["“Bern” to “Bern”", "diagonal"]),
        ("lower", (3, 1), np.nan, ["Rome", "Riga", "missing"]),
        ("upper", (0, 1), np.nan, ["Oslo", "Rome", "missing"]),
        ("lower with diagonal", (2, 2), 1, ["Bern", "diagonal"]),
    ],
)
def test_a_faulty_cell_is_named(refusal, half, cell, value, words):
    values = D.copy()
    values[cell] = value
    message = refusal(written(half, values=values))
    assert all(word in message for word in words), message


def test_correlations_are_not_taken_for_distances_or_for_samples(refusal):
    assert "correlations" in refusal(",a,b,c\na,1,0.3,0.5\nb,0.3,1,0.7\nc,0.5,0.7,1\n")


COVARIANCES = np.cov(np.random.default_rng(1).normal(size=(30, 5)) + np.arange(30)[:, None] / 9, rowvar=False)


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("kind", ["covariance", "correlation"])
def test_a_covariance_matrix_is_refused_as_what_it_is(read, refusal, kind, named, half):
    deviations = np.sqrt(COVARIANCES.diagonal())
    values = COVARIANCES / np.outer(deviations, deviations) if kind == "correlation" else COVARIANCES
    rows = [
        ["vwxyz"[at]] * named + [f"{value:.3f}" for value in row[: at + 1 if half else None]]
        for at, row in enumerate(values)
    ]
    text = ";v;w;x;y;z\n" * named + "\n".join(map(";".join, rows))
    assert f"is a {kind} matrix" in refusal(text)
    assert half or read(text, kind="table")[0].values.shape == (5, 5)


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y,z\na,1,2,3\nb,4,5,6\nc,7,8,10\n",
        "x,y,z\n0,1,0\n1,0,0\n0,0,0\n",
        "x,y\n0,1\n1,0\n",
        "S0 NA 3 NA NA\nS1 NA 2 NA 5\nS2 3 NA 4 3\n",
        "1,5,3,2\n4,2,8,1\n7,1,1,1\n4,4,2,\n5,1,,\n6,,,\n",
        "cohort,m1,m2,m3,m4\nJan,90,80,70,60\nFeb,95,85,75,\nMar,91,81,,\nApr,99,,,\n",
        "name,x,y,z\na,1,,\nb,4,5,\nc,7,8,10\n",
        "x,y,z\n1,5,3\n4,2,\n7,,\n",
    ],
)
def test_tables_that_resemble_a_matrix_stay_tables(read, text):
    assert not read(text)[0].is_distances


def test_the_owner_can_overrule_either_way(read, refusal):
    assert not read(written(), kind="table")[0].is_distances
    assert read("x,y\n0,1\n1,0\n", kind="distances")[0].is_distances
    assert "3 rows and 2 numeric columns" in refusal("x,y\n0,1\n1,0\n5,5\n", kind="distances")


@pytest.mark.parametrize("text", [written(), written("lower"), "5\n" + written(top=False)])
def test_too_many_items(refusal, text):
    assert "limit of 4" in refusal(text, TooLarge, limits=Limits(distance_items=4))


def test_a_lost_column_is_refused_and_a_further_one_is_set_aside(read, refusal):
    lines = written().splitlines()
    assert "5 rows and 4 numeric columns" in refusal("\n".join(line.rpartition(",")[0] for line in lines))
    text = "\n".join(
        f"{line},{cell}" for line, cell in zip(lines, ["size", 0.7, 2.8, 0.1, 0.6, 2], strict=True)
    )
    table, report = read(text)
    assert np.array_equal(table.values, D) and report.roles["size"] == "ignored"
    assert read(text, roles={"size": "group"})[0].groups["size"].tolist() == [0.7, 2.8, 0.1, 0.6, 2]
