"""How the page's scripts reach the browser: few, compressed once, and only when they are needed."""

import gzip
from functools import lru_cache
from pathlib import Path
from typing import Any

from dash import Dash
from flask import Response, request

from layouts import dash_internals
from pca_server.store.files import digest

OWN_SCRIPTS = Path(__file__).parents[2] / "assets" / "js"
BUNDLE = "assets/page.js"
YEAR = 365 * 24 * 3600  # seconds


class Dashboard(Dash):
    """A Dash app that serves the files of assets/js as one script, and loads large libraries late.

    Plain Dash would list each of our files and every component library, and ask for Plotly last of all.
    """

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, assets_path_ignore=[f"^{OWN_SCRIPTS.name}$"], **options)
        self.server.add_url_rule(f"/{BUNDLE}", "bundle", _serve_bundle)
        self.server.after_request(_compress_library)

    def interpolate_index(self, **parts: str) -> str:  # type: ignore[override]
        """Return the page's HTML, with our own choice of script tags."""
        home = self.config.requests_pathname_prefix
        scripts = dash_internals.without_data_table(parts["scripts"])
        scripts = dash_internals.with_grid_deferred(scripts)
        scripts += f'\n<script src="{home}{BUNDLE}?v={digest(_bundle())}"></script>'
        # Plotly is fetched early, but run only once the dataset's name and the finding are on the screen.
        plotly = home + dash_internals.PLOTLY_SCRIPT
        css = f'{parts["css"]}\n<link rel="preload" as="script" fetchpriority="low" href="{plotly}">'
        return str(super().interpolate_index(**parts | {"scripts": scripts, "css": css}))


def _bundle() -> str:
    """Return the files of assets/js as one script, joined in the sorted order of their paths."""
    return "\n".join(path.read_text("utf-8") for path in sorted(OWN_SCRIPTS.rglob("*.js")))


def _serve_bundle() -> Response:
    """Answer with the joined script, which browsers may keep if they asked for this very version."""
    script = _bundle()
    response = Response(script, mimetype="text/javascript")
    # During an upgrade, the link may have been written by a worker that has another version.
    if request.args.get("v") == digest(script):
        response.cache_control.max_age = YEAR
    return response


@lru_cache(maxsize=32)
def _compressed(script: bytes) -> bytes:
    return gzip.compress(script, 6)


def _compress_library(response: Response) -> Response:
    """Compress a library's script once for all. Flask-Compress would redo Plotly's 5 MB for each visitor."""
    is_script = dash_internals.is_library_script(request.path)
    if is_script and response.status_code == 200 and request.accept_encodings["gzip"]:
        response.set_data(_compressed(response.get_data()))
        response.content_encoding = "gzip"
    return response
