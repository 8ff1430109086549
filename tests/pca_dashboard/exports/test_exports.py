import csv
import io
import runpy
import shutil
import subprocess
import warnings
import zipfile
from importlib.metadata import version

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_dashboard
from pca_dashboard.exports import methods
from pca_dashboard.exports.csv_file import csv_chunks
from pca_dashboard.exports.scripts import write_scripts
from pca_dashboard.exports.workbook import write_workbook
from pca_dashboard.results import sheets
from tests.running import required
from tests.tables import SURVEY, lapack_pca, measurements, mixed, numbers_of, with_a_sparse_row

AWKWARD = ["=1+1", "@SUM(A1)", "-2+3", "-5", 'a "b", c', "国語", "007", "NA", "https://example.org"]


def awkward():
    table = measurements(len(AWKWARD)).assign(name=AWKWARD)
    return table.rename(columns={"m1": "=m1"})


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


@pytest.mark.parametrize("asked", [{"tab": "distances"}, {"distance": "manhattan"}])
def test_the_workbook_has_the_map_once_it_was_asked_for(analyse, tmp_path, asked):
    write_workbook(analyse(measurements(), **asked), tmp_path / "book.xlsx")
    assert "MDS coordinates" in openpyxl.load_workbook(tmp_path / "book.xlsx").sheetnames


def test_a_workbook_reports_rising_progress(analyse, tmp_path):
    done = []
    write_workbook(analyse(measurements()), tmp_path / "book.xlsx", done.append)
    assert done == sorted(done) and done[0] == 0 and 0.5 < done[-1] <= 1


def test_the_workbook_has_the_tables_settings_and_notes_with_text_as_text(analyse, tmp_path):
    table = awkward()
    table.loc[2, "m2"] = np.nan
    write_workbook(analyse(table, missing="mean"), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert {
        "Scores",
        "Axes",
        "Loadings",
        "Eigenvalues",
        "Diagnostics",
        "Rebuilt table",
    } < set(book.sheetnames)
    assert "MDS coordinates" not in book.sheetnames
    names = book["Scores"]["A"][1:]
    assert [cell.value for cell in names] == AWKWARD
    assert {(cell.data_type, cell.hyperlink) for cell in names} == {("s", None)}
    filled = table.fillna({"m2": table["m2"].mean()})
    assert_allclose([cell.value for cell in book["Eigenvalues"]["B"][1:]], lapack_pca(numbers_of(filled))[0])
    assert ("missing", "mean") in book["Settings"].values
    assert any("Filled 1 missing cell" in note for (note,) in book["Notes"].values)


def test_a_sheet_too_wide_for_excel_is_named_and_not_cut(analyse, tmp_path):
    write_workbook(analyse(measurements(3, 16_400)), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx", read_only=True)
    assert "Rebuilt table" not in book.sheetnames
    assert ("“Rebuilt table” is too large for a workbook. Export it as CSV.",) in book["Notes"].values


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


def test_the_workbook_has_number_formats_widths_and_the_loadings_table(analyse, tmp_path):
    table = SURVEY.replace("Aesthetics", "=How good it looks on a desk")
    write_workbook(analyse(table, names=["1:=Style"]), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert [cell.number_format for cell in book["Eigenvalues"][2][1:]] == ["0.000", "0.0%", "0.0%"]
    assert book["Loadings"].column_dimensions["A"].width > 28 > book["Scores"].column_dimensions["A"].width
    header, first, *_ = book["Loadings table"].rows
    assert [cell.value for cell in header] == ["Variable", "=Style", "PC2", "Communality"]
    assert [cell.value for cell in first][:3] == [
        "=How good it looks on a desk",
        pytest.approx(0.929948),
        None,
    ]
    assert first[1].font.b and first[1].number_format == "0.00"
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type == "f"]


def test_the_methods_paragraph_says_what_was_done(analyse):
    assert methods.paragraph(analyse(SURVEY)) == (
        "Principal component analysis was applied to 16 samples and 4 variables. The analysed table had no "
        "missing values. Variables were centred and scaled to unit variance, with the divisor n − 1. Each "
        "row was treated as an independent sample. The Kaiser–Meyer–Olkin measure was 0.68, and Bartlett's "
        "test of sphericity gave χ²(6) = 23.83, p < 0.001. Parallel analysis by sign flips, with a search "
        "for components that stronger ones hide, suggested 1 component. We kept 2 components, holding "
        "84.8% of the variance (PC1 60.8% and PC2 24.0%). Each axis was signed so that its largest weight "
        f"is positive. The software was PCA Dashboard {pca_dashboard.__version__}, with NumPy "
        f"{version('numpy')} and SciPy {version('scipy')}."
    )
    changed = methods.paragraph(analyse(SURVEY, without_rows="3", transform="log", top=3, flip="1"))
    for words in ("excluded 1 sample (P3)", "natural logarithms", "3 most variable of 4", "PC1 was flipped"):
        assert words in changed
