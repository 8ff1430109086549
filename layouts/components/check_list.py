"""Checks, each with the button that fixes its cause."""

from dataclasses import asdict

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, button, reread_button
from pca_dashboard.notices import Notice


def check_list(checks: list[Notice], is_owner: bool) -> Component:
    """Draw a list of checks, each with its button."""
    items = [
        html.Li([html.P(check.text), _fix_button(f"check-{index}", check, is_owner)])
        for index, check in enumerate(checks)
    ]
    return html.Ul(items)


def _fix_button(name: str, check: Notice, is_owner: bool) -> Child:
    """Draw the button that fixes a check, if it has one. Only the owner may have the file read again."""
    if check.reading and is_owner:
        return reread_button(name, check.label, check.reading)
    return button({"type": "fix", "name": name}, check.label, asdict(check.fix)) if check.fix else None
