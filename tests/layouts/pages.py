"""Pages as the callback draws them, tables to draw them from, and ways to look into them."""

import json

import numpy as np
import plotly.graph_objects as go
import pytest
from dash import dcc
from dash.development.base_component import Component
from dash_ag_grid import AgGrid
from plotly.io.json import to_json_plotly

from callbacks import overview
from callbacks import page as page_callbacks
from callbacks.address import Address, Site
from callbacks.page import PageRequest, draw
from layouts.components.grids import GRIDS
from pca_server.api.access import Access
from tests.tables import GRADES, measurements, mixed, spectra


def dated():
    table = measurements(40)
    table.loc[3, "m2"] = np.nan
    return table.assign(date=np.datetime64("2024-01-01") + np.arange(40)[::-1], batch=["a", "b"] * 20)


TABLES = {
    "dated, with groups and a gap": dated(),
    "fewer samples than variables": GRADES,
    "one variable": "name,a\nP,1\nQ,4\nR,2\n",
    "rank one": "a,b\n1.5,3\n2,4\n4,8\n7,14\n",
    "two samples": "a,b,c\n1.5,3,2\n2,1,8\n",
    "a constant": "a,b,c\n1.5,3,2\n2,1,2\n4,4,2\n3,9,2\n",
    "wide": measurements(8, 260),
    "spectra": spectra(),
    "categories alone": mixed()[["site", "drink", "sugar"]],
    "two categories that say the same": "a,b\nx,u\nx,u\ny,v\ny,v\ny,v\n",
    "tiny values": measurements(20).assign(
        **{f"m{j}": lambda t, j=j: t[f"m{j}"] * 1e-12 for j in range(1, 6)}
    ),
    "distances": ",hub,a,b,c\nhub,0,1,1,1\na,1,0,2,2\nb,1,2,0,2\nc,1,2,2,0\n",
}


@pytest.fixture
def show(services, monkeypatch):
    for module in (page_callbacks, overview):
        monkeypatch.setattr(module, "WAIT_SECONDS", 300)
    site = Site(services, Access.of(services, on_loopback=True))

    def show(analysis, query="", **more):
        address = {"path": f"/d/{analysis.origin.id}", "query": query}
        page = draw(site, PageRequest(**address, **more))
        if page.status.get("late"):
            assert "pending" not in overview.late_parts(site, overview.LateRequest(**address))
            page = draw(site, PageRequest(**address, **more))
        return page

    show.site = site
    return show


def components_of(page):
    for region in page.regions:
        for top in region if isinstance(region, list) else [region]:
            if isinstance(top, Component):
                yield from (top, *top._traverse())


def text_of(page):
    return json.dumps(json.loads(to_json_plotly(page.regions)), ensure_ascii=False)


def check_page(show, page):
    """Its figures are valid, its ids are distinct, and its grids have their rows."""
    parts = [part for part in components_of(page) if isinstance(part, Component)]
    ids = [str(part.id) for part in parts if hasattr(part, "id")]
    assert len(ids) == len(set(ids))
    for part in parts:
        if isinstance(part, dcc.Graph):
            assert part.config["showSendToCloud"] is False
            assert go.Figure(
                [trace.to_plotly_json() for trace in part.figure.data], part.figure.layout.to_plotly_json()
            ).data
        if isinstance(part, AgGrid):
            context = show.site.context(Address(path=page.status["path"], query=page.status["query"]))
            answer = GRIDS[part.id["name"]](context).rows(0, 100)
            assert len(answer["rowData"]) == min(answer["rowCount"], 100)


def charts_of(page):
    return {part.id["name"] for part in components_of(page) if isinstance(part, dcc.Graph)}


def figure_of(page, name):
    (graph,) = (one for one in components_of(page) if isinstance(one, dcc.Graph) and one.id["name"] == name)
    return graph.figure


def ids_of(page):
    return {str(getattr(part, "id", "")) for part in components_of(page)}


def strings_in(node):
    if isinstance(node, dict):
        return [one for key, value in node.items() if key != "meta" for one in strings_in(value)]
    return [one for value in node for one in strings_in(value)] if isinstance(node, list) else [str(node)]


def drawn_texts(page):
    graphs = {part.id["name"]: part for part in components_of(page) if isinstance(part, dcc.Graph)}
    return {name: " ".join(strings_in(json.loads(graph.figure.to_json()))) for name, graph in graphs.items()}
