import pytest

from pca_dashboard.errors import Unreadable
from pca_dashboard.reading import read_table
from pca_dashboard.table import Choices, Reading

PEOPLE = """name,sex,dose,a,b
Ann,F,1.5,11,25
Bob,M,1.5,27,14
Cy,m,3.0,35,48
Di,f,3.0,44,31
Ed,NA,1.50,52,66
Flo,F,3,68,57
"""


@pytest.mark.parametrize(
    ("keep", "names"),
    [
        ({"sex": ["F"]}, ["Ann", "Di", "Flo"]),
        ({"sex": ["M", ""]}, ["Bob", "Cy", "Ed"]),
        ({"dose": ["1.5"]}, ["Ann", "Bob", "Ed"]),
        ({"dose": ["3"], "sex": ["F"]}, ["Di", "Flo"]),
    ],
)
def test_rows_are_kept_by_their_values_as_the_table_shows_them(read, keep, names):
    assert read(PEOPLE, keep_values=keep)[0].samples.tolist() == names


def test_a_number_with_a_decimal_comma_is_kept_by_its_value(read):
    text = PEOPLE.replace(",", ";").replace(".", ",")
    assert read(text, keep_values={"dose": ["1.5"]})[0].samples.tolist() == ["Ann", "Bob", "Ed"]


def test_a_viewer_learns_only_how_many_rows_were_left_out(read):
    table, _ = read(PEOPLE, keep_values={"sex": ["F"]}, roles={"sex": "ignored"})
    assert table.notes == ["3 rows of the file were left out for their values, as the owner chose."]


def test_the_values_that_were_left_out_are_still_offered(save):
    choices = Choices()
    read_table(save(PEOPLE), Reading(keep_values={"sex": ["F"]}), choices=choices)
    assert choices.filtered == {"sex": ["F", "M", ""]}


def test_a_total_is_still_known_when_a_sample_is_dropped(read):
    table, report = read(f"{PEOPLE}Everyone,,13.5,237,241\n", drop_values={"name": ["Cy"]}, drop_samples=[2])
    assert table.samples.tolist() == ["Bob", "Di", "Ed", "Flo"] and report.places.tolist() == [3, 5, 6, 7]
    assert table.groups["sex"].tolist() == ["M", "F", "", "F"]


def test_rows_are_kept_by_a_column_of_the_sample_sheet(read):
    sheet = "name,arm\nAnn,x\nBob,y\nCy,x\nDi,y\nEd,x\nFlo,y\n"
    table, _ = read(PEOPLE, groups=sheet, keep_values={"arm": ["y"]})
    assert table.samples.tolist() == ["Bob", "Di", "Flo"] and table.values[:, 1].tolist() == [27, 44, 68]


def test_a_swap_keeps_the_choice_of_rows_and_can_drop_a_sample(read):
    table, _ = read(PEOPLE, transpose=True, keep_values={"sex": ["F"]}, drop_values={"Sample": ["dose"]})
    assert (table.variables, table.values.tolist()) == (["Ann", "Di", "Flo"], [[11, 44, 68], [25, 31, 57]])


def test_a_long_table_is_filtered_before_its_pivot_also_in_an_outline(read):
    rows = [
        f"{sex if (town, item) == (0, 0) else ''},T{town},{'ab'[item]},{base + 10 * town + item * town}"
        for sex, base in (("men", 100), ("women", 200))
        for town in range(3)
        for item in range(2)
    ]
    columns = {"sample_columns": ["town"], "variable_columns": ["item"], "value_columns": ["value"]}
    table, _ = read("\n".join(["sex,town,item,value", *rows]), keep_values={"sex": ["women"]}, **columns)
    assert table.values.tolist() == [[200, 200], [210, 211], [220, 222]]


def test_a_choice_that_leaves_too_few_rows_is_refused_with_the_columns_to_repair(save):
    choices = Choices()
    with pytest.raises(Unreadable, match="No row has “X” in “sex”"):
        read_table(save(PEOPLE), Reading(keep_values={"sex": ["X"]}), choices=choices)
    assert choices.start["sex"] == ["F", "M", "m", "f", "NA", "F"]
