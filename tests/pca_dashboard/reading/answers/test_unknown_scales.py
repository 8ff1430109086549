"""Ranges, codes and unknown words that nobody has asked to have scored."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.pca_dashboard.reading.answers.questionnaires import ratings, survey, words

MEASURED = np.random.default_rng(0).normal(10, 1, (40, 2)).round(2)


def test_scales_with_an_evident_order_share_one_question(read):
    scales = ["A1|A2|A3|A4|A5|A6|A7|A8|A9|A10", "Low|Medium|High", "1시간 미만|1~3시간|3시간 이상"]
    points = [ratings(scale.count("|") + 1, 3) for scale in scales]
    text = survey(MEASURED, *map(words, scales, points))
    (question,) = read(text)[1].questions
    assert "guess" not in question.text and not read(text, **question.keep)[1].questions
    table, report = read(text, **question.reading)
    assert_array_equal(table.values[:, 2:], np.hstack(points))
    assert not report.questions


def test_ranges_that_start_with_a_number_are_offered_as_a_scale(read):
    points = ratings(4, 3)
    text = survey(MEASURED, words("0|1-2|3-5|6+", points))
    (question,) = read(text)[1].questions
    assert_array_equal(read(text, **question.reading)[0].values[:, 2:], points - 1)


@pytest.mark.parametrize("scale", ["0|1|2|3+", "0|1|2|3-5", "0|1|2|3명 이상", "0|1|2|mehr als 2"])
def test_a_range_among_counts_is_scored_and_not_lost(read, scale):
    points = ratings(4, 1)
    text = survey(MEASURED, words(scale, points))
    table, report = read(text)
    assert_array_equal(table.values[:, 2:], points - 1)
    (question,) = report.questions
    assert not read(text, **question.reading)[1].questions


@pytest.mark.parametrize(("lowest", "slip"), [(1, "3-4"), (12, "20-25"), (1, "about 7"), (1, "4 or 5")])
def test_a_range_among_ratings_or_measurements_is_a_slip(read, lowest, slip):
    numbers = ratings(5, 1) - 1 + lowest
    cells = numbers.astype(object)
    cells[0] = slip
    table, report = read(survey(MEASURED, cells))
    assert np.isnan(table.values[0, 2]) and not report.questions
    assert_array_equal(table.values[1:, 2:], numbers[1:])


def test_a_lone_column_of_age_groups_stays_a_group_without_a_question(read):
    table, report = read(survey(MEASURED, words("<18|18-24|25-64|65+", ratings(4, 1))))
    assert list(table.groups) == ["q3"] and not report.questions
