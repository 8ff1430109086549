"""Columns that the owner asks to have scored."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.pca_dashboard.reading.answers.questionnaires import AGREE, ratings, survey, words

MEASURED = np.random.default_rng(0).normal(10, 1, (40, 2)).round(2)
SPICE = "Bland|Warm|Hot|Fiery"


def score(*names):
    return {"scales": [{"columns": names, "scores": {}}], "roles": dict.fromkeys(names, "variable")}


@pytest.mark.parametrize(
    ("scale", "lowest"),
    [
        ("0|1-2|3-5", 0),
        ("<18|18-24|65+", 1),
        ("<50|>50", 1),
        ("under 1 h|1 to 3 h|more than 3 h", 1),
        ("30 min|1 h|2 h", 1),
        ("없음|1~2회|3회 이상", 1),
        ("18歳未満|18〜24歳|65歳以上", 1),
        ("A1|A2|A3|A4|A5|A6|A7|A8|A9|A10", 1),
        ("Never|2|3|4|Always", 1),
        ("1 = North|2 = South", 1),
        ("-|+|++", 1),
        (AGREE, 1),
    ],
)
def test_one_column_alone_is_scored_from_least_to_most(read, scale, lowest):
    points = ratings(scale.count("|") + 1, 1)
    table, report = read(survey(MEASURED, words(scale, points)), **score("q3"))
    assert_array_equal(table.values, np.hstack([MEASURED, points - 1 + lowest]))
    assert not report.questions


def test_columns_that_are_scored_together_get_a_scale_for_each_set_of_answers(read):
    scales = [
        "0|1-2|3+",
        "0|1-2|3-5|6+",
        "Low|Medium|High",
        "Small|Medium|Large",
        "A1|A2|A3",
        "A1|A2|A3|A4|A5",
    ]
    blocks = [words(scale, ratings(scale.count("|") + 1, 2)) for scale in scales]
    table, _ = read(survey(*blocks), **score(*(f"q{at}" for at in range(1, 13))))
    assert ["|".join(scale.scores) for scale in table.scales] == scales


def test_a_few_rows_share_a_scale_although_each_column_lacks_some_answers(read):
    cells = [["0", "0", "Agree", "Disagree"], ["1-2", "3-5", "Strongly agree", "Neutral"]] * 2
    table, _ = read(survey(cells), **score("q1", "q2", "q3", "q4"))
    assert table.values[:2].tolist() == [[0, 0, 4, 2], [1, 2, 5, 3]]


def test_a_slip_and_a_refusal_are_missing_but_a_rare_range_is_scored(read):
    cells = words("18-24|25-64", ratings(2, 1))
    cells[:3, 0] = "65+", "ask my wife", "Prefer not to say"
    table, report = read(survey(MEASURED, cells), **score("q3"))
    assert_array_equal(table.values[:3, 2], [3, np.nan, np.nan])
    assert not report.questions


def test_a_guessed_order_is_a_question_and_either_answer_stores_the_scores(read):
    points = ratings(4, 3)
    text = survey(MEASURED, words(SPICE, points))
    table, report = read(text, **score("q3", "q4", "q5"))
    (question,) = report.questions
    assert "guess" in question.text and table.values[:, 2:].tolist() in (
        points.tolist(),
        (5 - points).tolist(),
    )
    for answer, expected in (
        (question.keep, table.values[:, 2:]),
        (question.reading, 5 - table.values[:, 2:]),
    ):
        again, report = read(text, **answer)
        assert answer["scales"][0]["scores"] and not report.questions
        assert_array_equal(again.values[:, 2:], expected)


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (MEASURED[:, 0], "holds measurements"),
        (np.random.default_rng(0).integers(20, 70, 40), "holds measurements"),
        ([f"name {at}x" for at in range(40)], "more than 30 different answers"),
        (["Don't know", "No answer"] * 20, "no answers"),
    ],
)
def test_a_column_without_a_few_answers_is_refused(refusal, cells, reason):
    message = refusal(survey(MEASURED, np.array(cells)[:, None]), **score("q3"))
    assert "“q3”" in message and reason in message


def test_a_column_of_a_pivoted_table_is_scored(read):
    points = ratings(3, 1, 9)[:, 0]
    lines = ["who,item,value"]
    for at, point in enumerate(points):
        lines += [f"p{at},visits,{['0', '1-2', '3-5'][point - 1]}", f"p{at},a,{at}.5", f"p{at},b,{at % 4}.2"]
    table, _ = read("\n".join(lines), kind="long", **score("visits"))
    assert_array_equal(table.values[:, table.variables.index("visits")], points - 1)


@pytest.mark.parametrize("place", [0, 3], ids=["under the header", "among the numbers"])
def test_a_row_is_scored_after_a_swap(read, place):
    rows = [f"g{at},{at}.5,{at * at}.1,7.{at},3.{9 - at}" for at in range(8)]
    rows.insert(place, "age,65+,<18,18-24,65+")
    table, _ = read("\n".join(["gene,s1,s2,s3,s4", *rows]), transpose=True, **score("age"))
    assert table.values[:, table.variables.index("age")].tolist() == [3, 1, 2, 3]


def test_a_column_of_the_sample_sheet_is_scored(read):
    points = ratings(3, 1)[:, 0]
    sheet = "who,stage\n" + "\n".join(f"P{at},{'I' * point}" for at, point in enumerate(points))
    table, _ = read(survey(MEASURED), groups=sheet, **score("stage"))
    assert_array_equal(table.values[:, 2], points)
    assert table.scales[0].scores == {"I": 1, "II": 2, "III": 3}


def test_a_link_shows_no_number_that_only_an_ignored_column_has(read):
    scale = {"columns": ["q3", "q4"], "scores": {"20": 1, "30": 2, "47": 3}}
    table, _ = read(survey(MEASURED, [[20, 30], [30, 47]] * 20), scales=[scale], roles={"q4": "ignored"})
    assert list(table.scales[0].scores) == ["20", "30"]


def test_a_link_shows_no_scale_of_a_variable_that_is_ignored_after_a_swap(read):
    text = "gene,s1,s2,s3\na,1.5,2,4\nb,3.5,1,2\nc,2.5,7,1\ndebt,0,1-2,3+\nd,4.5,2,8"
    scales = score("debt")["scales"]
    assert read(text, transpose=True, scales=scales, roles={"debt": "ignored"})[0].scales == []


def test_scoring_one_column_leaves_the_others_with_its_answers_as_groups(read):
    own = {"columns": ["q3"], "scores": {"Bland": 1, "Warm": 2, "Hot": 3, "Fiery": 4}}
    table, _ = read(survey(MEASURED, words(SPICE, ratings(4))), scales=[own])
    assert list(table.groups) == ["q4", "q5", "q6"]


def test_the_owners_order_serves_a_further_column_and_columns_that_were_renamed(read):
    points = ratings(4)
    text = survey(MEASURED, words(SPICE, points))
    scores = {"Bland": 1, "Warm": 2, "Hot": 3, "Fiery": 4}
    further = [{"columns": ["q3"], "scores": {}}, {"columns": ["q4", "q5", "q6"], "scores": scores}]
    for scales in (further, [{"columns": ["V4", "V5", "V6", "V7"], "scores": scores}]):
        table, report = read(text, scales=scales)
        assert_array_equal(table.values[:, 2:], points)
        assert not report.questions
