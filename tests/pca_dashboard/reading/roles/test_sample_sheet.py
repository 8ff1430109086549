import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

TABLE = "name,x,y\nA,1,2\nB,3,1\nC,2,7\nD,5,5\n"


def test_a_sheet_is_joined_by_name_whatever_its_order(read):
    sheet = "accession;sample;dex;batch;age\ng4;D;yes;2;1,5\ng1;A;no;1;2,5\ng3;C;yes;1;7\ng2;B;no;2;3\n"
    table, report = read(TABLE, groups=sheet)
    assert table.groups.to_dict("list") == {
        "dex": ["no", "no", "yes", "yes"],
        "batch": ["1", "2", "1", "2"],
        "age": [2.5, 3, 7, 1.5],
    }
    assert report.ignored["accession"].tolist() == ["g1", "g2", "g3", "g4"]
    assert list(report.roles) == ["name", "x", "y", "accession", "dex", "batch", "age"]


def test_names_that_do_not_match_are_listed_and_the_sheets_own_stay_private(read):
    table, report = read(TABLE, groups="id,kind\nA,u\nB,u\nC,v\nZed,v\n")
    assert table.groups["kind"].tolist() == ["u", "u", "v", ""]
    assert "“D”" in table.notes[0] and "Zed" not in " ".join(table.notes) and "Zed" in report.notes[0]


def test_a_sheet_needs_no_header_and_obeys_roles(read):
    assert read(TABLE, groups="A,u\nB,u\nC,v\nD,v\n")[0].groups["V2"].tolist() == list("uuvv")
    table, _ = read(TABLE, groups="id,x\nA,u\nB,u\nC,v\nD,v\n", roles={"x (sheet)": "ignored"})
    assert table.groups.shape == (4, 0) and table.variables == ["x", "y"]


def test_a_sheet_joins_a_swapped_table_and_a_distance_matrix(read):
    sheet = "id,kind\nC,v\nB,u\nA,u\nA,u\n"
    assert read("gene,A,B,C\ng1,1,2,3\ng2,5,4,9\n", groups=sheet, transpose=True)[0].groups[
        "kind"
    ].tolist() == list("uuv")
    assert read("3\nA\nB 1\nC 2 3\n", groups=sheet)[0].groups["kind"].tolist() == list("uuv")


@pytest.mark.parametrize(
    ("table", "sheet", "cause"),
    [
        (TABLE, "id,kind\nP,u\nQ,u\nR,v\nS,v\n", "No name"),
        (TABLE, "id,kind\nA,u\nB,u\nA,v\n", "“A” more than once"),
        (TABLE, "", "sample sheet could not be read"),
        ("x,y\n1,2\n3,1\n", "id,kind\n1,u\n2,v\n", "no names"),
    ],
)
def test_a_sheet_that_cannot_be_joined_is_refused(refusal, table, sheet, cause):
    assert cause in refusal(table, groups=sheet)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Plot A", "Plot B", "Plot C"], ["plot a", "PLOTB.", "Ｐｌｏｔ Ｃ"]),
        (["Ctrl 1", "Ctrl 2", "Drug 1"], ["CTRL1", "CTRL2", "DRUG1"]),
        (["101", "102", "007"], ["101.0", "102.0", "7"]),
        (["X1", "X2", "X3.b"], ["1", "2", "3-b"]),
        (["a.b", "a.c", "wild.type"], ["a-b", "a/c", "wild type"]),
    ],
)
def test_names_match_in_another_spelling(read, ours, theirs):
    table = "id,x\n" + "".join(f"{name},{at * at}.5\n" for at, name in enumerate(ours))
    sheet = "id,kind\n" + "".join(f"{name},{kind}\n" for name, kind in zip(theirs[::-1], "vvu", strict=True))
    found, _ = read(table, groups=sheet)
    assert found.groups["kind"].tolist() == list("uvv") and "3 names matched" in " ".join(found.notes)


def test_a_spelling_that_fits_two_names_matches_neither(read):
    table, _ = read("id,x\na.b,1\nc,4\nD,2\nd,7\ne,3\n", groups="id,kind\na-b,u\na/b,v\nc,u\nd,v\nE,u\n")
    assert table.groups["kind"].tolist() == ["", "u", "", "v", "u"]


