"""How the page's scripts reach the browser: few, compressed once, and only when they are needed."""

import gzip
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from dash import Dash
from flask import Response, request

from pca_server.store.files import digest

OWN_SCRIPTS = Path(__file__).parents[2] / "assets" / "js"
BUNDLE, LIBRARIES = "assets/page.js", "_dash-component-suites"
PLOTLY_START = b'() => {\n"use strict";var Plotly=(()=>{'
EAGER_START = b'(function () {\n"use strict";var Plotly=(function () {'
YEAR = 365 * 24 * 3600


class Dashboard(Dash):
    """Dash would list each of our files and every component library, and ask for Plotly last of all."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, assets_path_ignore=[f"^{OWN_SCRIPTS.name}$"], **options)
        self.server.add_url_rule(f"/{BUNDLE}", "bundle", _serve_bundle)
        self.server.after_request(_compress_library)

    def interpolate_index(self, **parts: str) -> str:  # type: ignore[override]
        home = self.config.requests_pathname_prefix
        scripts = re.sub(
            rf'<script src="[^"]*/{LIBRARIES}/dash/dash_table/[^>]*></script>', "", parts["scripts"]
        )
        # assets/js/components.js loads it with the first grid.
        scripts = re.sub(
            rf'<script src=("[^"]*/{LIBRARIES}/dash_ag_grid/)', r'<script id="grid-code" data-src=\1', scripts
        )
        scripts += f'\n<script src="{home}{BUNDLE}?v={digest(_bundle())}"></script>'
        # It is fetched meanwhile, but run only once the name and the finding are on the screen.
        plotly = f"{home}{LIBRARIES}/plotly/package_data/plotly.min.js"
        css = f'{parts["css"]}\n<link rel="preload" as="script" fetchpriority="low" href="{plotly}">'
        return str(super().interpolate_index(**parts | {"scripts": scripts, "css": css}))


def _bundle() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(OWN_SCRIPTS.rglob("*.js")))


def _serve_bundle() -> Response:
    script = _bundle()
    response = Response(script, mimetype="text/javascript")
    if request.args.get("v") == digest(script):  # during an upgrade, another worker may have written the link
        response.cache_control.max_age = YEAR
    return response


def eagerly_compiled(script: bytes) -> bytes:
    """Plotly, with its two outermost functions written as `(function …)`. Any other script stays as it is.

    Browsers take that form as a sign that it will run at once, and compile it as it downloads. Otherwise
    they parse its 5 MB again for each of the two, while the page waits.
    """
    if PLOTLY_START not in script[:1000] or not script.rstrip().endswith(b"}));"):
        return script
    return script.replace(PLOTLY_START, EAGER_START, 1).rstrip().removesuffix(b";") + b");"


@lru_cache(maxsize=32)
def _compressed(script: bytes) -> bytes:
    return gzip.compress(eagerly_compiled(script), 6)


def _compress_library(response: Response) -> Response:
    """Flask-Compress would work through Plotly's 5 MB for each new visitor."""
    is_script = request.path.startswith(f"/{LIBRARIES}/") and request.path.endswith(".js")
    if is_script and response.status_code == 200 and request.accept_encodings["gzip"]:
        response.set_data(_compressed(response.get_data()))
        response.content_encoding = "gzip"
    return response
