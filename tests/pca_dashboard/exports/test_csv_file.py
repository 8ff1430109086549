import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.exports.csv_file import csv_chunks
from pca_dashboard.results import sheets
from tests.pca_dashboard.exports.awkward import AWKWARD, awkward
from tests.tables import lapack_pca, measurements, numbers_of


def rows_of(sheet, decimal="."):
    content = b"".join(csv_chunks(sheet, decimal))
    assert content.startswith(b"\xef\xbb\xbf")
    return list(
        csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";" if decimal == "," else ",")
    )


@pytest.mark.parametrize("decimal", [".", ","])
def test_scores_come_with_labels_and_groups_in_either_dialect(analyse, decimal, monkeypatch):
    monkeypatch.setattr("pca_dashboard.results.sheet.BLOCK_CELLS", 30)
    table = measurements()
    header, *rows = rows_of(sheets.scores(analyse(table)), decimal)
    assert header == ["name", "site", "PC1", "PC2"]
    assert [row[:2] for row in rows] == table[["name", "site"]].to_numpy().tolist()
    assert all(decimal in row[2] for row in rows)
    numbers = [[float(cell.replace(",", ".")) for cell in row[2:]] for row in rows]
    assert_allclose(numbers, lapack_pca(numbers_of(table))[2], atol=1e-12)


def test_exports_have_the_components_on_the_axes_as_well_as_the_kept_ones(analyse):
    analysis = analyse(measurements(), k=1, x=4, y=3, rows=analyse(measurements(9)).origin.id)
    header, *rows = rows_of(sheets.scores(analysis))
    assert header[2:] == ["PC1", "PC3", "PC4"]
    assert_allclose(
        np.array(rows)[:, 2:].astype(float), lapack_pca(numbers_of(measurements()), 4)[2][:, [0, 2, 3]]
    )
    for make in (sheets.axes, sheets.loadings, sheets.new_rows):
        assert make(analysis).headers[:3] == header[2:]
    assert sheets.mds(analysis).headers == ["MDS1", "MDS3", "MDS4"]


def test_csv_text_never_starts_a_formula(analyse):
    header, *rows = rows_of(sheets.rebuilt(analyse(awkward())))
    assert header[2] == "'=m1"
    assert [row[0] for row in rows] == ["'=1+1", "'@SUM(A1)", "'-2+3", *AWKWARD[3:]]


def test_the_table_rebuilt_from_all_components_is_the_table(analyse):
    _, *rows = rows_of(sheets.rebuilt(analyse(measurements(), k=5)))
    assert_allclose(np.array([row[2:] for row in rows], float), numbers_of(measurements()))
