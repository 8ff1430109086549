from itertools import zip_longest

import numpy as np
import pytest

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits

SOIL = ["plot,N,P", "a,1.5,7", "b,2.5,3", "c,0.5,9", "d,4.5,1", "e,3.5,4"]
CROP = ["plot,yield,straw", "d,40,4.4", "a,10,1.1", "e,50,5.5", "c,30,3.3", "b,20,2.2"]
LEFT = [[1.5, 7], [2.5, 3], [0.5, 9], [4.5, 1], [3.5, 4]]
JOINED = [[*row, 10 * at, round(1.1 * at, 1)] for at, row in enumerate(LEFT, 1)]


def beside(left, right, gap=",,"):
    blanks = ["," * lines[0].count(",") for lines in (left, right)]
    return "\n".join(gap.join([a or blanks[0], b or blanks[1]]) for a, b in zip_longest(left, right))


def numbered(lines):
    return [lines[0], *(f"{'abcde'.index(line[0]) + 1}{line[1:]}" for line in lines[1:])]


def counted(lines):
    return [f"{at or 'No'},{line}" for at, line in enumerate(lines)]


@pytest.mark.parametrize(
    "text",
    [
        beside(SOIL, CROP),
        beside(SOIL, CROP, ",,,,"),
        beside(SOIL, CROP, ","),
        beside(SOIL, [line.upper().replace("PLOT,YIELD,STRAW", "field,yield,straw") for line in CROP]),
        beside(["Soil,,", *SOIL], ["Crop,,", *CROP]),
        beside(numbered(SOIL), numbered(CROP)),
        beside(counted(SOIL), counted(CROP)),
        beside([*SOIL, "Total,12.5,24"], [*CROP, ",150,16.5"]),
        beside(
            *(
                [",".join([*cells[1:], cells[0]]) for cells in (line.split(",") for line in one)]
                for one in (SOIL, CROP)
            )
        ),
    ],
)
def test_tables_side_by_side_are_joined_by_name(read, text):
    table, report = read(text)
    assert table.values.tolist() == JOINED and not report.questions
    assert [name.split()[-1] for name in table.variables] == ["N", "P", "yield", "straw"]


def test_a_sample_that_one_table_lacks_is_kept(read):
    table, _ = read(beside(SOIL, [*CROP[:-1], "f,60,6.6", "g,70,7.7"]))
    assert table.samples.tolist() == list("abcdefg")
    assert np.array_equal(
        table.values[[1, 5]], [[2.5, 3, np.nan, np.nan], [np.nan, np.nan, 60, 6.6]], equal_nan=True
    )


def test_groups_on_the_side_are_joined_too(read):
    table, _ = read(beside(SOIL, ["plot,kind", "e,wet", "d,wet", "c,dry", "b,dry", "a,dry"]))
    assert table.groups["kind"].tolist() == ["dry", "dry", "dry", "wet", "wet"]


def test_a_table_that_goes_on_at_its_side_is_stacked(read):
    table, _ = read(beside(SOIL[:4], [SOIL[0], *SOIL[4:]]))
    assert table.values.tolist() == LEFT and table.samples.tolist() == list("abcde")


@pytest.mark.parametrize(
    "right",
    [["town,rain,sun", "v,1,9", "w,2,7", "x,5,3", "y,3,8", "z,9,1"], ["rain,sun", "1,9", "2,7", "5,3"]],
)
def test_without_common_names_only_the_first_is_read_and_the_owner_is_asked(read, right):
    table, report = read(text := beside(SOIL, right))
    assert table.values.tolist() == LEFT and "rain" not in " ".join(table.notes)
    assert read(text, **report.questions[0].reading)[0].variables == ["N", "P", "rain", "sun"]
    table, _ = read(text, side_by_side="second")
    assert table.variables == ["rain", "sun"] and len(table.values) == len(right) - 1


def test_an_empty_column_alone_parts_nothing(read):
    table, report = read(beside(SOIL, ["kind,rain", "u,1", "v,2", "u,5", "v,3", "u,9"]))
    assert table.variables == ["N", "P", "rain"] and not report.questions


def test_a_name_that_occurs_twice_is_not_joined_by_position(read, refusal):
    left = ["plot,N,P", *(f"p{at},{at}.5,{at * at % 7}" for at in range(12))]
    right = ["plot,rain,sun", *(f"p{at or 5},{at}.25,{at % 5}" for at in reversed(range(12)))]
    assert "“p5” twice" in refusal(beside(left, right))


def test_a_join_past_the_limit_is_refused(refusal):
    # Each table has 7 of the first one's 10 names, and 3 of its own.
    rows = [
        ",,".join(f"{'p' if row < 7 else 'abcdef'[at]}{row}x,{row * at}.5" for at in range(6))
        for row in range(10)
    ]
    text = "\n".join([",,".join(f"plot,v{at}" for at in range(6)), *rows])
    assert "limit of 172 cells" in refusal(text, TooLarge, limits=Limits(cells=172))


def test_a_nearly_empty_join_is_refused(refusal):
    # Long narrow tables under the same headings, and then one with many variables of a few samples.
    rows = [[f"{letter}{row}x,{row}.5" for letter in "abcdefghij"] for row in range(3500)]
    rows = [["plot,v"] * 10 + [",".join(["plot", *(f"w{at}" for at in range(300))])], *rows]
    for row in range(3):
        rows[row + 1].append(",".join([f"a{row}x", *[f"{row}.5"] * 300]))
    assert "35,000 samples and 302 columns" in refusal("\n".join(map(",,".join, rows)))
