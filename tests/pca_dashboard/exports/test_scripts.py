import csv
import runpy
import shutil
import subprocess
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.exports.scripts import write_scripts
from tests.pca_dashboard.exports.awkward import AWKWARD, awkward
from tests.running import required
from tests.tables import SURVEY, mixed, with_a_sparse_row


@pytest.fixture
def run_script(tmp_path, monkeypatch, capfd):
    """Runs an exported script, and returns what it wrote to stderr."""

    def run_script(name):
        monkeypatch.chdir(tmp_path)
        if name.endswith(".R"):
            rscript = required(shutil.which("Rscript"), "Install R (Debian: r-base-core).")
            subprocess.run([rscript, name], check=True)
        else:  # in this process, since a new one spends two seconds on importing scikit-learn
            with warnings.catch_warnings(action="error"):
                runpy.run_path(name, run_name="__main__")
        return capfd.readouterr().err

    return run_script


@pytest.mark.parametrize(("language", "script"), [("python", "pca.py"), ("r", "pca.R")])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scale": False, "flip": "2", "k": 3},
        {"center": False, "ddof": 0},
        {"pareto": True, "transform": "log", "without_rows": "2", "k": 1},
        {"rotation": "varimax", "k": 3, "flip": "2"},
        {"rotation": "promax", "k": 3, "flip": "1", "scale": False},
        {"rotation": "oblimin", "k": 5, "flip": "3", "center": False},
        {"rotation": "oblimin", "k": 1},
        {"category": ["site"], "k": 3, "rotation": "promax"},
        {"category": ["site"], "center": False, "scale": False, "ddof": 0},
    ],
)
def test_the_scripts_give_the_pages_numbers_and_signs(
    analyse, run_script, tmp_path, language, script, settings
):
    analysis = analyse(
        awkward().assign(level=14.62).rename(columns={"m2": "-ctrl", "m3": "+SUM(A1)"}), **settings
    )
    write_scripts(analysis, tmp_path / "scripts.zip")
    zipfile.ZipFile(tmp_path / "scripts.zip").extractall(tmp_path)
    assert run_script(script) == ""
    eigenvalues, axes, scores = (
        pd.read_csv(tmp_path / f"{name}-{language}.csv", index_col=0).to_numpy()
        for name in ("eigenvalues", "axes", "scores")
    )
    model, k = analysis.fit.model, analysis.k
    assert_allclose(eigenvalues.T, [model.eigenvalues[:k], model.explained_ratio[:k]], rtol=1e-8)
    assert_allclose(axes, analysis.components.axes(range(k)), atol=1e-8)
    assert_allclose(scores, analysis.components.scores(range(k)), atol=1e-7)
    written = [
        pd.read_csv(tmp_path / f"{name}-{language}.csv", dtype=str, keep_default_na=False).iloc[:, 0].tolist()
        for name in ("scores", "axes")
    ]
    assert written[0][-7:] == AWKWARD[2:] and written[0][0] == "'=1+1"
    assert written[1][:4] == ["'=m1", "-ctrl", "'+SUM(A1)", "m4"]
    assert "m1" not in (tmp_path / script).read_text()


@pytest.mark.parametrize(("language", "script"), [("python", "pca.py"), ("r", "pca.R")])
def test_the_scripts_skip_the_column_that_names_estimated_cells(
    analyse, run_script, tmp_path, language, script
):
    analysis = analyse(with_a_sparse_row())
    write_scripts(analysis, tmp_path / "scripts.zip")
    zipfile.ZipFile(tmp_path / "scripts.zip").extractall(tmp_path)
    assert (
        pd.read_csv(tmp_path / "prepared.csv").columns[-1] == "Estimated cells" and run_script(script) == ""
    )
    scores = pd.read_csv(tmp_path / f"scores-{language}.csv", index_col=0)
    assert_allclose(scores, analysis.components.scores([0, 1]), atol=1e-7)


