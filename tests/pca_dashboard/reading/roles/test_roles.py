import numpy as np
import pytest

X = [1.5, 0.2, 3.1, 2.2, 9.4, 4.4]
PEOPLE = (
    "No,name,email,study,species,visit,x,y,comment,nickname\n"
    "1,Ann,a@b.org,P1,cat,2024-01-05,1.5,2,Fine,Annie\n"
    "2,Bob,b@b.org,P1,dog,2024-01-03,2.5,7,Late,Bobby\n"
    "3,Cy,c@b.org,P2,cat,2024-02-01,0.5,3,Ill,C\n"
    "4,Di,d@b.org,P2,dog,2024-01-09,3.5,1,Sad,Lady\n"
)


def with_column(name, cells, first=True):
    rows = [(name, "x"), *zip(cells, X * 10, strict=False)]
    return "".join("\t".join(map(str, row if first else row[::-1])) + "\n" for row in rows)


def test_default_roles_share_no_more_than_a_name_a_date_and_groups(read):
    table, report = read(PEOPLE)
    assert (list(table.labels), list(table.groups), table.variables) == (
        ["name", "visit"],
        ["species", "study"],
        ["x", "y"],
    )
    assert list(report.ignored) == ["No", "email", "comment", "nickname"]
    assert report.ignored["email"][1] == "b@b.org"
    assert list(report.roles) == PEOPLE.split("\n")[0].split(",")
    assert "email" in report.notes[0] and not any(name in " ".join(table.notes) for name in report.ignored)


@pytest.mark.parametrize("choice", [{"ignore": ("name",)}, {"roles": {"name": "ignored"}}])
def test_ignoring_the_names_brings_no_other_column_into_view(read, choice):
    assert read(PEOPLE, **choice)[1].roles == read(PEOPLE)[1].roles | {"name": "ignored"}


def test_an_ignored_column_is_in_no_shared_note(read):
    table, _ = read("a,salary\n1,5\n2,secret\n4,7\n3,$9\n", ignore=("salary",))
    assert table.notes == [] and table.variables == ["a"]


def test_labels_stay_as_typed(read):
    assert read(with_column("plot", ["007", "NA", "#2", "1e3", "S4", "1.50"]))[0].samples.tolist() == [
        "007",
        "NA",
        "#2",
        "1e3",
        "S4",
        "1.50",
    ]


@pytest.mark.parametrize(
    "name",
    [
        "id",
        "ID",
        "SampleID",
        "patient_id",
        "Sample Number",
        "학번",
        "学籍番号",
        "Kundennummer",
        "Probe-Nr.",
        "회원ID",
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_ids_are_not_variables(read, name, first):
    table, _ = read(with_column(name, [205, 101, 309, 550, 412, 7], first))
    assert table.variables == ["x"] and table.samples[0] == "205"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *[(name, range(1, 7)) for name in ("", "No.", "#", "Nr", "index", "Unnamed: 0", "Subject", "N°")],
        ("løpetall", range(1, 31)),
        ("tube", ["007", "012", "101", "033"]),
    ],
)
def test_row_counters_are_not_variables(read, name, cells):
    assert read(with_column(name, cells))[0].variables == ["x"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *[
            (name, [205, 101, 309, 550, 412])
            for name in ("width", "acid", "Humid", "ARID", "Index", "NO", "Number of eggs", "rows")
        ],
        ("ID", [2.5, 3.1, 2.8]),
        ("dose", range(1, 31)),
        ("depth (m)", range(30)),
        ("pressure", range(10, 310, 10)),
        ("rating", range(1, 6)),
        ("Month", [3, 7, 1, 12]),
        ("YearBuilt", [1990, 1975, 2004]),
        ("time", [43000, 45100, 44000]),
        ("Total", [4, 9, 2]),
    ],
)
def test_measurements_that_resemble_ids_stay_variables(read, name, cells):
    assert read(with_column(name, cells))[0].variables == [name, "x"]


def test_a_class_code_is_a_group_with_a_note(read):
    table, _ = read(with_column("class", [1, 2, 3] * 4))
    assert table.variables == ["x"] and list(table.groups) == ["class"] and "“class”" in table.notes[0]


def test_a_numeric_group_is_a_code_or_an_outcome(read):
    table, _ = read("c,y,x\n01,0.5,1\n2,1.5,4\n1.0,2.5,2\n,3,7\n", roles={"c": "group", "y": "group"})
    assert table.groups["c"].tolist() == ["01", "2", "01", ""]
    assert table.groups["y"].dtype == np.float64 and table.groups["y"].tolist() == [0.5, 1.5, 2.5, 3]


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (["male", "NA", "female", "male", "", "female"], ["male", "", "female", "male", "", "female"]),
        (["EU", "NA", "AS", "EU", "NA", "AS"], None),
        (["none", "low", "none", "-", "low", "-"], None),
    ],
)
def test_only_true_missing_marks_leave_a_group_empty(read, cells, groups):
    assert read(with_column("kind", cells))[0].groups["kind"].tolist() == (groups or cells)


