"""Scales, long tables and questions, where they meet a second file, another reading or a viewer."""

import io

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from tests.pca_server.uploads.second_file import all_a_viewer_gets, csv, project
from tests.tables import measurements

SCORES = np.random.default_rng(0).integers(2, 6, (30, 4))
WORDS = np.array(["", "Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
WIDE = measurements(8, 4).drop(columns="site")
LONG = WIDE.melt("name", var_name="analyte", value_name="result")


def items(cells):
    return pd.DataFrame(cells, columns=list("abcd"))


def test_a_single_new_row_is_scored_on_the_first_files_scale(visitor):
    row = np.array([[1, 4, 4, 3]])  # nobody in the first file disagreed strongly
    words, numbers = (visitor.upload(csv(items(cells)))[0] for cells in (WORDS[SCORES], SCORES))
    assert_allclose(
        project(visitor, words, csv(items(WORDS[row])))["scores"],
        project(visitor, numbers, csv(items(row)))["scores"],
    )


def test_a_new_row_has_the_first_files_code_for_no_answer(visitor):
    first, _ = visitor.upload(csv(items(np.where(np.eye(30, 4), 99, SCORES))))
    coded, blank = (project(visitor, first, f"a,b,c,d\n2,{cell},4,3\n".encode()) for cell in ("99", ""))
    assert_allclose(coded["scores"], blank["scores"])


def test_new_rows_for_a_long_table_may_be_long_or_wide(visitor):
    first, _ = visitor.upload(csv(LONG))
    fitted = visitor.pca(first).json["scores"]
    for later in (LONG[LONG.name == "s1"], WIDE[:1]):
        assert_allclose(project(visitor, first, csv(later))["scores"], fitted[:1])


def test_a_scale_that_is_set_leaves_the_others_as_they_were_set(visitor):
    table = items(np.array(["", "", "cold", "mild", "warm", "hot"])[SCORES]).assign(x=np.arange(30) % 7 / 2)
    table[list("efg")] = WORDS[SCORES[:, :3]]
    id, token = visitor.upload(csv(table))
    own = {"columns": list("abcd"), "scores": {"cold": 2, "mild": 3, "warm": 4, "hot": 5}}
    id = visitor.reread(id, token, scales=[own])
    id = visitor.reread(id, token, scales=[{"columns": list("efg"), "scores": {}, "scored": False}])
    assert visitor.pca(id).json["variables"] == [*"abcd", "x"]
    assert visitor.pca(visitor.reread(id, token, scales=[])).json["variables"] == ["x", *"efg"]


def test_what_is_left_out_goes_by_name_to_another_pivot(visitor):
    id, token = visitor.upload(csv(LONG.assign(error=LONG.result**2)))
    path = f"/api/datasets/{id}/readings?without_rows=2"
    assert "without_rows=2" in visitor.ask("POST", path, token, json={"value_column": "error"}).json["url"]
    reply = visitor.ask("POST", path, token, json={"variable_column": "name"}).json
    assert "without_rows" not in reply["url"] and "s2" in reply["lost"][0]


def test_a_viewer_sees_neither_bookkeeping_nor_the_text_of_an_ignored_question(visitor):
    table = items(SCORES).assign(
        ResponseId=[f"R_{at}" for at in range(30)], LocationLatitude=37.5665, Progress=100
    )
    texts = pd.DataFrame(
        [["How hot?", "How wet?", "How far?", "How much debt?", "Response ID", "Where", "Done"]],
        columns=table.columns,
    )
    id, _ = visitor.upload(csv(pd.concat([texts, table])), "ignore=d")
    seen = all_a_viewer_gets(visitor, id)
    assert "How hot?" in seen and not [word for word in ("debt", "37.5665", "Latitude") if word in seen]


def test_a_sample_sheets_own_sheet_can_be_named_and_changed(visitor):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for name in ("kind", "batch"):
            WIDE[["name"]].assign(**{name: list("uuuuvvvv")}).to_excel(
                writer, sheet_name=name.title(), index=False
            )
    id, token = visitor.upload(csv(WIDE))
    id = visitor.ask(
        "POST", f"/api/datasets/{id}/sample-sheet?sheet=Batch", token, data=book.getvalue()
    ).json["id"]

    def columns(id):
        return list(pd.read_csv(io.BytesIO(visitor.get(f"/api/datasets/{id}/export/scores.csv").content)))

    assert "batch" in columns(id) and "kind" in columns(visitor.reread(id, token, sample_sheet="Kind"))
    refused = visitor.ask("POST", f"/api/datasets/{id}/readings", token, json={"sample_sheet": "Other"})
    assert "no sheet “Other”" in refused.error and "id" not in refused.json
