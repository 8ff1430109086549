"""The Share menu: the link, and what it reveals to those who get it."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, hint, popover
from layouts.components.revoking import hidden_elsewhere, revoke_offer
from layouts.context import PageContext
from pca_dashboard.messages import count, listing
from pca_dashboard.reading import match_names
from pca_dashboard.source.columns import Columns
from pca_dashboard.table import Table

LOCAL_ONLY = (
    "The dashboard listens on this computer only, so colleagues cannot open this link unless a proxy "
    "or a tunnel leads here. To share it, host the dashboard with PCA_PUBLIC_URL set (docs/hosting.md "
    "has the steps), or send the report from Export."
)
STAY_OWNER = "To stay its owner in another browser, keep the owner link, on the Data tab."


def share_menu(context: PageContext) -> Component:
    """Draw the Share menu. The browser fills in the link and says whether it was copied."""
    revealed = (
        f"Anyone with the link sees the file's name; {_revealed(context.analysis.table)}. They never "
        "get its ignored columns or the file itself, and cannot change what your link shows."
    )
    findings = f"They can also open its {count(len(context.findings), 'finding')}."
    items = [
        html.P(id="share-status", role="status"),
        html.Code(id="share-link"),
        hidden_elsewhere(context),
        html.P(LOCAL_ONLY, className="warning") if context.is_local else None,
        html.P(revealed),
        html.P(findings) if context.findings else None,
        *(_revealed_by_new_rows(context) if context.view.new_rows_id else []),
        revoke_offer(context, "share"),
        hint(STAY_OWNER) if context.is_owner else None,
    ]
    return popover("share", "Share", items, "menu primary")


def _revealed(table: Table) -> str:
    """List what a viewer can see of a table: its values, its labels and its groups."""
    parts = []
    if table.is_distances:
        parts.append("all the distances")
    elif table.variables:
        parts.append(f"every value of {count(len(table.variables), 'variable')}")
    columns = Columns(table)
    if columns.labels:
        parts.append(f"the labels in {listing(columns.labels)}")
    if columns.groups:
        parts.append(f"the groups in {listing(columns.groups)}")
    return "; ".join(parts)


def _revealed_by_new_rows(context: PageContext) -> list[Child]:
    """Say what the link reveals of its new rows, and warn if they show a column that is ignored here.

    The new rows may be any dataset, so their columns may have other roles than this table's.
    """
    services = context.services
    table = services.table(services.store.get(context.view.new_rows_id))
    ignored = [name for name, role in context.columns.roles.items() if role == "ignored"]
    shown = match_names(ignored, Columns(table).roles)
    warning = f"Though ignored here, the new rows show {listing(shown.values())}. Remove them before sharing."
    return [
        html.P(f"Of the new rows, they see the file's name; {_revealed(table)}."),
        html.P(warning, className="warning") if shown else None,
    ]
