"""What the Python code assumes about Dash beyond its documented interface.

The browser's side is in assets/js/components/dash-internals.js. tests/browser/test_internals.py checks both.
It also checks `Dash.callback_map`, which pca_server reads itself because it cannot import this package.
"""

import re
from typing import Any

from dash.development.base_component import Component

# Dash serves the scripts of every component library under this path.
LIBRARIES = "_dash-component-suites"
# dcc.Graph fetches Plotly from here when it draws its first chart.
PLOTLY_SCRIPT = f"{LIBRARIES}/plotly/package_data/plotly.min.js"


class OwnComponent(Component):
    """A component that the function of the same name in `window.pca_components` draws.

    Dash's generator would write such a class from a built JavaScript package, which the page does not have.
    """

    _namespace = "pca_components"

    def __init__(self, **properties: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = self.available_properties = list(properties)
        self._valid_wildcard_attributes = self.available_wildcard_properties = list[str]()
        # Dash's own constructor would try to import the namespace as a package, once for each property.
        for name, value in properties.items():
            setattr(self, name, value)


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
