"""Reading a stored file differently, and revoking the links that show too much."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from pca_server.store.table_files import load_choices
from pca_server.uploads import read_request
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds
from tests.pca_server.visitor import text_of
from tests.pca_server.watching import each_worker


def variables(visitor, id):
    return visitor.pca(id).json["variables"]


def test_revoking_closes_the_links_that_show_an_ignored_column_on_every_worker(gunicorn):
    visitor = gunicorn.visitor
    first, token = visitor.upload(SMALL)
    harmless = visitor.reread(first, token, roles={"c": "ignored", "name": "ignored"})
    latest = visitor.reread(first, token, role="ignored", ticked=["c"])
    assert all(holds(visitor.pca(first), SMALL_VALUES) for _ in each_worker(gunicorn.server))
    assert "Revoke" in text_of(visitor.page(f"/d/{latest}", token=token))
    assert "Revoke" not in text_of(visitor.page(f"/d/{latest}"))

    assert visitor.ask("POST", f"/api/datasets/{latest}/revoke", token).json == {"revoked": [first]}
    for _ in each_worker(gunicorn.server):
        assert visitor.pca(first).status == 410
        assert "revoked" in text_of(visitor.page(f"/d/{first}")["content"])
        assert variables(visitor, latest) == variables(visitor, harmless) == ["a", "b"]
    assert "Revoke" not in text_of(visitor.page(f"/d/{latest}", token=token))
    assert variables(visitor, visitor.reread(latest, token, roles={"c": "variable"})) == ["a", "b", "c"]


def test_a_swapped_reading_that_shows_the_column_as_a_sample_is_revoked_too(visitor):
    first, token = visitor.upload(SMALL)
    swapped = visitor.reread(first, token, transpose=True)
    latest = visitor.reread(first, token, roles={"c": "ignored"})
    assert visitor.ask("POST", f"/api/datasets/{latest}/revoke", token).json["revoked"] == [first, swapped]


def test_an_ignored_column_stays_ignored_across_a_swap_and_back(visitor):
    id, token = visitor.upload(SMALL, "ignore=c")
    swapped = visitor.reread(visitor.reread(id, token, decimal="."), token, transpose=True)
    assert visitor.pca(swapped).json["samples"] == ["a", "b"]
    assert variables(visitor, visitor.reread(swapped, token, transpose=False)) == ["a", "b"]


def test_an_ignored_column_stays_ignored_when_another_encoding_renames_it(visitor):
    id, token = visitor.upload(SMALL.replace(b",c\n", ",Löhne\n".encode()))
    hidden = visitor.reread(id, token, roles={"Löhne": "ignored"})
    assert variables(visitor, visitor.reread(hidden, token, encoding="windows-1252")) == ["a", "b"]


def test_roles_on_one_sheet_do_not_block_another_and_apply_again_on_return(visitor, monkeypatch):
    monkeypatch.setattr(read_request, "is_packed", lambda path: False)  # spares five child processes
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("one.csv", SMALL)
        archive.writestr("two.csv", SMALL.replace(b"a,b,c", b"p,q,r"))
    id, token = visitor.upload(packed.getvalue(), "sheet=one.csv&ignore=c")
    second = visitor.reread(id, token, sheet="two.csv")
    assert variables(visitor, second) == ["p", "q", "r"]
    assert "Ignored earlier" in text_of(visitor.page(f"/d/{second}", token=token))
    assert "Ignored earlier" not in text_of(visitor.page(f"/d/{second}"))
    assert variables(visitor, visitor.reread(second, token, sheet="one.csv")) == ["a", "b"]


@pytest.mark.parametrize("change", ["remove", "swap"])
def test_a_role_in_the_sample_sheet_does_not_outlast_the_sheet(visitor, change):
    id, token = visitor.upload(SMALL)
    sheet = b"name,kind\nw,p\nx,p\ny,q\nz,q\n"
    joined = visitor.ask("POST", f"/api/datasets/{id}/sample-sheet", token, data=sheet).json["id"]
    hidden = visitor.reread(joined, token, roles={"kind": "ignored"})
    if change == "swap":
        assert holds(visitor.pca(visitor.reread(hidden, token, transpose=True)), SMALL_VALUES.T)
    else:
        reply = visitor.ask("DELETE", f"/api/datasets/{hidden}/sample-sheet", token)
        assert holds(visitor.pca(reply.json["id"]), SMALL_VALUES)


def test_a_mistyped_column_to_ignore_is_refused_rather_than_passed_over(visitor):
    id, token = visitor.upload(SMALL, "ignore=c")
    reply = visitor.ask("POST", f"/api/datasets/{id}/readings", token, json={"roles": {"typo": "ignored"}})
    assert reply.status == 422 and "typo" in reply.error and "id" not in reply.json


def test_a_draft_can_be_corrected(visitor):
    draft = visitor.send(SMALL, "skip=4").json
    assert holds(visitor.pca(visitor.reread(draft["id"], draft["owner_token"], skip=0)), SMALL_VALUES)
    assert visitor.pca(draft["id"]).status == 422


def test_lines_to_skip_stay_with_their_sheet(visitor, monkeypatch):
    monkeypatch.setattr(read_request, "is_packed", lambda path: False)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("one.csv", b"n,p,q,r\nx,1,2,3\n" + SMALL)
        archive.writestr("two.csv", SMALL)
    first, token = visitor.upload(packed.getvalue(), "skip=2")
    second = visitor.reread(first, token, sheet="two.csv")
    for id in (first, second, visitor.reread(second, token, sheet="one.csv")):
        assert variables(visitor, id) == ["a", "b", "c"] and holds(visitor.pca(id), SMALL_VALUES)


def test_share_warns_while_the_owners_latest_choice_hides_a_column_that_the_link_shows(visitor):
    def warned(id, token):
        return "hidden-elsewhere" in text_of(visitor.page(f"/d/{id}", token=token)["header"])

    first, token = visitor.upload(SMALL)
    private = visitor.reread(first, token, roles={"c": "ignored"})
    branch = visitor.reread(first, token, decimal=".")
    assert [warned(id, token) for id in (first, private, branch)] == [True, False, True]
    assert not warned(first, "")
    shown_again = visitor.reread(private, token, roles={"c": "variable"})
    assert not warned(first, token) and not warned(shown_again, token)


@pytest.mark.parametrize("wrong", ["windows-1252", "shift_jis", "utf-8"])
def test_typed_scores_go_along_when_the_encoding_is_corrected(visitor, services, wrong):
    answers = ["a 순한 맛", "b 매운 맛", "c 불타는 맛"]
    points = np.random.default_rng(0).integers(0, 3, (20, 3))
    table = pd.DataFrame(np.array(answers)[points], columns=["1 국물", "2 찌개", "3 볶음"])
    id, token = visitor.upload(table.to_csv(index=False).encode("cp949"), f"encoding={wrong}")
    (garbled,) = load_choices(services.store.get(id).folder).scales
    scores = {answer: {"a": 10, "b": 20, "c": 35}[answer[0]] for answer in garbled.scores}
    id = visitor.reread(id, token, scales=[{"columns": garbled.columns, "scores": scores}])
    for encoding in ("euc-kr", wrong, "euc-kr"):
        id = visitor.reread(id, token, encoding=encoding)
        values = services.table(services.store.get(id)).values
        assert values.tolist() == np.array([10, 20, 35])[points].tolist()
