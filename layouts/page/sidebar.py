"""The side bar, which holds the settings that the tabs share."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child
from layouts.page.plot_settings import plot_settings
from layouts.page.prepare_settings import prepare_settings
from pca_dashboard.model.analysis import Analysis


def sidebar(analysis: Analysis, n_axes: int) -> list[Component]:
    """Draw the sections Prepare and Plot, each only if it has a control. `n_axes` axes can be plotted."""
    sections: dict[str, list[Child]] = {
        "Prepare": prepare_settings(analysis),
        "Plot": plot_settings(analysis, n_axes),
    }
    return [
        html.Section([html.H2(title), *parts], id=f"{title.lower()}-settings")
        for title, parts in sections.items()
        if any(part is not None for part in parts)
    ]
