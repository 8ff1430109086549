import io
import json
import runpy
import shutil
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.exports.scripts import write_scripts
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.prepare.transforms import TRANSFORMS
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.stored import StoredView
from pca_server.uploads import intake
from tests.running import required
from tests.tables import expected_scores, measurements, mixed, numbers_of, questionnaire


@pytest.fixture(params=["score.py", "score.R"])
def run_scorer(request, tmp_path):
    """Exports an analysis, and gives what its scorer makes of a file."""

    def run(analysis, content):
        write_scripts(analysis, tmp_path / "scripts.zip")
        zipfile.ZipFile(tmp_path / "scripts.zip").extractall(tmp_path / "the model")
        script, rows, out = (
            tmp_path / "the model" / request.param,
            tmp_path / "rows.csv",
            tmp_path / "out.csv",
        )
        rows.write_bytes(content)
        if request.param == "score.py":
            runpy.run_path(str(script))["main"](rows, out)
        else:
            rscript = required(shutil.which("Rscript"), "Install R (Debian: r-cran-jsonlite).")
            done = subprocess.run([rscript, script, rows, out], capture_output=True, text=True)
            if done.returncode:
                raise ValueError(done.stderr)
            assert done.stderr == ""
        return pd.read_csv(out)

    return run


def upload(services, content, reading=None, **options):
    incoming = intake.Incoming(io.BytesIO(content), len(content))
    return intake.upload(services, incoming, "rows.csv", reading or Reading(), **options)[0]


def as_csv(table, **options):
    return table.to_csv(index=False, **options).encode()


def assert_like_the_page(scored, analysis, content):
    rows = upload(analysis.origin.services, content, like=analysis.origin.dataset, new_rows=True)
    page = projection.new_rows(analysis.changed(rows=rows.id))
    found = outliers.projected_distances(analysis, page, analysis.view.confidence)
    assert np.flatnonzero(scored["Not scored"].isna()).tolist() == sorted(page.rows)
    ours, kept = scored.iloc[page.rows], analysis.components.kept
    assert_allclose(ours[analysis.components.names(kept)], page.scores(kept), rtol=1e-8, atol=1e-9)
    assert_allclose(ours[["T2", "Q"]].T, [found.t2, found.q], rtol=1e-7, atol=1e-12)
    assert ours["Beyond a limit"].tolist() == (found.excess > 1).tolist()
    return page


def two_months():
    """The second has gaps, an empty row, a fault, a zero, a negative value, a flat row and a new site."""
    table = measurements(80, 14).assign(drink=mixed(80).drink, m15=np.nan)
    table.loc[::5, "m15"] = np.arange(16) + 1.5  # mostly empty, so it is set aside
    table.loc[[3, 62, 63, 63, 63], "m2"] = table.loc[[7, 63, 64], "m1"] = table.loc[63, "m14"] = np.nan
    names = [f"m{j + 1}" for j in range(15)]
    table.loc[65, names], table.loc[66, names] = np.nan, 50.1
    table.loc[67, "m3"], table.loc[68, "m4"], table.loc[69, "m5"], table.loc[70, "site"] = 90, 0, -2, "east"
    return table[:60], table[60:]


@pytest.mark.parametrize(
    "settings",
    [
        *({"transform": name} for name in TRANSFORMS),
        {"transform": "log,differences", "k": 1},
        {"transform": "zeros_as_missing,log", "pareto": True, "missing": "mean"},
        {"transform": "snv,savgol", "window": 5, "derivative": 2, "scale": False, "top": 6},
        {"transform": "savgol,msc", "window": 7, "derivative": 0, "without_variables": "3", "ddof": 0},
        {"missing": "drop", "center": False, "top": 4},
        {"adjust": "site", "category": ["drink"], "rotation": "oblimin", "k": 3, "flip": "2", "level": 0.8},
        {"category": ["site", "drink"], "without_variables": "1-15"},
        {"without_variables": "2-15", "k": 1},
    ],
    ids=lambda settings: ",".join(map(str, settings.values())),
)
def test_a_scorer_gives_the_pages_scores_distances_and_alarms(analyse, run_scorer, settings):
    first, second = two_months()
    analysis, content = analyse(first, **settings), as_csv(second.iloc[:, ::-1].rename(columns=str.upper))
    scored = run_scorer(analysis, content)
    assert scored.Sample.tolist() == second.name.tolist()
    assert_like_the_page(scored, analysis, content)


