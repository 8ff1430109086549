"""Checks, each with the button that fixes its cause."""

from dataclasses import asdict

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, button, reread_button
from pca_dashboard.notices import Notice


def check_list(checks: list[Notice], is_owner: bool) -> Component:
    return html.Ul(
        [html.Li([html.P(check.text), _fix(f"check-{i}", check, is_owner)]) for i, check in enumerate(checks)]
    )


def _fix(name: str, check: Notice, is_owner: bool) -> Child:
    if check.reading and is_owner:
        return reread_button(name, check.label, check.reading)
    return button({"type": "fix", "name": name}, check.label, asdict(check.fix)) if check.fix else None
