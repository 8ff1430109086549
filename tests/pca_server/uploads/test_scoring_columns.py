"""Asking for columns to be scored, and what becomes of their scores in later readings and files."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from tests.pca_dashboard.reading.answers.questionnaires import AGREE, ratings, words
from tests.pca_server.uploads.second_file import csv, project
from tests.tables import measurements

POINTS = ratings(3, 1, 30)[:, 0]
MEASURED = measurements(30, 2).drop(columns="site")


def score(*names):
    return [{"columns": names, "scores": {}}]


def assert_same_scores(visitor, id, table):
    assert_allclose(visitor.pca(id).json["scores"], visitor.pca(visitor.upload(csv(table))[0]).json["scores"])


def test_an_ignored_column_is_scored_and_can_be_made_a_group_again(visitor):
    id, token = visitor.upload(csv(MEASURED.assign(hours=words("<1 h|1-3 h|3+ h", POINTS))))
    id = visitor.reread(visitor.reread(id, token, roles={"hours": "ignored"}), token, scales=score("hours"))
    assert_same_scores(visitor, id, MEASURED.assign(hours=POINTS))
    id = visitor.reread(id, token, scales=[{**score("hours")[0], "scored": False}])
    assert "hours" not in visitor.pca(id).json["variables"]


def test_a_single_new_row_gets_the_scores_that_were_proposed_for_the_first_file(visitor):
    table = MEASURED.assign(age=words("<18|18-24|65+", POINTS))
    id, token = visitor.upload(csv(table))
    id = visitor.reread(id, token, scales=score("age"))
    row = int(np.argmax(POINTS))
    assert_allclose(
        project(visitor, id, csv(table[row : row + 1]))["scores"], [visitor.pca(id).json["scores"][row]]
    )


def test_columns_stay_scored_under_another_encoding(visitor):
    table = MEASURED.assign(나이=words("20세 미만|20~39세|40세 이상", POINTS))
    id, token = visitor.upload(table.to_csv(index=False).encode("cp949"), "encoding=windows-1250")
    garbled = "나이".encode("cp949").decode("cp1250")
    id = visitor.reread(visitor.reread(id, token, scales=score(garbled)), token, encoding="euc-kr")
    assert_same_scores(visitor, id, table.assign(나이=POINTS))


def test_scoring_some_columns_apart_leaves_the_others_their_scores(visitor):
    points = np.hstack([ratings(5, 2, 30), np.array([1, 2, 4, 5])[ratings(4, 1, 30) - 1]])
    id, token = visitor.upload(csv(pd.DataFrame(words(AGREE, points), columns=list("abc"))))
    points[:, 2] = ratings(4, 1, 30)[:, 0]
    assert_same_scores(
        visitor, visitor.reread(id, token, scales=score("c")), pd.DataFrame(points, columns=list("abc"))
    )


def test_a_refused_file_is_read_once_a_column_is_scored(visitor):
    table = MEASURED[["name"]].assign(age=words("<18|18-24|65+", POINTS))
    draft = visitor.ask("POST", "/api/datasets", data=csv(table)).json
    assert draft["error"]
    id = visitor.reread(draft["id"], draft["owner_token"], scales=score("age"))
    assert visitor.pca(id).json["variables"] == ["age"]


def test_measurements_are_refused_and_the_reading_stays(visitor):
    id, token = visitor.upload(csv(MEASURED))
    reply = visitor.ask(
        "POST", f"/api/datasets/{id}/readings", token, json={"scales": score(MEASURED.columns[-1])}
    )
    assert "holds measurements" in reply.error and "id" not in reply.json
