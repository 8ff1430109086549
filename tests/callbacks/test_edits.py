import pytest

from pca_dashboard.model.samples import outliers
from tests.pca_server.visitor import Visitor
from tests.tables import SURVEY


@pytest.mark.parametrize(
    "edit",
    [
        ("fix", 1, '{"rows": [1e30]}'),
        ("fix", 1, '{"rows": "a"}'),
        ("fix", 1, "nothing"),
        ("select-by-name", 3),
        ("take-columns", 1, 3),
        ("chosen-variables", {"ticks": "10"}),
        ("chosen-variables", {"ticks": "10x1"}),
        ("lasso", {"chart": "biplot", "outline": []}),
        ("lasso", {"chart": "pairs", "panel": 99, "outline": [[0, 1]]}),
    ],
)
def test_a_malformed_edit_is_not_understood(analyse, client, edit):
    answer = Visitor(client).edit(
        *edit,
        path=f"/d/{analyse(SURVEY).origin.id}",
        changed={"name": "check-0"} if edit[0] == "fix" else None,
    )
    assert "not understood" in answer["alert"]


def test_a_fault_within_an_edit_is_logged_as_the_servers(analyse, client, monkeypatch, caplog):
    monkeypatch.setattr(outliers, "outlier_mask", lambda _: [][0])
    reply = Visitor(client).call("select-outliers", 1, {"path": f"/d/{analyse(SURVEY).origin.id}"})
    assert reply.status == 500 and "on the server" in reply.error and "IndexError" in caplog.text
