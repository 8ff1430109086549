"""The page's fixed frame. A callback fills its regions from the address."""

from html import escape
from pathlib import Path
from urllib.parse import quote

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import aria
from pca_data.settings import Settings

REGIONS = ("header", "sidebar", "tab-bar", "notices", "content")


def index_template(settings: Settings) -> str:
    page = Path(__file__).with_name("index.html").read_text("utf-8")
    values = {
        "prefix": settings.path_prefix,
        "public_url": settings.public_url,
        "limit": settings.limits.file_bytes,
    }
    # Inline, since a browser asks for a linked icon again at every change of the address.
    values["icon"] = quote((Path(__file__).parents[2] / "assets" / "icon.svg").read_text("utf-8"))
    for name, value in values.items():
        page = page.replace(f"{{%{name}%}}", escape(str(value)))
    return page


def frame() -> Component:
    return html.Div(
        [
            html.Header(id="header"),
            html.Aside(id="sidebar", **aria(label="Settings")),
            html.Nav(id="tab-bar", **aria(label="Tabs")),
            html.Section(id="notices", **aria(label="Questions")),
            html.Main(id="content"),
            # Each question from the browser, and its answer; none ever holds the table.
            *(dcc.Store(id) for id in ("address", "shown", "late-request", "late-parts")),
        ],
        id="frame",
    )


def validation_frame() -> Component:
    """The frame, with the elements that callbacks name and only some tabs have."""
    return html.Div([frame(), dcc.Slider(id="k"), dcc.Slider(id="angle")])