@pytest.mark.parametrize(("language", "script"), [("python", "pca.py"), ("r", "pca.R")])
@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])
def test_the_scripts_of_an_mca_apply_the_exported_rotation(
    analyse, run_script, tmp_path, language, script, rotation
):
    analysis = analyse(mixed()[["site", "drink", "sugar"]], rotation=rotation, k=3, flip="2")
    write_scripts(analysis, tmp_path / "scripts.zip")
    zipfile.ZipFile(tmp_path / "scripts.zip").extractall(tmp_path)
    assert run_script(script) == ""
    shown = analysis.components
    for name, expected in {
        "scores": shown.scores,
        "loadings": shown.loadings,
        "correlations": shown.intercorrelations,
    }.items():
        assert_allclose(
            pd.read_csv(tmp_path / f"{name}-{language}.csv", index_col=0), expected([0, 1, 2]), atol=1e-9
        )


@pytest.mark.parametrize(("language", "script"), [("python", "pca.py"), ("r", "pca.R")])
@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])
def test_the_rotation_is_carried_over_to_axes_that_are_tied_or_mirrored(
    analyse, run_script, tmp_path, language, script, rotation
):
    # The variances are 9, 4, 4, 1 and 0.25, so PC2 and PC3 may lie anywhere in their plane.
    random = np.random.default_rng(0)
    noise = random.normal(size=(40, 5))
    scores = np.linalg.qr(noise - noise.mean(axis=0)).Q * np.sqrt(39) * [3, 2, 2, 1, 0.5]
    table = pd.DataFrame(scores @ np.linalg.qr(random.normal(size=(5, 5))).Q).add_prefix("m")
    analysis = analyse(table, k=3, scale=False, rotation=rotation, flip="1,3")
    write_scripts(analysis, tmp_path / "scripts.zip")
    zipfile.ZipFile(tmp_path / "scripts.zip").extractall(tmp_path)
    shown, kept = analysis.components, [0, 1, 2]
    axes = pd.read_csv(tmp_path / "unrotated-axes.csv", index_col=0)
    matrix = pd.read_csv(tmp_path / "rotation.csv", index_col=0)
    assert_allclose((axes * [3, 2, 2]) @ matrix * [-1, 1, -1], shown.loadings(kept), atol=1e-9)

    # Export the same rotation as a solver with other, equally right, axes would have done.
    other = np.array([[-1, 0, 0], [0, 0.6, -0.8], [0, 0.8, 0.6]])
    (axes @ other).to_csv(tmp_path / "unrotated-axes.csv")
    pd.DataFrame(other.T @ matrix.to_numpy()).to_csv(tmp_path / "rotation.csv")
    assert run_script(script) == ""
    expected = {"scores": shown.scores, "loadings": shown.loadings, "correlations": shown.intercorrelations}
    for name, of_the_page in expected.items():
        found = pd.read_csv(tmp_path / f"{name}-{language}.csv", index_col=0)
        assert_allclose(found, of_the_page(kept), atol=1e-9)


@pytest.mark.parametrize(("language", "script"), [("python", "pca.py"), ("r", "pca.R")])
def test_the_scripts_use_the_components_names_and_hold_none(analyse, run_script, tmp_path, language, script):
    names = ['=stop("x")', "NA", '"); 国語 \\', "-Crime"]
    write_scripts(
        analyse(SURVEY, k=4, names=[f"{j}:{name}" for j, name in enumerate(names, 1)]), tmp_path / "s.zip"
    )
    zipfile.ZipFile(tmp_path / "s.zip").extractall(tmp_path)
    assert run_script(script) == "" and "stop(" not in (tmp_path / script).read_text()
    for table in ("scores", "axes"):
        header = next(csv.reader((tmp_path / f"{table}-{language}.csv").read_text("utf-8").splitlines()))
        assert header[1:] == [f"'{names[0]}", *names[1:]]
