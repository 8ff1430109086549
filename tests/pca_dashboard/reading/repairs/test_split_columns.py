import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading

MICE = (
    ""
    "mouse,mass,bp,note\nliver_a,1.5,120/80,x1\nliver_b,2.5,131/85,x2\nlung_a,4.5,118/71,x3\nlung_b,3,140,x4\n"
)


def test_the_parts_of_a_name_become_groups_and_the_name_stays(read):
    table, report = read(MICE, split={"mouse": "_"})
    assert table.samples.tolist() == ["liver_a", "liver_b", "lung_a", "lung_b"]
    assert table.groups.to_dict("list") == {
        "mouse 1": ["liver"] * 2 + ["lung"] * 2,
        "mouse 2": ["a", "b"] * 2,
    }
    assert report.ignored["note"].tolist() == ["x1", "x2", "x3", "x4"]


def test_parts_that_are_numbers_become_variables(read):
    table, _ = read(MICE, split={"bp": "/", "mouse": "_"})
    assert table.variables == ["mass", "bp 1", "bp 2"]
    assert table.values[:3, 1:].tolist() == [[120, 80], [131, 85], [118, 71]] and table.values[3, 1] == 140


def test_a_heading_that_is_split_too_names_the_parts(read):
    text = "unit,geo\ta\tb\nEUR,XA\t1.5\t2\nEUR,XB\t3.5\t1\nPC,XC\t2.5\t7\nPC,XD\t4\t5\n"
    table, report = read(text, separator="\t", split={"unit,geo": ","})
    assert list(report.roles) == ["unit", "geo", "a", "b"]
    assert table.samples.tolist() == ["XA", "XB", "XC", "XD"]


def test_the_names_of_swapped_samples_can_be_split(read):
    text = "gene,ko-a,ko-b,wt-a,wt-b\ng1,1.5,2,8,9\ng2,7,5.5,1,2\ng3,3,4,2.5,6\n"
    table, _ = read(text, transpose=True, split={"Sample": "-"})
    assert table.groups["Sample 1"].tolist() == ["ko", "ko", "wt", "wt"]


def test_a_split_before_a_swap_moves_no_samples_name(read):
    text = "gene,s1,s2,s3\nA|k,1.5,2,8\nB|k,7,5.5,1\nC|m,3,4,2.5\n"
    table, _ = read(text, transpose=True, split={"gene": "|"})
    assert table.samples.tolist() == ["s1", "s2", "s3"] and table.values[2].tolist() == [8, 1, 2.5]


@pytest.mark.parametrize(("character", "named"), [(";", "“;”"), (" ", "a blank")])
def test_a_character_that_no_cell_has_is_refused(refusal, character, named):
    assert f"No cell of “mouse” has {named}" in refusal(MICE, split={"mouse": character})


def test_the_owner_is_warned_of_a_split_whose_column_is_gone(read):
    _, report = read(MICE, split={"rat": "_"})
    assert [one.category for one in report.notices if "“rat”" in one.text] == ["check"]


@given(
    st.lists(
        st.lists(st.text("ab가", min_size=1, max_size=3), min_size=2, max_size=4), min_size=3, max_size=6
    )
)
def test_the_parts_are_those_of_pythons_split(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("split") / "table"
    rows = [f"{at}.5,{'+'.join(parts)},{at**2}.25" for at, parts in enumerate(cells)]
    path.write_text("\n".join(["x,key,y", *rows]), "utf-8")
    width = max(map(len, cells))
    names = [f"key {at + 1}" for at in range(width)]
    options = {"encoding": "utf-8", "separator": ",", "header": 1, "kind": "table"}
    table, report = read_table(
        path, Reading(split={"key": "+"}, roles=dict.fromkeys(names, "ignored"), **options)
    )
    assert report.ignored[names].to_numpy().tolist() == [
        [*parts, *[""] * (width - len(parts))] for parts in cells
    ]
    assert table.variables == ["x", "y"]