def test_of_a_workbook_the_sheet_of_groups_is_found_or_chosen(read, refusal):
    sheets = {
        "Data": pd.read_csv(io.StringIO(TABLE)),
        "About": pd.DataFrame({"key": ["by", "on"], "says": ["us", "Monday"]}),
        "Groups": pd.DataFrame({"name": list("DCBA"), "kind": list("vvuu")}),
        "Batches": pd.DataFrame({"name": list("ABCD"), "batch": list("pqpq")}),
    }
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        for name, sheet in sheets.items():
            sheet.to_excel(writer, sheet_name=name, index=False)
    book = file.getvalue()
    table, report = read(book, groups=book)
    assert table.groups.to_dict("list") == {"kind": list("uuvv")} and report.used.sample_sheet == "Groups"
    assert list(read(book, groups=book, sample_sheet="Batches")[0].groups) == ["batch"]
    assert "No name" in refusal(book, groups=book, sample_sheet="About")


def numbered(ids, heading="ID"):
    return f"{heading},x,y\n" + "".join(f"{id},{at * at}.5,{at % 3}.25\n" for at, id in enumerate(ids))


def arm_of(id):
    return "drug" if int(id) % 2 else "placebo"


def counted_sheet(ids, counter="", start=1, heading="ID"):
    rows = "".join(f'"{row}",{id},"{arm_of(id)}"\n' for row, id in enumerate(ids, start))
    return f'"{counter}","{heading}","Arm"\n{rows}'


SHUFFLED = [4, 1, 6, 8, 3, 2, 7, 5]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    ids=st.lists(st.integers(1, 12), min_size=6, unique=True),
    counter=st.sampled_from(["", "No.", "#", "X", "...1", "Unnamed: 0", "index", "Row", "번호"]),
    start=st.sampled_from([0, 1]),
    heading=st.sampled_from(["ID", "Sample", "patient_id"]),
    written=st.sampled_from(["{}", "{:03}", "{}.0"]),
)
def test_a_sheet_is_not_joined_on_its_row_numbers(read, ids, counter, start, heading, written):
    sheet = counted_sheet(ids, counter, start, heading)
    table, report = read(numbered(map(written.format, range(1, 9))), groups=sheet)
    assert table.groups["Arm"].tolist() == [arm_of(id) if id in ids else "" for id in range(1, 9)]
    assert report.used.sample_sheet_column == heading and not report.questions


def test_row_names_that_r_kept_through_sorting_are_not_joined_on(read):
    rows = "".join(f'"{row}",{id},{arm_of(id)}\n' for id, row in enumerate(SHUFFLED, 1))
    table, _ = read(numbered(range(1, 9)), groups=f'"","ID","Arm"\n{rows}')
    assert table.groups["Arm"].tolist() == ["drug", "placebo"] * 4


def test_ids_in_order_are_not_taken_for_row_numbers(read):
    rows = "".join(f"{order},{id},{arm_of(id)}\n" for id, order in enumerate(SHUFFLED, 1))
    table, report = read(numbered(range(1, 9)), groups=f"Run order,Sample,Arm\n{rows}")
    assert table.groups["Arm"].tolist() == ["drug", "placebo"] * 4 and not report.questions


def test_row_names_are_joined_on_where_nothing_else_names_the_samples(read):
    rows = "".join(f"{id},{id % 4 + 1},{arm_of(id)}\n" for id in SHUFFLED)
    table, report = read(numbered(range(1, 9)), groups=f",Batch,Arm\n{rows}")
    assert table.groups["Arm"].tolist() == ["drug", "placebo"] * 4 and not report.questions


def test_the_owner_is_told_which_column_was_joined_on_and_may_choose_another(read, refusal):
    table, sheet = numbered(range(1, 9)), counted_sheet(SHUFFLED, "No.", heading="Sample")
    found, report = read(table, groups=sheet)
    assert "its column “Sample” with “ID”" in " ".join(report.notes) and "Sample" not in str(found.notes)
    by_position, _ = read(table, groups=sheet, sample_sheet_column="No.")
    assert by_position.groups["Arm"].tolist() == list(map(arm_of, SHUFFLED))
    assert "“No.” and “Sample”" in refusal(table, groups=sheet, sample_sheet_column="Arm")


def test_a_doubt_between_two_columns_is_a_question(read):
    _, report = read(numbered(range(1, 9)), groups=counted_sheet(SHUFFLED, heading="Vial"))
    assert report.used.sample_sheet_column == "Vial"
    assert [question.reading["sample_sheet_column"] for question in report.questions] == ["V1"]


def test_a_join_on_row_numbers_beside_ids_that_match_nothing_is_warned_of(read):
    _, report = read(numbered(range(1, 9)), groups=counted_sheet(range(101, 109)))
    assert "may only number its rows" in report.questions[0].text
