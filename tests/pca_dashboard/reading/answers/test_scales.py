"""Answers in words, and the scores that they get."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.reading.answers.scores import known_scores
from tests.pca_dashboard.reading.answers.questionnaires import AGREE, ratings, survey, words

SEVEN = "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree"
SPICE = "Bland|Warm|Hot|Fiery"
SCALES = [
    AGREE,
    SEVEN,
    "Strongly Disagree|Disagree|Agree|Strongly Agree",
    "Extremely dissatisfied|Somewhat dissatisfied|Neither satisfied nor dissatisfied|"
    "Somewhat satisfied|Very satisfied",
    "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
    "Not important|Slightly important|Neutral|Important|Very important",
    "Never|Rarely|Sometimes|Often|Always",
    "Poor|Fair|Good|Very good|Excellent",
    "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu",
    "trifft gar nicht zu|trifft eher nicht zu|trifft eher zu|trifft voll zu",
    "sehr unzufrieden|unzufrieden|weder noch|zufrieden|sehr zufrieden",
    "unwichtig|weniger wichtig|wichtig|sehr wichtig",
    "nie|selten|manchmal|oft|immer",
    "sehr schlecht|schlecht|mittel|gut|sehr gut",
    "Pas du tout d'accord|Plutôt pas d'accord|Ni d'accord, ni pas d'accord|"
    "Plutôt d'accord|Tout à fait d’accord",
    "Pas du tout satisfait|Peu satisfait|Moyennement satisfait|Satisfait|Très satisfait",
    "Pas du tout important|Peu important|Assez important|Très important",
    "Jamais|Rarement|Parfois|Souvent|Toujours",
    "Très mauvais|Mauvais|Moyen|Bon|Très bon",
    "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo",
    "Muy insatisfecho|Insatisfecho|Neutral|Satisfecho|Muy satisfecho",
    "Nada importante|Poco importante|Importante|Muy importante",
    "Nunca|Casi nunca|A veces|Casi siempre|Siempre",
    "Muy malo|Malo|Regular|Bueno|Excelente",
    "전혀 아니다|아니다|보통|그렇다|매우 그렇다",
    "전혀 그렇지 않다|그렇지 않다|그렇지 않은 편이다|보통이다|그런 편이다|그렇다|매우 그렇다",
    "전혀 그렇지 않다|별로 그렇지 않다|약간 그렇다|매우 그렇다",
    "매우 불만족|불만족|보통|만족|매우 만족",
    "전혀 중요하지 않다|중요하지 않다|보통이다|중요하다|매우 중요하다",
    "전혀 없다|거의 없다|가끔 있다|자주 있다|항상 있다",
    "매우 나쁨|나쁨|보통|좋음|매우 좋음",
    "全くそう思わない|あまりそう思わない|どちらともいえない|ややそう思う|非常にそう思う",
    "当てはまらない|あまり当てはまらない|やや当てはまる|当てはまる",
    "非常に不満|やや不満|普通|やや満足|非常に満足",
    "全く重要でない|あまり重要でない|どちらでもない|重要である|とても重要である",
    "全くない|ほとんどない|ときどき|よくある|いつも",
    "とても悪い|悪い|普通|良い|とても良い",
]


@pytest.mark.parametrize("scale", SCALES)
def test_a_common_scale_is_scored_from_one(read, scale):
    scores = ratings(scale.count("|") + 1)
    table, report = read(survey(words(scale, scores)))
    assert np.array_equal(table.values, scores) and not report.questions
    assert f"“{scale.split('|')[0]}” 1" in table.notes[-1]


@given(st.sampled_from(SCALES[:2]), st.data())
def test_an_answer_that_nobody_gave_keeps_its_place(scale, data):
    answers = scale.split("|")
    absent = data.draw(st.sampled_from([one for one in answers if one != "Neutral"]))
    given = data.draw(st.permutations([one for one in answers if one != absent]))
    assert known_scores(given, "agreement") == {one: answers.index(one) + 1 for one in given}


def test_slips_and_refusals_among_answers(read):
    scores = ratings(5).astype(float)
    cells = words(AGREE, scores.astype(int))
    cells[0, 0], cells[1, 1] = cells[0, 0].upper(), cells[1, 1].lower() + "."
    cells[2, 0], cells[3, 1], cells[4, 2], cells[5, 3] = "Don't know", "", "N/A", "see my letter"
    scores[[2, 3, 4, 5], [0, 1, 2, 3]] = np.nan
    table, _ = read(survey(cells, named=False, above=[["Staff survey"], []]))
    assert np.array_equal(table.values, scores, equal_nan=True)
    assert "Don't know" in table.notes[1] and "see my letter" in table.notes[1]


def test_a_point_in_unknown_words_is_a_question_that_knows_its_place(read):
    scores = ratings(5)
    table, report = read(text := survey(words(AGREE.replace("Neutral", "On the fence"), scores)))
    assert np.array_equal(np.isnan(table.values), scores == 3)
    assert np.array_equal(read(text, **report.questions[0].reading)[0].values, scores)


def test_one_known_word_makes_no_known_scale(read):
    cells = words("Low|Average|Average|Average|High", ratings(5))
    assert read(survey(cells, ratings(9, 2) / 2))[0].variables == ["q5", "q6"]


def test_shared_codes_whose_labels_are_no_grades_are_a_question(read):
    text = survey(words("1 = North|2 = South|3 = East", ratings(3, 3)), ratings(9, 2) / 2)
    table, _ = read(text, **read(text)[1].questions[0].reading)
    assert table.variables == ["q4", "q5"] and set(table.groups["q1"]) == {"North", "South", "East"}


def test_scales_of_five_and_of_seven_points_in_one_file_stay_apart(read):
    five, seven, often = ratings(5), ratings(7, seed=1), ratings(5, 3, seed=2)
    table, _ = read(survey(words(AGREE, five), words(SEVEN, seven), words(SCALES[6], often)))
    assert np.array_equal(table.values, np.hstack([five, seven, often]))


def test_two_columns_of_answers_and_a_set_of_yes_and_no_stay_groups(read):
    table, report = read(
        survey(ratings(9, 2) / 2, words(AGREE, ratings(5, 2)), words("No|Yes", ratings(2, 3)))
    )
    assert table.variables == ["q1", "q2"] and len(table.groups.columns) == 5 and not report.questions


def test_respondents_may_be_in_columns(read):
    scores = ratings(5, 12, 20)
    assert np.array_equal(read(survey(words(AGREE, scores)), transpose=True)[0].values, scores.T)


def test_an_unknown_scale_is_a_question_that_proposes_its_order(read):
    scores, ages = ratings(4), ratings(40, 1) + 20
    text = survey(ages, words(SPICE, scores))
    table, report = read(text)
    (question,) = report.questions
    assert table.variables == ["q1"] and "“Warm”" in question.text
    table, report = read(text, **question.reading)
    assert table.values[:, 1:].tolist() in (scores.tolist(), (5 - scores).tolist()) and not report.questions


def test_the_owner_scores_answers_marks_one_as_missing_or_leaves_them(read):
    scores = ratings(5)
    text, columns = survey(words(AGREE, scores), ratings(9, 1) / 2), ["q1", "q2", "q3", "q4"]
    own = dict(zip(AGREE.split("|"), [-2, -1, None, 1, 2.5], strict=True))
    table, _ = read(text, scales=[{"columns": columns, "scores": own}])
    assert np.array_equal(table.values[:, :4], np.array([-2, -1, np.nan, 1, 2.5])[scores - 1], equal_nan=True)
    table, _ = read(text, scales=[{"columns": columns, "scores": own, "scored": False}])
    assert table.variables == ["q5"] and list(table.groups) == columns


def test_no_shared_note_tells_of_a_scale_that_is_ignored(read):
    text = survey(words(AGREE, ratings(5, 3)), ratings(9, 2) / 2)
    assert read(text, ignore=("q1", "q2", "q3"))[0].notes == []


@pytest.mark.parametrize(
    "scale",
    [
        "1 - poor|2|3|4|5 - excellent",
        "Not at all (1)|2|3|4|5|6|Extremely (7)",
        "1 = No|2|3 = Not sure|4|5 = Yes",
        "1=bland|2=warm|3=hot",
        "(1) nie|(2) selten|(3) oft",
        "① 전혀 아니다|② 아니다|③ 그렇다|④ 매우 그렇다",
        "1 (worst)|2|3|4 (best)",
        "Very unlikely\n1|2|3|4|Very likely\n5",
        "1 Strongly disagree|2|3|4|5 Strongly agree",
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_an_answer_that_carries_its_number_is_that_number(read, scale, named):
    scores = ratings(points := scale.count("|") + 1)
    scores[0] = [1, points, 1, points]  # a first row without a bare number is no header
    assert np.array_equal(read(survey(words(scale, scores), named=named))[0].values, scores)


def test_one_label_may_be_typed_in_two_ways(read):
    table, _ = read(survey([["1 - poor", 1], [3, 7], ["1 – poor", 2], ["1=poor", 3], [2, 3]]))
    assert table.values[:, 0].tolist() == [1, 3, 1, 1, 2]


def test_a_labelled_top_value_is_no_code(read):
    assert read(survey([[30, 1], [45, 7], ["97 = 97 or more", 2], [61, 3]]))[0].values[2, 0] == 97


def test_a_lone_labelled_code_is_a_group_until_it_is_made_a_variable(read):
    codes = ratings(2, 1)
    text = survey(words("1 = North|2 = South", codes), ratings(9, 2) / 2)
    assert read(text)[0].groups["q1"].tolist() == words("North|South", codes)[:, 0].tolist()
    assert np.array_equal(read(text, roles={"q1": "variable"})[0].values[:, :1], codes)


def test_answers_are_scored_in_however_many_columns(read):
    scores = ratings(5, columns=3200, rows=10)
    table, _ = read(survey(words(AGREE, scores)), transpose=True)
    assert table.values.tolist() == scores.T.tolist()


@pytest.mark.parametrize(
    "options", [{"ignore": ["q4"]}, {"roles": {"P0": "ignored"}}], ids=["sample", "variable"]
)
def test_with_samples_in_columns_the_shown_scale_has_no_comment_from_what_is_ignored(read, options):
    cells = words(AGREE, ratings(5))
    cells[0, 3], cells[5, 0] = "ask my doctor", "no idea really"
    (scale,) = read(survey(cells), transpose=True, **options)[0].scales
    assert set(scale.scores) == {*AGREE.split("|"), "no idea really"}


def test_an_unlisted_label_does_not_keep_its_number_on_a_reversed_scale(read):
    scores = ratings(4)
    reversed_in_part = {"columns": ["q1", "q2", "q3", "q4"], "scores": {"1 = a": 4, "2 = b": 3, "4 = d": 1}}
    table, _ = read(survey(words("1 = a|2 = b|3 = c|4 = d", scores)), scales=[reversed_in_part])
    np.testing.assert_array_equal(table.values, np.where(scores == 3, np.nan, 5 - scores))


@pytest.mark.parametrize("scale", ["Strongly disagree|2|3|4|Strongly agree", "1 = never|2|3|4|5 = always"])
def test_a_scale_lists_the_numbers_between_its_words_so_that_all_are_reversed(read, scale):
    scores = ratings(5)
    (found,) = read(survey(words(scale, scores)))[0].scales
    mirrored = {
        "columns": found.columns,
        "scores": {answer: 6 - score for answer, score in found.scores.items()},
    }
    assert read(survey(words(scale, scores)), scales=[mirrored])[0].values.tolist() == (6 - scores).tolist()
