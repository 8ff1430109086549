import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.workbooks import WRITERS, Formatted, edited, xls, xlsx

ROWS = [
    ["name", "share", "mass"],
    ["A", Formatted(0.07), 3],
    ["B", Formatted(0.125), 1],
    ["C", Formatted(-0.29), 8],
]
POINTS = [[7, 3], [12.5, 1], [-29, 8]]


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    tenths=st.lists(
        st.tuples(*[st.sampled_from([0, 70, 125, -290, 1000, 12345])] * 2), min_size=3, max_size=6
    ),
    top=st.integers(0, 3),
    left=st.sampled_from([0, 2, 25]),
)
def test_a_workbook_and_its_csv_give_the_same_percentages(read, write, tenths, top, left):
    tenths = [*tenths, (10, 20)]
    rows = [[f"S{at}", Formatted(a / 1000), Formatted(b / 1000), 0.5] for at, (a, b) in enumerate(tenths)]
    lines = [f"S{at},{a / 10}%,{b / 10}%,0.5\n" for at, (a, b) in enumerate(tenths)]
    for content in (write([["name", "a", "b", "c"], *rows], top, left), "name,a,b,c\n" + "".join(lines)):
        assert read(content)[0].values.tolist() == [[a / 10, b / 10, 0.5] for a, b in tenths]


@pytest.mark.parametrize("write", [xlsx, xls])
@pytest.mark.parametrize(
    ("code", "shown"),
    [("0.00%", 25), ("#,##0.0 %;[Red]-0.0 %", 25), ('0.00"%"', 0.25), (r"0.00\%", 0.25), ("0.00_%", 0.25)],
)
def test_only_a_format_that_multiplies_makes_a_percentage(read, write, code, shown):
    table, _ = read(write([["x", "y"], [Formatted(0.25, code), 3], [Formatted(0.5, code), 1]]))
    assert table.values[0, 0] == shown


@pytest.mark.parametrize("dropped", [rb' r="[A-Z]+\d+"', rb' r="[A-Z]*\d+"', rb' r="B\d+"'])
def test_percentages_are_found_in_cells_that_do_not_say_where_they_are(read, dropped):
    assert read(edited(xlsx(ROWS), dropped, b""))[0].values.tolist() == POINTS


def test_percentages_may_be_read_as_fractions(read):
    for content in (xlsx(ROWS), "name;share;mass\nA;7 %;3\nB;12,5 %;1\nC;-29 %;8\n"):
        assert read(content, percentages="fractions")[0].values[:, 0].tolist() == [0.07, 0.125, -0.29]


def test_cells_that_lack_the_format_are_put_on_their_columns_scale_with_a_question(read):
    content = xlsx([*ROWS, ["D", 0.25, 2]])
    table, report = read(content)
    assert table.values[:, 0].tolist() == [7, 12.5, -29, 25]
    assert read(content, **report.questions[0].reading)[0].values[3, 0] == 0.25
    assert read("x,y\n0.5,1\n0.25,2\n75%,4\n")[0].values[:, 0].tolist() == [0.5, 0.25, 0.75]


def test_a_percentage_typed_without_its_sign_stays_as_it_is(read):
    table, report = read("x,y\n12%,1\n15,2\n9%,4\n")
    assert table.values[:, 0].tolist() == [12, 15, 9] and not report.questions


def test_a_total_that_lacks_the_format_is_still_left_out(read):
    rows = [
        [name, Formatted(share), Formatted(2 * share)]
        for name, share in zip("ABC", [0.5, 0.9, 1.1], strict=True)
    ]
    table, _ = read(xlsx([["name", "x", "y"], *rows, ["Total", 2.5, 5]]))
    assert table.values.tolist() == [[50, 100], [90, 180], [110, 220]]


@pytest.mark.parametrize("at", [0, 1, 2])
def test_with_samples_in_columns_a_row_of_percentages_is_a_variable(read, at):
    rows = [["mass", 0.5, 0.25, 0.75, 1], ["length", 31, 45, 38, 52]]
    rows.insert(at, ["share", *map(Formatted, [0.12, 0.3, 0.07, 0.45])])
    table, _ = read(xlsx([["name", *"ABCD"], *rows]), transpose=True)
    found = dict(zip(table.variables, table.values[0].tolist(), strict=True))
    assert found == {"share": 12, "mass": 0.5, "length": 31}


def test_percentages_under_the_name_of_their_group_are_a_header(read):
    table, _ = read(",Dose,Dose\nplot,10%,50%\nA,1.5,2\nB,3,1.5\nC,2,7\n")
    assert table.values.tolist() == [[1.5, 2], [3, 1.5], [2, 7]]


def test_a_first_sample_that_alone_has_the_format_is_no_header(read):
    rows = [["A", Formatted(0.12), Formatted(0.3)], ["B", 0.25, 0.5], ["C", 0.07, 0.4], ["D", 0.2, 0.1]]
    assert read(xlsx([["name", "x", "y"], *rows]))[0].values[0].tolist() == [0.12, 0.3]


def test_in_a_long_table_each_variable_keeps_its_own_scale(read):
    rows = [["sample", "variable", "value"]]
    for name, share, mass in [("A", 0.12, 0.5), ("B", 0.3, 0.25), ("C", 0.07, 0.75), ("D", 0.2, 0.1)]:
        rows += [[name, "share", Formatted(share)], [name, "mass", mass]]
    assert read(xlsx(rows))[0].values[0].tolist() == [12, 0.5]
