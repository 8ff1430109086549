"""Controls that stand both on a tab and around it."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, button, select, setting
from layouts.context import PageContext
from pca_data.messages import count
from pca_data.uploads.revealing import revealing_readings


def threshold(value: float) -> Component:
    shares = {share / 100: f"{share}%" for share in (50, 60, 70, 75, 80, 85, 90, 95, 99)}
    return select(setting("threshold"), "Cumulative threshold", shares, value)


def revoke_offer(context: PageContext, place: str) -> Child:
    analysis = context.analysis
    earlier = revealing_readings(analysis.services, analysis.dataset) if context.is_owner else []
    if not earlier:
        return None
    text = (
        f"Links to {count(len(earlier), 'other reading')} of this file may still show a column that is "
        "ignored or hidden here."
    )
    revoke = button({"type": "revoke", "name": place}, "Revoke those links")
    return html.Div([html.P(text), revoke], className="warning")