@pytest.mark.parametrize("settings", [{}, {"scale": False, "k": 3}, {"category": ["drink"]}], ids=str)
def test_a_scorer_gives_the_pages_alarms_for_many_gaps_and_uneven_batches(analyse, run_scorer, settings):
    table = measurements(120, 6).assign(drink=mixed(120).drink, m7=4.5)
    table["site"] = ["alone", *["pair"] * 2, *["many", "more"] * 28, "many", *["alone", "pair", "many"] * 20]
    names = [f"m{j + 1}" for j in range(7)]
    shares = np.repeat([0.1, 0.5], 60)[:, None]
    table[names] = table[names].mask(np.random.default_rng(0).random((120, 7)) < shares)
    analysis, content = analyse(table[:60], adjust="site", **settings), as_csv(table[60:])
    assert_like_the_page(run_scorer(analysis, content), analysis, content)


def test_the_scores_are_lapacks_and_a_fault_raises_the_alarm(analyse, run_scorer):
    table = measurements(70)
    table.loc[69, "m2"] += 9
    scored = run_scorer(analyse(table[:60]), as_csv(table[60:]))
    assert_allclose(scored[["PC1", "PC2"]], expected_scores(numbers_of(table[:60]), numbers_of(table[60:])))
    assert scored["Beyond a limit"].iloc[-1] == 1 and scored["Beyond a limit"].sum() < 4


@pytest.mark.parametrize("spelling", ["%d.%m.%y", "%m/%d/%Y", "%Y-%m-%d %H:%M"])
def test_differences_follow_the_dates_and_not_the_file(analyse, run_scorer, spelling):
    table = measurements(80).assign(name=pd.date_range("1999-10-20", periods=80).strftime(spelling))
    analysis = analyse(table[:60][::-1], transform="differences")
    rows = table[60:].sample(frac=1, random_state=0)
    assert_like_the_page(scored := run_scorer(analysis, as_csv(rows)), analysis, as_csv(rows))
    assert scored.Sample.tolist() == rows.name.tolist()


def test_dates_that_it_cannot_order_are_refused(analyse, run_scorer):
    table = measurements(80).assign(name=pd.date_range("2020-10-20", periods=80).strftime("%d %b %Y"))
    with pytest.raises(ValueError, match="Write the dates as 2024-01-31"):
        run_scorer(analyse(table[:60], transform="differences"), as_csv(table[60:]))


def test_it_reads_rows_that_are_saved_as_the_first_file_was(analyse, services, run_scorer):
    table = measurements(70).rename(columns={"m1": "온도 측정값", "m2": "압력 측정값", "name": "시료 이름"})
    table.loc[[5, 61], "m3"] = -999

    def saved(rows):
        return ("월간 보고서\n\n" + rows.to_csv(index=False, sep=";", decimal=",")).encode("cp949")

    dataset = upload(services, saved(table[:60]), Reading(missing_codes=("-999",), encoding="euc-kr"))
    analysis = StoredView(services, dataset, View()).analysis.changed(
        clusters=3, cluster_names=["2:중간"], names=["1:크기"]
    )
    scored = run_scorer(analysis, saved(table[60:]))
    page = assert_like_the_page(scored, analysis, saved(table[60:]))
    nearest = analysis.clustering.nearest(page.values)
    assert scored.Cluster.tolist() == [["Cluster 1", "중간", "Cluster 3"][code] for code in nearest]


@pytest.mark.parametrize("layout", ["transposed", "no header", "words"])
def test_it_reads_other_layouts(analyse, run_scorer, layout):
    words = dict(enumerate(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], 1))
    table = questionnaire(80)

    def saved(rows):
        if layout == "transposed":
            return rows.set_index("name").T.to_csv(index_label="item")
        return (
            rows.iloc[:, 1:].to_string(header=False, index=False)
            if layout == "no header"
            else rows.astype(object).replace(words).to_csv(index=False)
        )

    scored = run_scorer(
        analyse(saved(table[:60]), Reading(transpose=layout == "transposed")), saved(table[60:]).encode()
    )
    assert_allclose(scored[["PC1", "PC2"]], expected_scores(numbers_of(table[:60]), numbers_of(table[60:])))


def test_a_far_code_is_missing_as_on_the_page(analyse, run_scorer):
    table = measurements(70).assign(balance=(900 * np.sin(np.arange(70))).round(1))
    table.loc[[3, 8, 20, 62], "m1"] = table.loc[[5, 30, 64], "m2"] = -200
    table.loc[66, ["m3", "balance"]] = -200  # a code in a further column, and a value that could be measured
    analysis = analyse(table[:60])
    scored = run_scorer(analysis, as_csv(table[60:]))
    blanked = table[60:].replace({name: {-200: np.nan} for name in ("m1", "m2", "m3")})
    assert_like_the_page(scored, analysis, as_csv(blanked))


