"""The offer to revoke links that show too much, on the Data tab and under Share."""

from dash import html

from layouts.components.controls import Child, button
from layouts.context import PageContext
from pca_data.messages import count
from pca_data.uploads.revealing import revealing_readings


def revoke_offer(context: PageContext, place: str) -> Child:
    analysis = context.analysis
    earlier = revealing_readings(analysis.services, analysis.dataset) if context.is_owner else []
    if not earlier:
        return None
    text = (
        f"Links to {count(len(earlier), 'other reading')} of this file may still show a column that is "
        "ignored or hidden here."
    )
    if findings := analysis.services.findings.of(one.id for one in earlier):
        text += f" Revoking them also ends the {count(len(findings), 'finding')} saved there."
    revoke = button({"type": "revoke", "name": place}, "Revoke those links")
    return html.Div([html.P(text), revoke], className="warning")
