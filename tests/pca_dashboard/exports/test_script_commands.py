"""The exported scripts as commands: their exit status, their files, and computers that are not in UTF-8."""

import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.exports.scripts import write_scripts
from tests.running import required
from tests.tables import measurements, numbers_of

WITHOUT_UTF8 = {"score.py": {"PYTHONIOENCODING": "cp1252"}, "score.R": {"LC_ALL": "C"}}
WITHOUT_UTF8 |= {"pca.py": WITHOUT_UTF8["score.py"], "pca.R": WITHOUT_UTF8["score.R"]}
scorers = pytest.mark.parametrize("script", ["score.py", "score.R"])
refitting = pytest.mark.parametrize(("script", "language"), [("pca.py", "python"), ("pca.R", "r")])


@pytest.fixture
def command(tmp_path, script):
    """Exports an analysis, and runs the script in that folder on a console that is not in UTF-8."""

    def run(analysis, *arguments):
        write_scripts(analysis, tmp_path / "scripts.zip")
        zipfile.ZipFile(tmp_path / "scripts.zip").extractall(tmp_path)
        program = sys.executable
        if script.endswith(".R"):
            program = required(shutil.which("Rscript"), "Install R (Debian: r-cran-jsonlite).")
        return subprocess.run(
            [program, script, *arguments],
            cwd=tmp_path,
            env=os.environ | WITHOUT_UTF8[script],
            capture_output=True,
            encoding="cp1252",
            errors="replace",
        )

    return run


def korean():
    table = measurements().rename(columns={"name": "이름, 시료", "m1": "온도계", "m2": 'Größe "µ"'})
    return table.replace({"s1": "시료 하나", "s2": "Zoë", "north": "북"})


@scorers
def test_scoring_nothing_is_a_failure_and_scoring_something_is_not(analyse, command, tmp_path):
    analysis = analyse(measurements(), adjust="site")
    for sites, status, words in [
        (["east", "east"], 1, "Its site is a level that the model lacks"),
        ([], 1, "no row under its header"),
        (["east", "west"], 0, "Scored 1 of 2 rows"),
    ]:
        measurements(len(sites)).assign(site=sites).to_csv(tmp_path / "rows.csv", index=False)
        done = command(analysis, "rows.csv", "out.csv")
        assert done.returncode == status and words in done.stdout + done.stderr


@scorers
@pytest.mark.parametrize("target", ["rows.csv", "./data/../rows.csv", "model.json"])
def test_a_scorer_does_not_overwrite_what_it_reads(analyse, command, tmp_path, target):
    (tmp_path / "rows.csv").write_text(text := measurements(3).to_csv(index=False))
    done = command(analyse(measurements()), "rows.csv", target)
    assert done.returncode == 1 and "would overwrite" in done.stderr
    assert (tmp_path / "rows.csv").read_text() == text and (tmp_path / "model.json").read_text()[0] == "{"


@scorers
def test_a_scorer_keeps_names_in_any_language(analyse, command, tmp_path):
    korean().to_csv(tmp_path / "rows.csv", index=False)
    done = command(analyse(korean(), adjust="site", names=["1:크기"]), "rows.csv", "결과.csv")
    assert (done.returncode, done.stderr) == (0, "")
    scored = pd.read_csv(tmp_path / "결과.csv")
    assert scored.Sample.tolist() == korean().iloc[:, 0].tolist() and scored["크기"].notna().all()


@refitting
@pytest.mark.parametrize("rotation", ["none", "promax"])
def test_a_refit_keeps_names_in_any_language(analyse, command, tmp_path, language, rotation):
    done = command(analyse(korean(), names=["1:크기"], rotation=rotation))
    assert (done.returncode, done.stderr) == (0, "")
    last = "eigenvalues" if rotation == "none" else "correlations"
    scores, axes, components = (
        pd.read_csv(tmp_path / f"{name}-{language}.csv", index_col=0) for name in ("scores", "axes", last)
    )
    assert scores.index.tolist() == korean().iloc[:, 0].tolist()
    assert axes.index.tolist() == korean().columns[2:].tolist()
    assert scores.columns[0] == axes.columns[0] == components.index[0] == "크기"


@refitting
@pytest.mark.parametrize("settings", [{}, {"center": False}, {"center": False, "rotation": "varimax"}])
def test_a_refit_takes_a_single_variable(analyse, command, tmp_path, language, settings):
    done = command(analyse(measurements(), without_variables="2-5", scale=False, **settings))
    assert (done.returncode, done.stderr) == (0, "")
    x = numbers_of(measurements())[:, :1]
    expected = x - x.mean() if settings.get("center", True) else x
    scores = pd.read_csv(tmp_path / f"scores-{language}.csv", index_col=0).to_numpy()
    assert_allclose(scores / np.linalg.norm(scores), expected / np.linalg.norm(expected))