@pytest.mark.parametrize(("tick", "gap", "gaps"), [("x", "", None), ("1", "", None), ("3", "-", "zero")])
def test_gaps_are_zeros_as_in_the_first_file(analyse, run_scorer, tick, gap, gaps):
    is_ticked = np.random.default_rng(0).random((70, 4)) < [0.3, 0.4, 0.5, 0.6]
    table = (
        pd.DataFrame(np.where(is_ticked, tick, gap)).add_prefix("kind ").rename("s{}".format).reset_index()
    )
    scored = run_scorer(analyse(table[:60], Reading(gaps=gaps)), as_csv(table[60:]))
    assert_allclose(scored[["PC1", "PC2"]], expected_scores(1.0 * is_ticked[:60], 1.0 * is_ticked[60:]))


def test_a_scored_row_of_a_swapped_table_lends_no_other_variable_its_scores(analyse, run_scorer):
    table = measurements(70)[["name", "m1", "m2", "m3"]].assign(m3=np.random.default_rng(0).poisson(2, 70))
    table.insert(1, "visits", np.resize(["0", "1-2", "3-5"], 70))
    scale = {"columns": ["visits"], "scores": {"0": 1, "1-2": 2, "3-5": 3}}
    reading = Reading(transpose=True, scales=[scale], roles={"visits": "variable"})
    first, second = (part.set_index("name").T.to_csv(index_label="item") for part in (table[:60], table[60:]))
    x = table[["m1", "m2", "m3"]].assign(visits=np.arange(70) % 3).to_numpy(float)
    scored = run_scorer(analyse(first, reading), second.encode())
    assert_allclose(scored[["PC1", "PC2"]], expected_scores(x[:60], x[60:]))


def test_bad_cells_and_lacking_columns_are_named_and_names_stay_text(analyse, run_scorer):
    analysis, rows = analyse(measurements(), names=['1:=stop("x")']), measurements(3).astype(object)
    rows.loc[0, "name"], rows.loc[1, "m2"] = "=1+1", "5O.2"
    scored = run_scorer(analysis, as_csv(rows))
    assert scored["Not scored"].fillna("").tolist() == ["", "m2 is no plain number: 5O.2", ""]
    assert scored.Sample[0] == "'=1+1" and scored.columns[1] == '\'=stop("x")' and np.isnan(scored.Q[1])
    with pytest.raises(ValueError, match="lack 1 of the model's columns: m4"):
        run_scorer(analysis, as_csv(rows.drop(columns="m4")))


def test_the_model_has_a_version_and_nothing_of_an_ignored_column(analyse, tmp_path):
    table = measurements().assign(salary=np.resize(["Never", "Sometimes", "Often", "Always"], 60))
    analysis = analyse(table, Reading(ignore=("salary",)))
    write_scripts(analysis, tmp_path / "scripts.zip")
    text = zipfile.ZipFile(tmp_path / "scripts.zip").read("model.json").decode()
    assert json.loads(text)["version"] == 2
    assert not any(secret in text for secret in ("salary", "Sometimes", analysis.origin.id))


def with_two_headers(rows):
    nm = 900 + 2 * np.arange(rows.shape[1] - 1)
    headers = [["Wavelength (nm)", *nm], ["Wavenumber (cm-1)", *(1e7 / nm).round(1)]]
    return pd.DataFrame([*headers, *rows.to_numpy().tolist()]).to_csv(index=False, header=False)


SAVED = {
    "by R": lambda rows: rows.set_index("name").to_csv(index_label=False, sep=" "),
    "unnamed first column": lambda rows: rows.rename(columns={"name": ""}).to_csv(index=False),
    "UTF-16": lambda rows: rows.to_csv(index=False, sep="\t", decimal=",").encode("utf-16"),
    "thousands": lambda rows: rows.to_csv(index=False, float_format=lambda value: f"{value:,.2f}"),
    "a total": lambda rows: (
        rows.to_csv(index=False) + f"Total,{','.join(map(str, numbers_of(rows).sum(axis=0)))}\n"
    ),
    "two headers": with_two_headers,
}


@pytest.mark.parametrize("way", SAVED)
def test_only_the_samples_are_scored_and_each_under_its_name(analyse, services, run_scorer, way):
    table = measurements(70, 14).drop(columns="site")
    table.iloc[:, 1:] = (numbers_of(table) * 100).round(2)
    first, second = (
        one if isinstance(one, bytes) else one.encode() for one in map(SAVED[way], (table[:60], table[60:]))
    )
    scored = run_scorer(StoredView(services, upload(services, first), View()).analysis, second).dropna(
        subset="Q"
    )
    assert scored.Sample.tolist() == table.name[60:].tolist()
    assert_allclose(scored[["PC1", "PC2"]], expected_scores(numbers_of(table[:60]), numbers_of(table[60:])))


