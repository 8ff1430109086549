import numpy as np
import pytest

from tests.pca_dashboard.reading.answers.questionnaires import ratings, survey


def test_a_code_is_no_answer_with_samples_in_columns_too(read):
    scores = ratings(5)
    scores[3, 1] = 99
    assert np.argwhere(np.isnan(read(survey(scores.T), transpose=True)[0].values)).tolist() == [[3, 1]]


def test_a_few_genes_that_look_like_ratings_keep_their_counts(read):
    counts = np.hstack([ratings(5), np.random.default_rng(0).integers(50, 900, (40, 120))])
    counts[7, 2] = 99
    assert np.array_equal(read(survey(counts))[0].values, counts)


def test_a_high_count_among_small_ones_stays_but_is_asked_about(read):
    counts = np.random.default_rng(0).poisson(2, (40, 5))
    counts[7, 2] = 99
    table, report = read(survey(counts))
    assert np.array_equal(table.values, counts) and "99" in report.questions[0].text


@pytest.mark.parametrize(("points", "codes"), [(5, [99]), (5, [88, 99]), (7, [-9]), (10, [999, 98])])
def test_a_code_far_from_a_scale_is_no_answer(read, points, codes):
    scores = ratings(points).astype(float)
    cells, scores[range(len(codes)), 1] = scores.astype(int), np.nan
    cells[range(len(codes)), 1] = codes
    age = np.r_[99, 88, 20:58][:, None]
    table, report = read(survey(cells, age))
    assert np.array_equal(table.values, np.hstack([scores, age]), equal_nan=True) and not report.questions
    assert f"“{codes[0]}”" in table.notes[0]


@pytest.mark.parametrize(("columns", "code", "ways"), [(4, 9, [9, np.nan]), (1, 99, [np.nan, 99])])
def test_a_code_that_may_be_a_value_is_a_question(read, columns, code, ways):
    scores = ratings(5, columns)
    scores[3, 0] = code
    text = survey(scores, ratings(40, 2) / 7)
    table, report = read(text)
    other, _ = read(text, **report.questions[0].reading)
    assert np.array_equal([table.values[3, 0], other.values[3, 0]], ways, equal_nan=True)


def test_counts_and_longer_scales_keep_their_high_values(read):
    counts = np.random.default_rng(0).poisson(0.6, (40, 5))
    counts[7, 2] = 88
    engines = (
        np.array([4, 6, 8])[ratings(3, 1) - 1],
        ratings(3, 1) + 2,
        np.array([1, 2, 4, 8])[ratings(4, 1) - 1],
    )
    for values in (counts, ratings(9), np.hstack(engines)):
        table, report = read(survey(values))
        assert np.array_equal(table.values, values) and not report.questions
