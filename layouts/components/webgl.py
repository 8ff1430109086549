"""A box for a chart that needs WebGL, which assets/js/components/needs-webgl.js draws."""

from dash.development.base_component import Component

from layouts.dash_internals import OwnComponent

NO_WEBGL = (
    "This browser has WebGL turned off or cannot run it, so it cannot draw in three dimensions. "
    "“Pairs of components” shows the same samples."
)


class NeedsWebGl(OwnComponent):
    """A box that shows its chart if the browser can run WebGL, and otherwise says why it cannot."""

    def __init__(self, chart: Component) -> None:
        super().__init__(children=chart, otherwise=NO_WEBGL)
