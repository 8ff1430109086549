"""The library makes every result and export from a table and a view, with no server and no data folder."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.results.json_results import RESULTS
from pca_dashboard.results.sheets import SHEETS, offered
from tests.pca_dashboard.without_a_server import MIXED, NEW, PLAIN, POINTS, analyses
from tests.tables import expected_scores, lapack_pca, numbers_of

X = numbers_of(PLAIN)
Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
EIGENVALUES, AXES, SCORES = lapack_pca(X)
EVERYTHING = {
    *(f"{name}.json" for name in RESULTS),
    *(f"{name}.csv" for name in SHEETS),
    "results.xlsx",
    "scripts.zip",
    "model.json",
}
OF_NEW_ROWS = {"projection.json", "new-rows.csv"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The folder that the other process worked in, which was also its home, and what it imported."""
    folder = tmp_path_factory.mktemp("library")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PCA_", "XDG_"))}
    environment |= {"PYTHONPATH": str(Path(__file__).parents[2]), "HOME": str(folder)}
    command = [sys.executable, "-m", "tests.pca_dashboard.without_a_server"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder, set(done.stdout.split())


@pytest.fixture
def folder(run):
    return run[0]


@pytest.fixture
def read(folder):
    def read(name):
        path = folder / name
        return json.loads(path.read_text("utf-8")) if path.suffix == ".json" else pd.read_csv(path)

    return read


def test_no_part_of_a_server_is_imported(run):
    _, imported = run
    assert "pca_dashboard" in imported
    assert not imported & {"pca_server", "layouts", "callbacks", "app", "flask", "dash", "sqlite3"}


def test_everything_that_applies_is_made_and_nothing_else_is_written(folder):
    assert {one.name: {file.name for file in one.iterdir()} for one in folder.iterdir()} == {
        "groups": EVERYTHING - OF_NEW_ROWS,
        "categories": EVERYTHING - OF_NEW_ROWS - {"members.csv"},
        "new rows": EVERYTHING - {"members.csv"},
        "distances": {"mds.json", "variables.json", "mds.csv", "results.xlsx"},
    }


def test_each_table_is_offered_where_its_needs_are_met():
    always = {"scores", "axes", "loadings", "quality", "eigenvalues", "diagnostics", "rebuilt", "prepared"}
    assert {name: set(offered(analysis)) for name, analysis in analyses().items()} == {
        "groups": {*always, "groups", "members"},
        "categories": {*always, "groups", "levels", "structure", "components"},
        "new rows": {*always, "groups", "new-rows"},
        "distances": {"mds"},
    }


def test_the_json_has_numpys_numbers(read):
    pca, diagnostics = read("groups/pca.json"), read("groups/diagnostics.json")
    assert pca["samples"] == PLAIN["name"].tolist()
    assert_allclose(pca["eigenvalues"], EIGENVALUES)
    assert_allclose(pca["axes"], AXES)
    assert_allclose(pca["scores"], SCORES)
    assert_allclose(read("groups/components.json")["loadings"], AXES * np.sqrt(EIGENVALUES[:2]))
    assert_allclose(diagnostics["variable_contribution_percent"], 100 * AXES**2)
    assert_allclose(diagnostics["t2"], (SCORES**2 / EIGENVALUES[:2]).sum(axis=1))
    assert_allclose(diagnostics["q"], ((Z - SCORES @ AXES.T) ** 2).sum(axis=1))
    means = pd.DataFrame(SCORES).groupby(PLAIN["site"]).transform("mean").to_numpy()
    assert read("groups/clusters.json")["samples"] == pca["samples"]
    assert_allclose(read("new rows/groups.json")["eta_squared"], means.var(axis=0) / SCORES.var(axis=0))


def test_the_csv_files_have_numpys_numbers_with_their_labels(read):
    scores, axes = read("groups/scores.csv"), read("groups/axes.csv")
    assert list(scores) == ["name", "site", "Cluster", "PC1", "PC2"]
    assert scores[["name", "site"]].equals(PLAIN[["name", "site"]])
    assert axes["Variable"].tolist() == ["m1", "m2", "m3", "m4", "m5"]
    assert_allclose(numbers_of(scores), SCORES)
    assert_allclose(numbers_of(axes), AXES)
    assert_allclose(read("groups/eigenvalues.csv")["Share"], EIGENVALUES / 5)
    assert_allclose(read("groups/quality.csv")["Communality"], AXES**2 @ EIGENVALUES[:2])
    assert_allclose(read("groups/ranking.csv")["PC1"], np.sort(SCORES[:, 0])[::-1])
    rebuilt = SCORES @ AXES.T * X.std(axis=0, ddof=1) + X.mean(axis=0)
    assert_allclose(numbers_of(read("groups/rebuilt.csv")), rebuilt)
    means = read("new rows/groups.csv").pivot_table("Mean", "Level", "Variable")
    assert_allclose(means, PLAIN.groupby("site").mean(numeric_only=True))


def test_the_workbook_the_model_and_the_archive_have_them_too(folder, read):
    book = pd.read_excel(folder / "groups/results.xlsx", sheet_name=None, engine="openpyxl")
    assert_allclose(numbers_of(book["Scores"]), SCORES)
    model = read("groups/model.json")
    assert_allclose((X - model["origin"]) * model["weights"] @ model["score_weights"], SCORES)
    with zipfile.ZipFile(folder / "groups/scripts.zip") as archive:
        assert json.loads(archive.read("model.json")) == model
        assert_allclose(numbers_of(pd.read_csv(archive.open("prepared.csv"))), X)


def test_a_category_takes_part_as_weighted_indicators(read):
    x, indicators = numbers_of(MIXED), pd.get_dummies(MIXED["drink"]).to_numpy(float)
    shares = indicators.mean(axis=0)
    z = np.hstack([(x - x.mean(axis=0)) / x.std(axis=0), (indicators - shares) / np.sqrt(shares)])
    expected = np.linalg.svd(z, compute_uv=False)[:6] ** 2 / len(z)
    assert_allclose(read("categories/pca.json")["eigenvalues"], expected)
    means = read("categories/scores.csv").groupby("drink")[["RC1", "RC2"]].mean()
    assert_allclose(read("categories/levels.csv")[["RC1", "RC2"]], means)


def test_new_rows_are_placed_by_the_first_tables_fit(read):
    expected = expected_scores(X, numbers_of(NEW))
    assert_allclose(read("new rows/projection.json")["scores"], expected)
    assert_allclose(read("new rows/new-rows.csv")[["PC1", "PC2"]], expected)


def test_the_map_of_euclidean_distances_is_the_pca_of_their_points(folder, read):
    expected = np.abs(lapack_pca(POINTS, scale=False)[2])
    book = pd.read_excel(folder / "distances/results.xlsx", sheet_name=None, engine="openpyxl")
    assert list(book) == ["MDS coordinates", "Settings", "Notes"]
    assert_allclose(np.abs(read("distances/mds.json")["coordinates"]), expected)
    assert_allclose(np.abs(numbers_of(read("distances/mds.csv"))), expected)
    assert_allclose(np.abs(numbers_of(book["MDS coordinates"])), expected)
