"""What the Python code assumes about Dash beyond its documented interface.

The browser's side is in assets/js/base/dash-internals.js. tests/browser/test_internals.py checks both.
"""

import re

# Dash serves the scripts of every component library under this path.
LIBRARIES = "_dash-component-suites"
# dcc.Graph fetches Plotly from here when it draws its first chart.
PLOTLY_SCRIPT = f"{LIBRARIES}/plotly/package_data/plotly.min.js"


def is_library_script(path: str) -> bool:
    """Return True if the path of a request names a script of Dash or of a component library."""
    return path.startswith(f"/{LIBRARIES}/") and path.endswith(".js")


def without_data_table(tags: str) -> str:
    """Return Dash's script tags without the one for DataTable, which the page does not use."""
    return re.sub(rf'<script src="[^"]*/{LIBRARIES}/dash/dash_table/[^>]*></script>', "", tags)


def with_grid_deferred(tags: str) -> str:
    """Return Dash's script tags with the one for AG Grid made inert, to be loaded with the first grid."""
    return re.sub(
        rf'<script src=("[^"]*/{LIBRARIES}/dash_ag_grid/)', r'<script id="grid-code" data-src=\1', tags
    )
