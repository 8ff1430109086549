"""Columns that look as if they shared an answer scale, and do not."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.pca_dashboard.reading.answers.questionnaires import AGREE, ratings, survey, words


def test_worded_ends_of_five_and_of_seven_points_stay_apart(read):
    five, seven = ratings(5, 3), ratings(7, 3, seed=1)
    table, _ = read(survey(words("Never|2|3|4|Always", five), words("Never|2|3|4|5|6|Always", seven)))
    assert_array_equal(table.values, np.hstack([five, seven]))


def test_one_item_without_a_middle_has_a_scale_of_its_own(read):
    five, four = ratings(5, rows=100), ratings(4, 1, rows=100)
    table, _ = read(survey(words(AGREE, five), words(AGREE.replace("Neutral|", ""), four)))
    assert_array_equal(table.values, np.hstack([five, four]))


def test_an_item_with_which_everybody_agrees_keeps_the_others_scale(read):
    points = np.hstack([ratings(5, rows=100), ratings(2, 1, rows=100) + 3])
    assert_array_equal(read(survey(words(AGREE, points)))[0].values, points)


@pytest.mark.parametrize(
    "scales",
    [
        ("A1|A2|A3|A4|A5", "A1|A2|A3|A4|A5|A6|A7"),
        ("1-2|3-5|6+", "1-2|3-5|6-10|11+"),
        ("Bland|Warm|Tangy|Fiery", "Bland|Warm|Tangy|Sour"),
    ],
)
def test_scales_that_share_most_of_their_answers_stay_apart(read, scales):
    blocks = [words(scale, ratings(scale.count("|") + 1, 3)) for scale in scales]
    table, _ = read(survey(ratings(9, 2) / 2, *blocks))
    assert [set(one.scores) for one in table.scales] == [set(scale.split("|")) for scale in scales]
