"""Choosing the column by which a sample sheet is joined."""

import pytest

from tests.pca_server.visitor import text_of

TABLE = b"ID,x,y\n1,1.5,2\n2,3.5,1\n3,2.5,7\n4,5.5,5\n"
SHEET = b'"","Vial","Arm"\n"1",3,"b"\n"2",4,"b"\n"3",1,"a"\n"4",2,"a"\n'


@pytest.fixture
def join(visitor):
    def join(id, token, sheet, query=""):
        return visitor.ask("POST", f"/api/datasets/{id}/sample-sheet?{query}", token, data=sheet).json

    return join


def arms(services, id):
    return "".join(services.table(services.store.get(id)).groups["Arm"])


def test_the_column_is_chosen_with_the_sheet_or_later_and_one_that_does_not_fit_is_refused(
    visitor, services, join
):
    id, token = visitor.upload(TABLE)
    assert arms(services, join(id, token, SHEET, "column=V1")["id"]) == "bbaa"
    joined = join(id, token, SHEET)["id"]
    assert arms(services, joined) == "aabb"
    assert arms(services, visitor.reread(joined, token, sample_sheet_column="V1")) == "bbaa"
    refused = visitor.ask(
        "POST", f"/api/datasets/{joined}/readings", token, json={"sample_sheet_column": "Arm"}
    )
    assert refused.status == 422 and "“V1” and “Vial”" in refused.error and "id" not in refused.json


def test_a_new_sheet_inherits_neither_the_choice_nor_the_answer(visitor, services, join):
    id, token = visitor.upload(TABLE)
    joined = join(id, token, SHEET)
    chosen = visitor.reread(joined["id"], token, **joined["questions"][0]["reading"])
    assert arms(services, chosen) == "bbaa"
    replaced = join(chosen, token, SHEET)
    assert arms(services, replaced["id"]) == "aabb" and replaced["questions"] == joined["questions"]


def test_only_the_owner_sees_the_column(visitor, join):
    id, token = visitor.upload(TABLE)
    path = f"/d/{join(id, token, SHEET)['id']}"
    assert "Joined by its column" in text_of(visitor.page(path, "tab=data", token))
    assert "Vial" not in text_of(visitor.page(path, "tab=data"))
