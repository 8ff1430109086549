import datetime
import gzip

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits

RATINGS = np.random.default_rng(0).integers(1, 6, (1200, 3)).astype(float)
PEOPLE = pd.DataFrame(RATINGS, columns=["q1", "q2", "q3"]).assign(
    site=np.arange(1200) % 2 + 1.0, name=[f"p{at}" for at in range(1200)]
)
WORDS = dict(enumerate(["Bland", "Mild", "Warm", "Hot", "Fiery"], 1))
SITES = {"site": {1: "North", 2: "Süd"}}


@pytest.fixture
def written(tmp_path):
    def written(kind, table=PEOPLE, **options):
        getattr(pyreadstat, f"write_{kind}")(table, tmp_path / "written", **options)
        return (tmp_path / "written").read_bytes()

    return written


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("sav", {}),
        ("sav", {"compress": True}),
        ("dta", {}),
        ("dta", {"version": 10}),
        ("xport", {}),
        ("sas7bdat", {}),
    ],
)
def test_each_format_gives_its_values_and_its_variables_labels(read, written, kind, options):
    content = written(kind, PEOPLE.drop(columns="site"), column_labels={"q1": "How hot is it?"}, **options)
    for file in (content, gzip.compress(content)):
        table, _ = read(file)
        assert np.array_equal(table.values, RATINGS) and table.samples[1199] == "p1199"
        assert table.descriptions == {"q1": "How hot is it?"}


@pytest.mark.parametrize("kind", ["sav", "dta"])
@pytest.mark.parametrize(
    "labels",
    [
        dict.fromkeys(["q1", "q2", "q3"], WORDS),
        {"q1": {1: "Bland", 5: "Fiery"}},
        {"q2": dict(enumerate(["Very mild", "Mild", "So-so", "Hot", "Very hot"], 1))},
    ],
)
def test_a_labelled_code_is_a_group_and_a_labelled_rating_a_variable(read, written, kind, labels):
    table, report = read(written(kind, variable_value_labels=labels | SITES))
    # Only words that are no grades leave a doubt.
    assert np.array_equal(table.values, RATINGS) and bool(report.questions) == (WORDS in labels.values())
    assert table.groups["site"].tolist() == ["North", "Süd"] * 600


def test_declared_missing_codes_are_missing_and_so_is_a_labelled_refusal(read, written):
    table = PEOPLE.drop(columns="site")
    table.loc[[0, 1], "q1"], table.loc[2, "q2"] = [7, 0], 6
    content = written(
        "sav",
        table,
        missing_ranges={"q1": [0, {"lo": 7, "hi": 8}]},
        variable_value_labels={"q2": {6: "Refused"}},
    )
    assert np.argwhere(np.isnan(read(content)[0].values)).tolist() == [[0, 0], [1, 0], [2, 1]]


def test_statas_lettered_missing_values_are_missing(read, written):
    table = PEOPLE.drop(columns="site").astype({"q1": object})
    table.loc[3, "q1"] = "a"
    content = written("dta", table, missing_user_values={"q1": ["a"]})
    assert np.argwhere(np.isnan(read(content)[0].values)).tolist() == [[3, 0]]


def test_dates_and_labelled_text(read, written):
    days = [datetime.date(2025, 3, day) for day in range(13, 19)]
    table = pd.DataFrame({"day": days, "sex": list("mfmfmf"), "x": np.arange(6) ** 2 / 2, "blank": np.nan})
    table, _ = read(written("sav", table, variable_value_labels={"sex": {"m": "Male", "f": "Female"}}))
    assert table.dates[0] == np.datetime64("2025-03-13") and table.groups["sex"][1] == "Female"


@pytest.mark.parametrize("kind", ["sav", "dta", "xport", "sas7bdat"])
def test_no_row_is_lost_or_repeated_where_the_first_thousand_end(read, written, kind):
    for rows in (1000, 1001):
        assert np.array_equal(read(written(kind, PEOPLE[:rows]))[0].values[:, :3], RATINGS[:rows])


def test_an_old_file_does_not_state_its_encoding_so_the_owner_can(read, written):
    content = written("dta", variable_value_labels={"site": {1: "NNNN", 2: "SSSS"}}, version=10)
    content = content.replace(b"NNNN", "서울".encode("cp949"))
    assert read(content, encoding="euc-kr")[0].groups["site"][0] == "서울"


def test_a_damaged_file_and_one_past_the_limits_are_refused(refusal, written):
    assert "damaged" in refusal(written("sav")[:300])
    assert "limit of 1,000 cells" in refusal(written("sav"), TooLarge, limits=Limits(cells=1000))
    assert "limit of 5,500 cells" in refusal(written("xport"), TooLarge, limits=Limits(cells=5500))
