import numpy as np
import pytest

from tests.pca_dashboard.reading.answers.questionnaires import ratings, survey, words


@pytest.mark.parametrize(
    ("scale", "lowest", "asks"),
    [
        ("Strongly disagree|2|3|4|Strongly agree", 1, False),
        ("전혀 그렇지 않다|2|3|보통이다|5|6|매우 그렇다", 1, False),
        ("Never|1|2|3|4|5|6|7|8|9|Always", 0, False),
        ("Strongly agree|2|3|4|Strongly disagree", 1, True),  # the answers overrule the words
        ("Mild|2|3|4|5|Fiery", 1, True),
        ("Fiery|2|3|4|Mild", 1, True),
    ],
)
def test_words_at_the_ends_of_a_scale_get_the_numbers_that_are_left(read, scale, lowest, asks):
    scores = ratings(scale.count("|") + 1, rows=66)
    table, report = read(survey(words(scale, scores)))
    assert table.values.tolist() == (scores - 1 + lowest).tolist() and bool(report.questions) == asks


def test_a_scale_with_worded_ends_can_be_turned_round_and_keeps_slips_missing(read):
    scores = ratings(5)
    cells = words("Mild|2|3|4|Fiery", scores)
    cells[0, 0], cells[1, 1] = "too hot for me", "99"
    (question,) = read(survey(cells))[1].questions
    expected = np.where(scores == 1, 5.0, np.where(scores == 5, 1, scores))
    expected[0, 0] = expected[1, 1] = np.nan
    np.testing.assert_array_equal(read(survey(cells), **question.reading)[0].values, expected)


def test_remarks_among_whole_ratings_are_no_ends_of_a_scale(read):
    cells = ratings(5).astype(object)
    cells[:2], cells[2:4] = "absent", "ill"
    assert np.isnan(read(survey(cells))[0].values[:4]).all()


def test_a_remark_in_several_columns_does_not_hide_known_ends(read):
    scores = ratings(5).astype(float)
    cells = words("Strongly disagree|2|3|4|Strongly agree", scores.astype(int))
    cells[0, :2], scores[0, :2] = "see my note", np.nan
    np.testing.assert_array_equal(read(survey(cells))[0].values, scores)
