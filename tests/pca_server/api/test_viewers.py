"""What a link reveals, and what it never does."""

from typing import get_args
from urllib.parse import urlencode

import pytest

from layouts.components.grids import GRIDS
from pca_dashboard.results.json_results import RESULTS
from pca_dashboard.results.sheets import SHEETS
from pca_dashboard.view import Tab
from pca_server.api.exports import BUNDLES
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.visitor import figure_in, text_of

SECRETS = ("Confidential", "wage", "7654321", "remark", "whispered")


@pytest.fixture
def staff(visitor):
    """A skipped title, a column of text that starts as ignored, and one of numbers that its owner ignores."""
    lines = ["Confidential draft", "", "person,team,a,b,c,wage,remark"]
    for row, (a, b, c) in enumerate(made_up(40, 3)[1]):
        remark = f"whispered something about number {row % 33} in the long corridor"
        lines.append(f"person {row},{['red', 'blue'][row % 2]},{a},{b},{c},7654321{row * 7 % 10},{remark}")
    return visitor.upload("\n".join(lines).encode(), "name=staff.csv&ignore=wage&ignore=remark")


def secrets_in(text):
    return [secret for secret in SECRETS if secret in text]


def on_the_page(visitor, id, token=""):
    path, query = f"/d/{id}", f"rows={id}&sample=1"
    answers = [visitor.page(path, f"{query}&tab={tab}", token) for tab in get_args(Tab)]
    answers += [visitor.rows(grid, path, query, token) for grid in GRIDS]
    return text_of([*answers, visitor.late_parts(path, query, token, interpret=True)])


def test_the_page_shows_ignored_and_skipped_parts_to_the_owner_alone(visitor, staff):
    id, token = staff
    assert secrets_in(on_the_page(visitor, id, token)) == list(SECRETS)
    seen = on_the_page(visitor, id, visitor.upload(SMALL)[1])
    assert secrets_in(seen) == []
    assert "person 7" in seen and "blue" in seen


def test_no_result_or_export_holds_an_ignored_or_skipped_part(visitor, staff):
    exports = [*BUNDLES, *(f"{sheet}.csv" for sheet in SHEETS)]
    for name in [*RESULTS, *(f"export/{export}" for export in exports)]:
        reply = visitor.get(f"/api/datasets/{staff[0]}/{name}?rows={staff[0]}&clusters=2")
        assert reply.status == 200, name
        assert secrets_in(reply.unpacked) == [], name


@pytest.mark.parametrize(
    "setting", ["colour", "shape", "label", "first", "find", "adjust", "category", "only"]
)
def test_naming_an_ignored_column_is_like_naming_none(visitor, staff, setting):
    path = f"/d/{staff[0]}"
    for tab in ("overview", "steps", "data"):
        hidden, absent = (visitor.page(path, f"tab={tab}&{setting}={name}") for name in ("wage", "nope"))
        assert "7654321" not in text_of(hidden)
        assert len(text_of(hidden)) == len(text_of(absent))
    assert secrets_in(text_of(visitor.rows("table", path, f"{setting}=wage"))) == []


def test_a_viewer_cannot_take_an_ignored_column_back(visitor, staff):
    hidden, absent = (
        visitor.edit("take-columns", 1, [{"c1": name}], path=f"/d/{staff[0]}") for name in ("wage", "nope")
    )
    assert "changes" not in hidden and hidden["alert"] == absent["alert"].replace("nope", "wage")


def test_the_uploaded_file_has_no_address(visitor, services, staff):
    stored = services.store.get(staff[0]).file.relative_to(services.store.root)
    for path in (
        f"/api/datasets/{staff[0]}",
        f"/api/datasets/{staff[0]}/file",
        f"/api/datasets/{staff[0]}/export/file",
        f"/{stored}",
    ):
        reply = visitor.get(path)
        assert reply.status == 404 and secrets_in(reply.content.decode()) == []


def test_why_a_file_was_unreadable_is_for_its_owner_alone(visitor):
    draft = visitor.send(b"wage,remark\n").json
    id, path = draft["id"], f"/d/{draft['id']}"
    assert "wage" in draft["error"] and "wage" in text_of(visitor.page(path, token=draft["owner_token"]))
    good, _ = visitor.upload(SMALL)
    answers = [visitor.page(path, "tab=data"), visitor.late_parts(path), visitor.rows("table", path)]
    answers += [visitor.page(f"/d/{good}", f"rows={id}&tab=samples")]
    answers += [visitor.get(f"/api/datasets/{id}/{name}").error for name in ("pca", "export/report.html")]
    assert secrets_in(text_of(answers)) == []
    assert "could not be read" in text_of(answers[0])


def test_a_viewer_makes_a_new_link_and_leaves_the_old_one(visitor):
    id, _ = visitor.upload(SMALL)
    before = visitor.page(f"/d/{id}")
    changes = visitor.leave_out(f"/d/{id}", [0])["changes"]
    changed = visitor.page(f"/d/{id}", urlencode({**changes, "scale": 0}))
    assert holds(visitor.pca(id, changed["status"]["query"]), SMALL_VALUES[1:], scale=False)
    assert figure_in(visitor.page(f"/d/{id}"), "biplot") == figure_in(before, "biplot")
    assert holds(visitor.pca(id), SMALL_VALUES)


def test_share_says_what_the_link_reveals(visitor, staff):
    header = text_of(visitor.page(f"/d/{staff[0]}")["header"])
    assert all(part in header for part in ("3 variables", "labels in person", "groups in team"))


def test_a_grid_that_asks_after_its_page_was_left_raises_no_alert(visitor):
    id = {"type": "grid", "name": "table", "version": "1"}
    reply = visitor.call("grid", {"startRow": 0, "endRow": 100}, id, {"path": "/"}, changed=id)
    assert reply.status in (200, 204) and b"alert" not in reply.content