def test_what_is_not_one_table_of_text_is_refused(analyse, run_scorer):
    table = measurements().drop(columns="site")
    beside = pd.concat(
        [table.iloc[:, :4].assign(**{"": ""}), table.iloc[::-1, [0, 4, 5]].reset_index(drop=True)], axis=1
    )
    for content in (beside, table.melt("name").sort_values("name")):
        with pytest.raises(ValueError, match="Save the rows as one table"):
            run_scorer(analyse(content), as_csv(content))
    with pytest.raises(ValueError, match="no text in utf-8"):
        run_scorer(analyse(table), table.to_parquet())


@pytest.mark.parametrize(("separator", "decimal"), [(";", "."), (";", ","), ("\t", ",")])
def test_under_another_separator_three_decimals_are_not_taken_for_thousands(
    analyse, run_scorer, separator, decimal
):
    table = measurements(70).round(3)
    scored = run_scorer(
        analyse(table[:60]), as_csv(table[60:], sep=separator, decimal=decimal, float_format="%.3f")
    )
    assert_allclose(scored[["PC1", "PC2"]], expected_scores(numbers_of(table[:60]), numbers_of(table[60:])))


@pytest.mark.parametrize("settings", [{"adjust": "batch"}, {"category": ["batch"]}])
@pytest.mark.parametrize(
    ("levels", "respelled", "unknown"),
    [
        (["1", "2", "100000"], ["1.0", "02", "1e+05"], "3"),
        (["01.0", "2.0", "1000"], ["+1", "2,0", "1000.00"], "100"),
        (["1.5 mg", "North", "B7"], ["1.5mg", "north.", "Ｂ７"], "1.5"),
        (["AA", "Aa", "12345678901234567"], ["AA", "Aa", "12345678901234567.0"], "aa"),
    ],
)
def test_a_level_is_known_in_another_spelling(analyse, run_scorer, settings, levels, respelled, unknown):
    table = measurements(groups=levels).rename(columns={"site": "batch"})
    analysis = analyse(table, Reading(roles={"batch": "group"}), **settings)
    content = as_csv(table[:4].assign(batch=[*respelled, unknown]))
    scored = run_scorer(analysis, content)
    assert_allclose(scored[["PC1", "PC2"]][:3], analysis.components.scores([0, 1])[:3])
    assert scored["Not scored"][3] == "Its batch is a level that the model lacks"
    assert_like_the_page(scored, analysis, content)


def test_a_code_for_no_answer_is_known_with_decimals(analyse, run_scorer):
    table = questionnaire(80)
    table.iloc[::9, 1:4] = 99
    analysis, content = analyse(table[:60]), as_csv(table[60:].set_index("name").astype(float).reset_index())
    scored = run_scorer(analysis, content)
    assert scored.PC1.abs().max() < 10
    assert_like_the_page(scored, analysis, content)


def test_where_columns_are_not_found_the_encoding_is_named(analyse, services, run_scorer):
    table = measurements().rename(columns={"m1": "Größe"})
    first = upload(services, table.to_csv(index=False).encode("cp1252"), Reading(encoding="windows-1252"))
    with pytest.raises(ValueError, match=r"Read as cp1252, .* another encoding"):
        run_scorer(StoredView(services, first, View()).analysis, as_csv(table))


@pytest.mark.parametrize("transform", ["savgol", "savgol,snv", "differences,savgol", "msc"])
def test_a_baseline_and_a_flat_row_are_scored_as_on_the_page(analyse, run_scorer, transform):
    table = measurements(70, 24).drop(columns="site")
    table.iloc[:, 1:13] = np.tile(table[["m1"]], 12)
    table.iloc[65, 1:] = 50.1
    analysis, content = analyse(table[:60], transform=transform, window=5), as_csv(table[60:])
    assert_like_the_page(run_scorer(analysis, content), analysis, content)


def test_a_difference_is_taken_across_an_empty_row(analyse, run_scorer):
    table = measurements(70).drop(columns="site")
    table.iloc[64, 1:] = np.nan
    analysis = analyse(table[:60], transform="differences", without_rows="9")
    fitted = np.delete(np.diff(numbers_of(table[:60]), axis=0), 7, axis=0)
    expected = expected_scores(fitted, np.diff(numbers_of(table[60:].dropna()), axis=0))
    assert_allclose(run_scorer(analysis, as_csv(table[60:]))[["PC1", "PC2"]].dropna(), expected)
