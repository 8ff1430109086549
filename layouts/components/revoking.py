"""Warnings to the owner, on the Data tab and under Share, that a link shows a column that another hides."""

from dash import dcc, html

from layouts.components.controls import Child, button
from layouts.context import PageContext
from pca_dashboard.messages import count
from pca_server.store.records import Dataset
from pca_server.uploads.revealing import hiding_reading, revealing_new_rows, revealing_readings


def revoke_offer(context: PageContext, place: str) -> Child:
    """Offer the owner to revoke the links that show what this reading hides, if there are any.

    The offer may stand twice on a page, so `place` tells its buttons apart.
    """
    services, dataset = context.services, context.dataset
    earlier = revealing_readings(services, dataset) if context.is_owner else []
    if not earlier:
        return None
    sentences = [
        f"Links to {count(len(earlier), 'other reading')} of this file may still show a column that is "
        "ignored or hidden here."
    ]
    if findings := services.findings.of(one.id for one in earlier):
        sentences.append(f"Revoking them also ends the {count(len(findings), 'finding')} saved there.")
    if deleted := _deleted_files(context, earlier):
        sentences.append(f"It deletes {count(deleted, 'projected file')} that only those links can use.")
    revoke = button({"type": "revoke", "name": place}, "Revoke those links")
    return html.Div([html.P(" ".join(sentences)), revoke], className="warning")


def _deleted_files(context: PageContext, readings: list[Dataset]) -> int:
    """Count the projected files of which no reading would be left once these readings are revoked."""
    services, dataset = context.services, context.dataset
    revealing = revealing_new_rows(services, dataset, readings)
    kept = {one.upload for one in services.store.new_rows_of(dataset.upload) if one not in revealing}
    return len({one.upload for one in revealing} - kept)


def hidden_elsewhere(context: PageContext) -> Child:
    """Warn the owner who is about to share a reading that shows what they hid in another."""
    other = hiding_reading(context.services, context.dataset) if context.is_owner else None
    if not other:
        return None
    text = "This link may show a column that you ignored or hid in another reading of this file."
    way_out = dcc.Link("Open the reading that hides it", href=f"{context.home}d/{other.id}")
    return html.Div([html.P(text), way_out], id="hidden-elsewhere", className="warning")
