"""Scoring chosen columns, and parting an answer scale, on the Data tab."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.pca_dashboard.reading.answers.questionnaires import AGREE, ratings, words
from tests.tables import measurements


def score_column(user, name):
    user.type("Name contains", name).press("Score these columns")


def expect_scores(scale, scores):
    for answer, score in scores.items():
        expect(scale.get_by_label(answer, exact=True)).to_have_value(score)


def test_one_column_of_ranges_is_scored_alone_and_its_scores_can_be_changed(user):
    user.upload(measurements(30, 3).assign(visits=words("0|1-2|3-5", ratings(3, 1, 30))[:, 0])).press("Data")
    score_column(user, "m2")
    expect(user["#alert"]).to_contain_text("“m2” holds measurements")
    score_column(user, "visits")
    expect(user["#size"]).to_have_text("30 samples × 4 variables")
    expect_scores(user[".scale"], {"0": "0", "1-2": "1", "3-5": "2"})
    user.type("3-5", "4").page.reload()
    expect_scores(user.settle()[".scale"], {"0": "0", "1-2": "1", "3-5": "4"})
    expect(user.press("Do not score")["#size"]).to_have_text("30 samples × 3 variables")


def test_a_column_is_parted_from_a_scale_whose_other_columns_keep_their_scores(user):
    points = np.hstack([ratings(5, 2, 30), np.array([1, 2, 4, 5])[ratings(4, 1, 30) - 1]])
    user.upload(pd.DataFrame(words(AGREE, points), columns=["pay", "team", "boss"])).press("Data")
    user.pick("Score apart", "boss").page.keyboard.press("Escape")
    expect(user.settle()[".scale h3"]).to_have_text(
        ["2 columns, scored: “pay” and “team”", "1 column, scored: “boss”"]
    )
    expect_scores(user[".scale"].first, {"Neutral": "3", "Strongly agree": "5"})
    expect_scores(user[".scale"].last, {"Agree": "3", "Strongly agree": "4"})
    expect(user.menu("Score apart")).to_have_text("Choose columns")
    user.page.go_back()
    expect(user.settle()[".scale"]).to_have_count(1)
    expect(user.menu("Score apart")).to_have_text("Choose columns")
