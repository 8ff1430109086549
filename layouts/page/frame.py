"""The page's fixed frame. A callback fills its regions from the address."""

from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import aria
from pca_dashboard.exports.file_names import EXTENSIONS
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import View
from pca_dashboard.view.declarations import Affects
from pca_server.errors import Busy
from pca_server.settings import Settings

REGIONS = ("header", "sidebar", "tab-bar", "notices", "content")
# The browser and the callbacks exchange messages through these stores. The table is never put in one.
STORES = (
    "address",
    "page-request",
    "page-status",
    "late-request",
    "late-parts",
    "lasso",
    "chosen-variables",
    "editing",
    "edit-result",
)


@dataclass(frozen=True)
class Page:
    """What one request draws: the contents of the frame's regions, and a status for the browser."""

    regions: list[Any]  # the children of each of REGIONS
    status: dict[str, Any] = field(default_factory=dict)  # what the browser does next, such as wait or alert

    def with_status(self, **more: Any) -> "Page":
        """Return the same page with these entries added to its status."""
        return replace(self, status=self.status | more)


def progress_of(waiting: Pending | Busy) -> dict[str, Any]:
    """Return what the browser shows while it waits: the work in hand and, if known, the fraction done."""
    if isinstance(waiting, Busy):
        return {"doing": "Waiting for the server", "fraction": None}
    return {"doing": waiting.doing, "fraction": waiting.fraction}


def index_template(settings: Settings) -> str:
    """Return Dash's index page, with the dialogs and the settings that the page's scripts need."""
    page = Path(__file__).with_name("index.html").read_text("utf-8")
    dialogs = Path(__file__).with_name("dialogs.html").read_text("utf-8")
    page = page.replace("{%dialogs%}", dialogs)
    values = {
        "prefix": settings.path_prefix,
        "public_url": settings.public_url,
        "limit": settings.limits.file_bytes,
        "extensions": EXTENSIONS,
        "looks_only": " ".join(View.settings_that_declare(Affects.LOOKS_ONLY)),
    }
    # The icon is inline, since a browser asks for a linked icon again at every change of the address.
    values["icon"] = quote((Path(__file__).parents[2] / "assets" / "icon.svg").read_text("utf-8"))
    for name, value in values.items():
        page = page.replace(f"{{%{name}%}}", escape(str(value)))
    return page


def frame() -> Component:
    """Return the app's layout: the empty regions, the address and the stores."""
    regions = [
        html.Header(id="header"),
        html.Aside(id="sidebar", **aria(label="Settings")),
        html.Nav(id="tab-bar", **aria(label="Tabs")),
        html.Section(id="notices", **aria(label="Notices")),
        html.Main(id="content"),
    ]
    return html.Div(
        [dcc.Location(id="url", refresh=False), html.Div(regions, id="frame"), *map(dcc.Store, STORES)]
    )


def validation_frame() -> Component:
    """Return the layout against which Dash checks the callbacks' ids.

    It is the frame, with the controls that callbacks name by a plain id and that only some pages have.
    """
    buttons = [
        "select-outliers",
        "leave-out-selection",
        "project-rows",
        "take-columns",
        "leave-out-columns",
        "remove-sample-sheet",
        "copy-owner-link",
        "delete-dataset",
        "choose-variables",
        "copy-loadings",
        "only-these",
    ]
    text_boxes = ["select-by-name", "filter-samples", "dataset-name", "name-selection"]
    return html.Div(
        [
            frame(),
            *(html.Button(id=id) for id in buttons),
            *(dcc.Input(id=id) for id in text_boxes),
            *(dcc.Slider(id=id) for id in ("k", "angle")),
            dcc.Dropdown(id="decimal"),
            dcc.Store("summaries"),
        ]
    )
