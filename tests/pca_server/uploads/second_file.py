"""Sending a second file, and collecting all that a viewer can get."""

from typing import get_args

from layouts.components.grids import GRIDS
from pca_dashboard.view import Tab
from tests.pca_server.visitor import text_of


def csv(table, encoding="utf-8", **options):
    return table.to_csv(**{"index": False, **options}).encode(encoding)


def project(visitor, first, content):
    second, _ = visitor.upload(content, f"name=later.csv&new_rows=1&like={first}")
    reply = visitor.get(f"/api/datasets/{first}/projection?rows={second}")
    assert reply.status == 200, reply.content
    return reply.json


def all_a_viewer_gets(visitor, id, query=""):
    answers = [visitor.page(f"/d/{id}", f"{query}&tab={tab}") for tab in get_args(Tab)]
    return text_of(
        answers + [visitor.rows(grid, f"/d/{id}", query) for grid in GRIDS if query or "-" not in grid]
    )