def test_empty_columns_go_but_constant_and_sparse_ones_stay(read):
    table, report = read("a,void,flat,rare\n1,,5,\n3,,5,\n2,,5,8\n")
    assert table.variables == ["a", "flat", "rare"] and "void" in report.notes[0]


def test_an_id_can_be_made_a_variable(read):
    assert read("id,x\n5,1\n9,3\n", roles={"id": "variable"})[0].values.tolist() == [[5, 1], [9, 3]]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-02-01"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/24", "2/1/24"],
        ["31.01.2024", "1.2.2024"],
        ["2024. 1. 31.", "2024. 2. 1."],
        ["2024年1月31日", "2024年2月1日"],
        ["2024년 1월 31일", "2024년 2월 1일"],
        ["31 Jan 2024", "1 févr. 2024"],
        ["January 31, 2024", "Feb 1, 2024"],
        ["31-Jan-24", "01-Feb-24"],
        ["2024-01-31T01:00:00+01:00", "2024-02-01 12:00 AM"],
        [20240131, 20240201],
        [45322, 45323],
        [1706659200, 1706745600],
    ],
)
def test_dates_label_the_samples(read, cells):
    table, _ = read(with_column("Date", cells))
    assert table.variables == ["x"] and table.samples.tolist() == list(map(str, cells))
    assert np.array_equal(table.dates, np.array(["2024-01-31", "2024-02-01"], "datetime64[D]"))


@pytest.mark.parametrize("cells", [["2023-10", "2024-01"], ["2023Q4", "2024Q1"], ["Oct 2023", "Jan 2024"]])
def test_months_and_quarters_are_dates(read, cells):
    assert np.array_equal(
        read(with_column("when", cells))[0].dates, np.array(["2023-10", "2024-01"], "datetime64[M]")
    )


def test_dates_whose_order_is_in_doubt_order_nothing(read):
    table, _ = read(with_column("when", ["01/02/2024", "03/01/2024", "02/03/2024", "01/01/2024"]))
    assert table.dates is None and "day or the month" in table.notes[0]


def test_ambiguous_dates_in_one_order_are_read_with_a_note(read):
    text = with_column("when", ["01/02/2024", "01/03/2024", "01/04/2024"])
    for language, day, order in [("en-US", "2024-01-03", "month first"), ("de", "2024-03-01", "day first")]:
        table, _ = read(text, language=language)
        assert table.dates[1] == np.datetime64(day) and order in table.notes[0]


def test_times_of_day_are_read_as_loggers_and_forms_write_them(read):
    cells = ["2024-01-31 24:00", "2024. 2. 1 오후 3:05:00", "2024-02-02T01:00:00.5-03:30"]
    expected = ["2024-02-01T00:00", "2024-02-01T15:05", "2024-02-02T04:30:00.5"]
    assert np.array_equal(read(with_column("when", cells))[0].dates, np.array(expected, "datetime64[ms]"))


@pytest.mark.parametrize("cells", [["1.2.10", "1.3.11", "2.1.12"], ["2024-02-30", "2023-02-29"]])
def test_versions_and_days_that_do_not_exist_are_no_dates(read, cells):
    assert read(with_column("when", cells))[0].dates is None


def test_groups_that_differ_only_in_spelling_are_one_with_a_note(read):
    text = with_column(
        "kind", ["Male.", "male", "fe male", "male", "female", "ｆｅｍａｌｅ", "female", "MALE"]
    )
    table, _ = read(text)
    assert table.groups["kind"].tolist() == ["male", "male", "female", "male", *["female"] * 3, "male"]
    assert "“Male.” as “male”" in table.notes[0]
    assert read(text, spellings="keep", roles={"kind": "group"})[0].groups["kind"].nunique() == 6


def test_genotypes_are_not_spellings(read):
    assert read(with_column("kind", ["AA", "Aa", "aa"] * 3))[0].groups["kind"].nunique() == 3


def test_a_month_that_a_spreadsheet_turned_into_a_fraction(read):
    table, _ = read(with_column("시점", [2023.09, 2023.1, 2023.11]))
    assert np.array_equal(table.dates, np.array(["2023-09", "2023-10", "2023-11"], "datetime64[M]"))
