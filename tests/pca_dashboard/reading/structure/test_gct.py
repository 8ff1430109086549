"""GCT files are read by the sizes on their second line, whatever their annotations look like."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading

MATRIX = np.random.default_rng(0).normal(50, 9, (8, 6)).round(2)
SAMPLES, GENES = [f"s{at}" for at in range(6)], [f"g{at}" for at in range(8)]


def gct(of_genes, of_samples, matrix=MATRIX, genes=GENES, samples=SAMPLES):
    rows = [
        ["#1.3"],
        [*matrix.shape, len(of_genes), len(of_samples)],
        ["id", *of_genes, *samples],
        *([name, *[-666] * len(of_genes), *cells] for name, cells in of_samples.items()),
        *zip(genes, *of_genes.values(), *matrix.T, strict=True),
    ]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


NUMERIC = gct({"size": range(700, 100, -75)}, {"dose": [1, 10, 10, -666, 1, 1], "age": [31.5, 4, 5, 2, 6, 7]})


def test_numeric_annotations_are_neither_samples_nor_variables(read):
    table, report = read(NUMERIC, transpose=True)
    assert np.array_equal(table.values, MATRIX.T) and not report.questions
    assert table.groups.to_dict("list") == {
        "dose": ["1", "10", "10", "", "1", "1"],
        "age": [31.5, 4, 5, 2, 6, 7],
    }


@given(st.integers(0, 2**32 - 1), st.integers(0, 4), st.integers(0, 25), st.booleans())
def test_the_matrix_is_found_among_any_annotations(seed, columns, rows, numbered):
    rng = np.random.default_rng(seed)

    def annotation(size):
        kinds = [rng.normal(50, 9, size).round(2), rng.integers(0, 2, size), range(size), [""] * size]
        kinds += [rng.choice(["lung", "skin"], size), [f"n{at}" for at in range(size)], [-666] * size]
        return kinds[rng.integers(len(kinds))]

    matrix = MATRIX.copy()
    matrix[0] = [0, 1, 1, 0, 0, 1]  # a first gene that looks like classes
    genes = [str(at) for at in rng.permutation(8) + 7000] if numbered else GENES
    samples = [str(at) for at in range(101, 107)] if numbered else SAMPLES
    of_genes = {f"about{at}": annotation(8) for at in range(columns)}
    of_samples = {f"trait{at}": annotation(6) for at in range(rows)}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "upload")).write_text(gct(of_genes, of_samples, matrix, genes, samples))
        table, _ = read_table(path, Reading(transpose=True))
    assert np.array_equal(table.values, matrix.T)
    assert table.variables == genes and table.samples.tolist() == samples


def test_the_description_of_version_1_2_may_be_a_number(read):
    text = gct({"Description": MATRIX[:, 0] * 2}, {}).replace("#1.3\n8\t6\t1\t0", "#1.2\n8\t6")
    assert np.array_equal(read(text, transpose=True)[0].values, MATRIX.T)


def test_lines_that_were_typed_around_the_header_do_not_count(read):
    text = "Trial 4\n" + NUMERIC.replace("id\t", "checked by us\n\nid\t").replace(
        "dose", "\t" + "\tmg" * 6 + "\ndose"
    )
    table, _ = read(text, transpose=True)
    assert np.array_equal(table.values, MATRIX.T) and list(table.groups) == ["dose", "age"]


def test_without_a_swap_it_reads_the_matrix_and_asks(read):
    table, report = read(NUMERIC)
    assert np.array_equal(table.values, MATRIX)
    assert np.array_equal(read(NUMERIC, **report.questions[0].reading)[0].values, MATRIX.T)


def test_a_file_that_is_shorter_than_it_declares_says_so(read):
    table, _ = read("".join(NUMERIC.splitlines(keepends=True)[:-2]), transpose=True)
    assert np.array_equal(table.values, MATRIX[:-2].T)
    assert "declares 8 rows and 6 samples, but has 6 and 6" in " ".join(table.notes)


@pytest.mark.parametrize("sizes", ["8\t6\t1\t99", "8\t6\t99\t2"])
def test_sizes_that_leave_no_matrix_are_refused(refusal, sizes):
    assert refusal(NUMERIC.replace("8\t6\t1\t2", sizes), transpose=True)
