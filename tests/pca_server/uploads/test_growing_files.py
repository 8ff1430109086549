"""A small long table may pivot to a very large one."""

from pca_server.uploads import read_request
from tests.pca_server.tables import SMALL
from tests.pca_server.visitor import text_of


def sparse(values):
    rows = (f"s{at // 2},v{at // 2 + at % 2},{at}.5\n" for at in range(values))
    return ("id,item,value\n" + "".join(rows)).encode()


def test_a_table_that_outgrows_its_file_is_read_in_a_child(visitor, monkeypatch):
    children = []

    def in_child(function, request):
        children.append(request)
        function(request)

    monkeypatch.setattr(read_request, "call_in_child", in_child)
    monkeypatch.setattr(read_request, "IN_PROCESS_CELLS", 10)
    visitor.upload(SMALL)
    assert not children
    id, _ = visitor.upload(sparse(200), "name=long.csv&absent=zero")
    assert len(children) == 1 and len(visitor.pca(id).json["variables"]) == 101


def test_a_nearly_empty_pivot_offers_to_read_absent_values_as_zero(visitor):
    draft = visitor.send(sparse(8000)).json
    assert "over 99% empty" in draft["error"]
    page = visitor.page(f"/d/{draft['id']}", token=draft["owner_token"])
    assert "Values without a row are" in text_of(page)
