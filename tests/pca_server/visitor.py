"""One client for the app, in this process or over HTTP, that asks as the page does."""

import base64
import io
import json
import time
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import requests


@dataclass
class Reply:
    status: int
    headers: Any
    content: bytes

    @cached_property
    def json(self):
        return json.loads(self.content)

    @property
    def unpacked(self):
        """All the text in it, that of an archive's or a workbook's members too."""
        if not self.content.startswith(b"PK"):
            return self.content.decode()
        archive = zipfile.ZipFile(io.BytesIO(self.content))
        return b"".join(map(archive.read, archive.namelist())).decode(errors="replace")

    @property
    def error(self):
        assert self.headers["Content-Type"] == "application/json", self.content[:200]
        return self.json["error"]


class Visitor:
    """`target` is a URL or a Flask test client."""

    def __init__(self, target, key="", *, keep_alive=False):
        self.target, self.key = target, key
        self.session = requests.Session()
        self.session.trust_env = False
        self.keep_alive = keep_alive

    def ask(self, method, path, token="", headers=None, **body):
        headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        if not isinstance(self.target, str):
            with self.target.open(path, method=method, headers=headers, **body) as reply:
                return Reply(reply.status_code, reply.headers, reply.data)
        reply = self.session.request(method, self.target + path, headers=headers, timeout=300, **body)
        if not self.keep_alive:  # so that any worker may get the next request
            self.session.close()
        return Reply(reply.status_code, reply.headers, reply.content)

    def get(self, path, **more):
        return self.ask("GET", path, **more)

    def send(self, content, options="name=table.csv", **more):
        return self.ask("POST", f"/api/datasets?{options}", self.key, data=content, **more)

    def upload(self, content, options="name=table.csv"):
        """The new dataset's id and its owner's token."""
        reply = self.send(content, options)
        assert reply.status == 201, reply.content
        return reply.json["id"], reply.json["owner_token"]

    def reread(self, id, token, **changes):
        reply = self.ask("POST", f"/api/datasets/{id}/readings", token, json=changes)
        assert reply.status == 201, reply.content
        return reply.json["id"]

    def pca(self, id, query=""):
        return self.get(f"/api/datasets/{id}/pca?{query}")

    @cached_property
    def _callbacks(self):
        return self.get("/_dash-dependencies").json

    def _output(self, name):
        return next(entry["output"] for entry in self._callbacks if name in entry["output"])

    def call(self, output, outputs, sent, state=(), headers=None):
        body = {"output": self._output(output), "outputs": outputs, "inputs": [sent], "state": list(state)}
        return self.ask(
            "POST", "/_dash-update-component", json={**body, "changedPropIds": []}, headers=headers
        )

    def page_once(self, path, query="", token="", **more):
        names = self._output("shown.data").strip(".").split("...")
        outputs = [dict(zip(("id", "property"), name.split("."), strict=True)) for name in names]
        address = {"path": path, "query": query, "token": token, **more}
        return self.call("shown.data", outputs, {"id": "address", "property": "data", "value": address})

    def page(self, path, query="", token="", **more):
        """The page's regions and `shown`, once nothing is pending."""
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            reply = self.page_once(path, query, token, **more)
            assert reply.status == 200, reply.content
            page = {name: next(iter(part.values())) for name, part in reply.json["response"].items()}
            assert "failed" not in page["shown"], page["shown"]
            if not page["shown"].get("pending"):
                return page
            time.sleep(0.15)
        raise TimeoutError("The page stayed pending.")

    def late_parts(self, path, query="", token="", *, reading=False):
        address = {"path": path, "query": query, "token": token, "reading": reading}
        sent = {"id": "late-request", "property": "data", "value": address}
        while True:
            reply = self.call("late-parts.data", {"id": "late-parts", "property": "data"}, sent)
            if not (late := reply.json["response"]["late-parts"]["data"]).get("pending"):
                return late
            time.sleep(0.25)

    def rows(self, grid, path, query="", token=""):
        """A grid's first rows, or else the reason that the page shows in their place."""
        while "pending" in (answer := self.rows_once(grid, path, query, token)):
            time.sleep(0.15)
        return answer["rowData"] if "rowData" in answer else answer["alert"]

    def rows_once(self, grid, path, query="", token=""):
        id = {"grid": grid, "version": "1"}
        reply = self.call(
            "getRowsResponse",
            {"id": id, "property": "getRowsResponse"},
            {"id": id, "property": "getRowsRequest", "value": {"startRow": 0, "endRow": 100}},
            [
                {"id": "shown", "property": "data", "value": {"path": path, "query": query}},
                {"id": "address", "property": "data", "value": {"token": token}},
            ],
        )
        (part,) = (reply.json.get("sideUpdate") or reply.json["response"]).values()
        return part.get("getRowsResponse") or part["data"]


def text_of(answer):
    return json.dumps(answer, ensure_ascii=False)


def figure_in(tree, id):
    """The figure of the graph with this id, anywhere in a page."""
    if isinstance(tree, dict) and tree.get("id") == id and "figure" in tree:
        return tree["figure"]
    branches = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    return next(filter(None, (figure_in(branch, id) for branch in branches)), None)


def axis_titles(page, id="biplot"):
    layout = figure_in(page, id)["layout"]
    return [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")]


def numbers_in(values):
    """A trace's array, which Plotly may send as binary."""
    if isinstance(values, dict):
        return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"])
    return np.array(values, float)
