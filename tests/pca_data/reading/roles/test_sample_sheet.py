import pytest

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
