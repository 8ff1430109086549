"""Controls for the view's fields. Each shows its field's value, and callbacks/settings.py writes it back."""

from collections.abc import Mapping
from typing import Any

from dash.development.base_component import Component

from layouts.components import controls
from pca_dashboard.messages import component
from pca_dashboard.view import View
from pca_dashboard.view.field_types import LONGEST_NAME

THRESHOLDS = {share / 100: f"{share}%" for share in (50, 60, 70, 75, 80, 85, 90, 95, 99)}


def _id(name: str) -> dict[str, str]:
    return {"type": "setting", "name": name}


def toggle(view: View, name: str, label: str) -> Component:
    """Draw a tick box for the named setting."""
    return controls.toggle(_id(name), label, view.value_of(name))


def menu(view: View, name: str, label: str, choices: Mapping[Any, str]) -> Component:
    """Draw a menu for the named setting. `choices` has each value's label."""
    return controls.select(_id(name), label, choices, view.value_of(name))


def entry(view: View, name: str, label: str, hint: str = "") -> Component:
    """Draw a text box for the named setting. It is empty at the setting's default, which `hint` may name."""
    value, default = view.value_of(name), View.default_of(name)
    mode = "text" if isinstance(default, str) else "numeric"
    value = f"{value:g}" if isinstance(value, float) else value
    return controls.entry(_id(name), label, "" if value == default else value, hint=hint, inputMode=mode)


def column(name: str, label: str, names: list[str], value: str) -> Component:
    """Draw a menu of column names. If there are more than a menu holds, the server answers its search."""
    id = {"type": "column-search", "name": name} if len(names) > controls.MOST_OPTIONS else _id(name)
    return controls.select(id, label, controls.column_choices(names), value)


def component_name(view: View, index: int) -> Component:
    """Draw the text box that names a component. `index` counts from 0."""
    id = {"type": "component-name", "name": index + 1}
    code = component(index, view.rotated)
    return controls.entry(id, f"Name of {code}", view.named.get(index), hint=code, maxLength=LONGEST_NAME)


def cluster_name(view: View, index: int) -> Component:
    """Draw the text box that names a cluster. `index` counts from 0."""
    id = {"type": "cluster-name", "name": index + 1}
    plain = f"Cluster {index + 1}"
    return controls.entry(
        id, f"Name of cluster {index + 1}", view.named_clusters.get(index), hint=plain, maxLength=LONGEST_NAME
    )


def threshold(view: View) -> Component:
    """Draw the menu of the threshold for cumulative explained variance."""
    return menu(view, "threshold", "Cumulative threshold", THRESHOLDS)
