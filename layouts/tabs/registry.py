"""The eight tabs: the title of each, and the function that draws it.

What each tab needs of a dataset is declared in `pca_dashboard.model.needs`, because the server, which cannot
import this package, must also know which tab a link opens on.
"""

from collections.abc import Callable
from dataclasses import dataclass

from dash.development.base_component import Component

from layouts.context import PageContext
from layouts.tabs import components, data, distances, groups, overview, samples, steps, variables
from pca_dashboard.view import Tab


@dataclass(frozen=True)
class TabLayout:
    """How one tab appears on the page."""

    title: str
    draw: Callable[[PageContext], Component]


TABS: dict[Tab, TabLayout] = {
    "overview": TabLayout("Overview", overview.overview),
    "components": TabLayout("Components", components.components),
    "variables": TabLayout("Variables", variables.variables),
    "samples": TabLayout("Samples", samples.samples),
    "groups": TabLayout("Groups", groups.groups),
    "distances": TabLayout("Distances", distances.distances),
    "steps": TabLayout("Step by step", steps.steps),
    "data": TabLayout("Data", data.data_tab),
}
