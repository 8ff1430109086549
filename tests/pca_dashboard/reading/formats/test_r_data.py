"""Files that R itself has saved."""

import shutil
import subprocess

import numpy as np
import pytest

from pca_dashboard.errors import TooLarge
from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading
from tests.running import required

VALUES = [[0.1, 4], [1 / 3, 9], [7, 3]]
SCRIPT = r"""
d <- data.frame(x = c(0.1, 1/3, 7), y = c(4L, 9L, 3L), row.names = c("007", "b", "c"))
for (how in c("gzip", "bzip2", "xz")) saveRDS(d, how, compress = how)
saveRDS(d, "plain", compress = FALSE)
saveRDS(d, "version 2", version = 2)
saveRDS(as.matrix(d), "matrix")
saveRDS(list(note = "hello", data = d), "in a list")
saveRDS(structure(list(name = rownames(d), x = d$x, y = d$y), row.names = c(NA, -3L),
  class = c("tbl_df", "tbl", "data.frame"), problems = new("externalptr")), "tibble")
f <- compiler::cmpfun(function(a) a + 1); model <- lm(x ~ y, d)
bytes <- as.raw(1:3); save(bytes, d, file = "raw")
save(f, model, d, file = "workspace")
small <- matrix(c(1, 5, 2, 8, 3, 4), 3); flowers <- iris
save(small, flowers, file = "two tables", compress = "xz")
saveRDS(data.frame(
  real = c(1.5, NA, NaN), int = c(NA, 2L, 3L), text = c("\ud55c", iconv("\u00e9", "UTF-8", "latin1"), NA),
  flag = c(TRUE, NA, FALSE), level = factor(c("b", NA, "a")), day = as.Date(c("2024-01-31", NA,
    "1960-05-01")),
  time = as.POSIXct(c("2024-01-31 08:30:00", NA, "2024-07-01 00:00:00"), tz = "Asia/Seoul"),
  down = 3:1, digits = as.character(c(100000L, NA, 7L)), sorted = sort(c(3.5, 1, 2)),
  big = I(structure(c(5, 0, 7) * 2^-1074, class = "integer64")),
  coded = I(structure(c(1, 9, 3), labels = c(North = 1, Refused = 9), na_values = 9))), "types")
cars <- mtcars[c("cyl", "mpg", "hp")]; cars$cyl <- factor(cars$cyl); attr(cars$hp, "label") <- "Horsepower"
saveRDS(cars, "cars")
saveRDS(iris[c(140, 3, 77, 52, 9), ], "subset")
nested <- d; nested$nir <- I(matrix(c(1, 5, 2, 8, 3, 4), 3, dimnames = list(NULL, c("900", "902"))))
nested$x <- scale(d$x); nested$v <- list(c(1, 2), NULL, c(5, 3)); nested$uneven <- list(1, c(1, 5), 2)
saveRDS(nested, "nested")
saveRDS(prcomp(d), "prcomp"); saveRDS(1:5, "vector"); saveRDS(array(1:8, c(2, 2, 2)), "array")
saveRDS(data.frame(z = c(1i, 2i)), "complex"); save(f, file = "function")
saveRDS(d, "ascii", ascii = TRUE); save(d, file = "ascii workspace", ascii = TRUE)
saveRDS(structure(list(a = 1:2e9), class = "data.frame", row.names = c(NA, -2e9L)), "sequence")
delayedAssign("trap", file.create("ran")); save(trap, d, file = "promise", eval.promises = FALSE)
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    rscript = required(shutil.which("Rscript"), "Install R (Debian: r-base-core).")
    folder = tmp_path_factory.mktemp("r")
    (folder / "script.R").write_text(SCRIPT)
    subprocess.run([rscript, "script.R"], cwd=folder, check=True)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "kind", ["gzip", "bzip2", "xz", "plain", "version 2", "matrix", "in a list", "tibble", "workspace"]
)
def test_a_table_is_read_however_it_was_saved(read, saved, kind):
    table, report = read(saved[kind])
    assert (table.variables, table.samples.tolist()) == (["x", "y"], ["007", "b", "c"])
    assert table.values.tolist() == VALUES and not report.questions and not report.sheets


def test_several_tables_are_sheets_and_the_largest_is_read(read, saved):
    table, report = read(saved["two tables"])
    assert report.sheets == ["flowers", "small"] and table.values.shape == (150, 4)
    assert table.groups["Species"].unique().tolist() == ["setosa", "versicolor", "virginica"]
    assert read(saved["two tables"], sheet="small")[0].values.tolist() == [[1, 8], [5, 3], [2, 4]]


def test_each_type_is_written_as_r_prints_it(save, saved):
    columns = {
        name: cells for name, *cells in zip(*raw_preview(save(saved["types"]), Reading()).rows, strict=True)
    }
    assert columns == {
        "real": ["1.5", "NA", "NA"],
        "int": ["NA", "2", "3"],
        "text": ["한", "é", ""],
        "flag": ["true", "", "false"],
        "level": ["b", "", "a"],
        "day": ["2024-01-31", "", "1960-05-01"],
        "time": ["2024-01-31 08:30:00", "", "2024-07-01"],
        "down": ["3", "2", "1"],
        "digits": ["100000", "NA", "7"],
        "sorted": ["1", "2", "3.5"],
        "big": ["5", "0", "7"],
        "coded": ["1 = North", "", "3"],
    }


def test_a_factor_of_numbers_is_a_group_and_a_label_describes_its_variable(read, saved):
    table, report = read(saved["cars"])
    assert table.variables == ["mpg", "hp"] and report.roles["cyl"] == "group"
    assert table.descriptions == {"hp": "Horsepower"}


def test_row_names_that_are_numbers_are_no_variable(read, saved):
    table, _ = read(saved["subset"])
    assert len(table.variables) == 4 and table.samples.tolist() == ["140", "3", "77", "52", "9"]


def test_columns_of_matrices_and_of_lists_are_spread(read, saved):
    table, report = read(saved["nested"])
    assert table.variables == ["x", "y", "nir.900", "nir.902", "v_1", "v_2"]
    np.testing.assert_array_equal(table.values[:, 2:], [[1, 8, 1, 2], [5, 3, np.nan, np.nan], [2, 4, 5, 3]])
    assert any("“uneven” have 1 to 2" in text for text in report.notes)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("prcomp", "the class “prcomp”"),
        ("vector", "a vector"),
        ("array", "3 dimensions"),
        ("complex", "“z” holds complex numbers"),
        ("function", "a function named “f”"),
        ("raw", "only R can read"),
        ("ascii", "ascii = TRUE"),
        ("ascii workspace", "ascii = TRUE"),
    ],
)
def test_anything_else_is_refused_by_name(refusal, saved, kind, cause):
    assert cause in refusal(saved[kind])


def test_a_sequence_of_billions_is_refused_before_it_is_written_out(refusal, saved):
    assert "100,000,000 cells" in refusal(saved["sequence"], TooLarge)


def test_code_in_a_file_is_not_run(refusal, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "only R can read" in refusal(saved["promise"])
    assert "ran" not in saved and not (tmp_path / "ran").exists()
