import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.advice.reading_summary import reading_summary
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.notices import texts
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading, ReadingReport, Table
from pca_dashboard.view import View
from tests.tables import measurements

GENES = "gene,ctl_a,ctl_b,hot_a\nACTB,5.5,6.1,9.2\nTP53,1.5,1.1,0.2\nMYC,3.5,2.9,7.7\nEGFR,8.5,9.4,4.4\n"
DISTANCES = ",hub,a,b,c\nhub,0,1,1,1\na,1,0,2,2\nb,1,2,0,2\nc,1,2,2,0\n"


@pytest.fixture
def summary(tmp_path):
    def summary(content, sheet=None, view=None, **options):
        path, sheet_path = tmp_path / "table.csv", tmp_path / "sheet.csv"
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False), "utf-8")
        sheet_path.write_text(sheet or "", "utf-8")
        table, report = read_table(path, Reading(**options), sample_sheet=sheet_path if sheet else None)
        return " ".join(texts(reading_summary(table, report, Analysis(table, view or View()).categories)))

    return summary


def test_a_small_table_has_every_column_named_with_its_role(summary):
    assert summary(measurements(12, 4), roles={"m4": "ignored"}) == (
        "Each row is a sample, named by “name”. The variables are “m1”, “m2” and “m3”. "
        "The group is “site”. “m4” is set aside."
    )


def test_many_variables_are_counted_and_their_ends_named(summary):
    table = pd.DataFrame(np.random.default_rng(0).random((4, 20_000)).round(2)).add_prefix("g")
    assert summary(table) == (
        "Each row is a sample, known by its number. The 20,000 variables run from “g0” to “g19999”."
    )


def test_after_a_swap_a_sample_is_a_column_and_its_sheet_gives_groups(summary):
    sheet = "id,heat\nctl_a,no\nctl_b,no\nhot_a,yes\n"
    assert summary(GENES, sheet, transpose=True) == (
        "Each column is a sample, named by its heading. The variables are “ACTB”, “TP53”, “MYC” and “EGFR”. "
        "The group is “heat”."
    )


def test_after_a_pivot_a_sample_is_a_value_or_a_combination_of_columns(summary):
    long = measurements(6, 3).drop(columns="site").melt("name", var_name="what", value_name="mg")
    layout = {"kind": "long", "variable_columns": ["what"], "value_columns": ["mg"]}
    assert summary(long, sample_columns=["name"], **layout) == (
        "Each of the 6 values of “name” is a sample. The variables are “m1”, “m2” and “m3”."
    )
    assert summary(long, sample_columns=["name"], transpose=True, **layout).startswith(
        "Each of the 3 values of “what” is a sample."
    )
    twice = pd.concat([long.assign(visit="early"), long.assign(visit="late", mg=long.mg**2)])
    assert summary(twice, sample_columns=["name", "visit"], **layout).startswith(
        "Each of the 12 combinations of “name” and “visit” is a sample."
    )


def test_a_file_without_headings_is_given_no_names(summary):
    assert summary("1.5,2.5\n3.1,0.4\n2.2,7.9\n") == (
        "Each row is a sample, known by its number. The 2 variables have no names in the file."
    )


def test_a_distance_matrix_has_items_and_no_variables(summary):
    assert summary(DISTANCES) == "The file holds the distances between 4 items."
    assert (
        summary(DISTANCES, ignore=["c"]) == "The file holds the distances between 3 items. “c” is set aside."
    )


def test_groups_that_take_part_are_called_categories(summary):
    assert summary("pet,town\ncat,Ayr\ncat,Ayr\ndog,Ely\ndog,Ayr\ncat,Ely\ndog,Ely\n") == (
        "Each row is a sample, known by its number. The categories that take part are “pet” and “town”."
    )
    assert summary(measurements(12, 2), view=View(category=("site",))).endswith(
        "The variables are “m1” and “m2”. The category that takes part is “site”."
    )


def test_rows_and_columns_that_never_reach_the_table_are_counted(summary):
    text = "shop,tea,void,jam\nAyr,1.5,,7\nEly,2.5,,3\nRye,4.5,,9\nTotal,8.5,,19\n"
    assert summary(text).endswith("1 column is set aside. 1 row is set aside.")
    assert summary(measurements(12), first_row=4, last_row=10, drop_rows=[6]).endswith(
        "6 rows are set aside."
    )
    assert summary(measurements(12), drop_values={"site": ["west"]}).endswith("4 samples are dropped.")


def test_long_names_keep_the_ends_that_tell_them_apart(summary):
    table = (
        measurements(12, 8).filter(regex=r"m\d").add_prefix("How much do you agree, all in all, with " * 2)
    )
    found = summary(table)
    assert "with m1” to “How much" in found and found.endswith("with m8”.")


@given(st.lists(st.text(min_size=1, max_size=300), min_size=4, max_size=60, unique=True), st.booleans())
def test_the_summary_is_short_whatever_the_names_are(names, transpose):
    variables, labels, groups, ignored = (names[start::4] for start in range(4))
    roles = {
        **dict.fromkeys(labels, "label"),
        **dict.fromkeys(variables, "variable"),
        **dict.fromkeys(groups, "group"),
        **dict.fromkeys(ignored, "ignored"),
    }
    frames = [pd.DataFrame("x", range(3), columns) for columns in (labels, groups, ignored)]
    table = Table(np.ones((3, len(variables))), variables, *frames[:2])
    report = ReadingReport(Reading(transpose=transpose), [], roles, frames[2], [], [])
    found = " ".join(texts(reading_summary(table, report)))
    assert len(found) < 270 and "\n" not in found
