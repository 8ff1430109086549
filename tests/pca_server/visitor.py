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

    def call(self, trigger, value, *states, changed=None):
        """The answer of the server's callback whose first input is `trigger`: an id, or a type of id."""

        def is_it(entry):
            id = entry["inputs"][0]["id"]
            return not entry["clientside_function"] and (id == trigger or f'"type":"{trigger}"' in id)

        def sent(dependency, value):
            is_pattern = dependency["id"].startswith("{")
            id = json.loads(dependency["id"]) | (changed or {}) if is_pattern else dependency["id"]
            if is_pattern and id.get("version") == ["ALL"]:
                return [{"id": id | {"version": "1"}, "property": dependency["property"], "value": value}]
            return {"id": id, "property": dependency["property"], "value": value}

        entry = next(filter(is_it, self._callbacks))
        names = [] if entry["no_output"] else entry["output"].strip(".").split("...")
        outputs = [
            sent(dict(zip(("id", "property"), name.rsplit(".", 1), strict=True)), None) for name in names
        ]
        body = {
            "output": entry["output"],
            "outputs": outputs[0] if len(outputs) == 1 else outputs,
            "inputs": [sent(entry["inputs"][0], value)],
            "state": [sent(*pair) for pair in zip(entry["state"], states, strict=True)],
            "changedPropIds": [],
        }
        return self.ask("POST", "/_dash-update-component", json=body)

    def edit(self, trigger, value, *states, path, query="", token="", changed=None):
        """What a control that needs the table makes of a view: its `changes`, or an `alert`."""
        reply = self.call(
            trigger, value, *states, {"path": path, "query": query, "token": token}, changed=changed
        )
        assert reply.status == 200, reply.content
        return reply.json["sideUpdate"]["edit-result"]["data"]

    def leave_out(self, path, rows):
        """Through a check's button."""
        return self.edit("fix", 1, json.dumps({"rows": list(rows)}), path=path, changed={"name": "check-0"})

    def page_once(self, path, query="", token="", **more):
        return self.call("page-request", {"path": path, "query": query, "token": token, **more})

    def page(self, path, query="", token="", **more):
        """The page's regions and its `status`, once nothing is pending."""
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            reply = self.page_once(path, query, token, **more)
            assert reply.status == 200, reply.content
            page = {name: next(iter(part.values())) for name, part in reply.json["response"].items()}
            page["status"] = page.pop("page-status")
            if not page["status"].get("pending"):
                return page
            time.sleep(0.15)
        raise TimeoutError("The page stayed pending.")

    def late_parts(self, path, query="", token="", *, interpret=False):
        while True:
            reply = self.call(
                "late-request", {"path": path, "query": query, "token": token, "interpret": interpret}
            )
            if not (late := reply.json["response"]["late-parts"]["data"]).get("pending"):
                return late
            time.sleep(0.25)

    def rows(self, grid, path, query="", token=""):
        """A grid's first rows, or else the reason that the page shows in their place."""
        while "pending" in (answer := self.rows_once(grid, path, query, token)):
            time.sleep(0.15)
        return answer["rowData"] if "rowData" in answer else answer["alert"]

    def rows_once(self, grid, path, query="", token=""):
        id, address = (
            {"type": "grid", "name": grid, "version": "1"},
            {"path": path, "query": query, "token": token},
        )
        reply = self.call("grid", {"startRow": 0, "endRow": 100}, id, address, changed=id)
        (part,) = (reply.json.get("sideUpdate") or reply.json["response"]).values()
        return part.get("getRowsResponse") or part["data"]


def text_of(answer):
    return json.dumps(answer, ensure_ascii=False)


def figure_in(tree, id):
    """The figure of the graph with this id, anywhere in a page."""
    if isinstance(tree, dict) and tree.get("id") == {"type": "chart", "name": id} and "figure" in tree:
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
