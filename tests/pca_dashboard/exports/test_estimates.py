"""Exports say what was estimated, in a last column that a table without gaps does not have."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.tables import measurements, with_a_sparse_row

SHARES = {"s1": 0.2, "s2": 0.8, "s3": 1}


@pytest.fixture
def export(analyse, client):
    def export(table, name):
        reply = client.get(f"/api/datasets/{analyse(table).origin.id}/export/{name}")
        assert reply.status_code == 200
        return io.BytesIO(reply.data)

    return export


@pytest.mark.parametrize("name", ["scores.csv", "ranking.csv", "diagnostics.csv", "mds.csv"])
def test_tables_of_samples_end_with_the_measured_share(export, name):
    complete = pd.read_csv(export(measurements(), name), index_col=0)
    found = pd.read_csv(export(with_a_sparse_row(), name), index_col=0)
    assert list(found) == [*complete, "Measured share"]
    assert found["Measured share"][list(SHARES)].to_dict() == pytest.approx(SHARES)


def test_the_exported_ranking_counts_only_the_ranked_samples(export):
    found = pd.read_csv(export(with_a_sparse_row(), "ranking.csv"), index_col=0)["Rank by PC1"]
    assert found.iloc[:-1].tolist() == list(range(1, 60)) and np.isnan(found["s1"])


def test_new_rows_have_their_own_shares(analyse, export):
    new = analyse(with_a_sparse_row(8)).origin.id
    found = pd.read_csv(export(measurements(), f"new-rows.csv?rows={new}"), index_col=0)
    assert found["Measured share"][list(SHARES)].to_dict() == pytest.approx(SHARES)


@pytest.mark.parametrize("name", ["prepared.csv", "rebuilt.csv"])
def test_tables_of_values_name_their_estimated_cells(export, name):
    table = with_a_sparse_row().rename(columns={"m2": "=2+2"})
    found = pd.read_csv(export(table, f"{name}?decimal=,"), sep=";", keep_default_na=False)
    assert found.iloc[:3, -1].tolist() == ["'=2+2; m3; m4; m5", "'=2+2", ""]
    assert found.columns[-1] == "Estimated cells"
    assert pd.read_csv(export(measurements(), name)).columns[-1] == "m5"


@pytest.mark.parametrize("title", ["Prepared table", "Rebuilt table"])
def test_the_workbook_sets_estimated_cells_in_italics(export, title):
    header, *rows = openpyxl.load_workbook(export(with_a_sparse_row(), "results.xlsx"))[title].rows
    marked = [
        (row[0].value, heading.value)
        for row in rows
        for heading, cell in zip(header, row, strict=True)
        if cell.font.italic
    ]
    assert marked == [("s1", "m2"), ("s1", "m3"), ("s1", "m4"), ("s1", "m5"), ("s2", "m2")]
    assert rows[1][-1].value == "m2"


def test_the_report_keeps_the_share_where_it_cuts_a_wide_table(export):
    table = measurements(40, 16)
    table.loc[0, "m2"] = np.nan
    scores = (
        export(table, "report.html?k=14").read().decode().split("<summary>Scores")[1].split("</table>")[0]
    )
    assert "PC13" not in scores and "Measured share" in scores and "0.9375" in scores
