"""A box for a chart that needs WebGL, which the page's own scripts draw."""

from typing import Any

from dash.development.base_component import Component

NO_WEBGL = (
    "This browser has WebGL turned off or cannot run it, so it cannot draw in three dimensions. "
    "“Pairs of components” shows the same samples."
)


class NeedsWebGl(Component):
    """A box that shows its chart if the browser can run WebGL, and otherwise says why it cannot."""

    _namespace, _type = "pca_components", "NeedsWebGl"
    _children_props: Any = ()

    def __init__(self, chart: Component) -> None:
        self._prop_names = self.available_properties = ["children", "otherwise"]
        self._valid_wildcard_attributes = self.available_wildcard_properties = list[str]()
        super().__init__(children=chart, otherwise=NO_WEBGL)
