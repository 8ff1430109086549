"""Findings on the page: the menu that lists them, and the open one's text above the charts."""

import re
from collections.abc import Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, button, hint, popover, view_button
from layouts.context import PageContext
from pca_server.finding_views import finding_version, finding_view
from pca_server.store.findings import Finding


def paragraphs(text: str) -> list[str]:
    """Split a finding's text at its blank lines."""
    return [paragraph for paragraph in re.split(r"\n\s*\n", text) if paragraph]


def links(findings: Sequence[Finding], home: str) -> Component:
    """Draw a list of links to these findings."""
    items = [html.Li(dcc.Link(one.title, href=f"{home}f/{one.id}")) for one in findings]
    return html.Ul(items, className="findings")


def menu(context: PageContext) -> Child:
    """Draw the Findings menu, or return None if there are no findings and the visitor cannot save one."""
    if not (context.findings or context.is_owner):
        return None
    items: list[Child] = [links(context.findings, context.home) if context.findings else None]
    if context.is_owner:
        about = "It gets a short link that opens with your text above the charts."
        items += [_action("finding-new", "Save this view as a finding…", className="primary"), hint(about)]
        items += _of_other_readings(context)
    label = f"Findings ({len(context.findings)})" if context.findings else "Findings"
    return popover("findings", label, items, "menu")


def _of_other_readings(context: PageContext) -> list[Child]:
    """List the findings that are saved on other readings of the same file.

    Only the owner may be shown these, since those readings may show what this one hides.
    """
    services, dataset = context.services, context.dataset
    others = services.findings.of(
        one.id for one in services.store.readings_of(dataset.upload) if one.id != dataset.id
    )
    if not others:
        return []
    return [
        html.H2("On other readings of this file"),
        links(others, context.home),
        hint("Readers of this link do not see these."),
    ]


def banner(context: PageContext) -> Child:
    """Draw the open finding's title, text and buttons, or return None if no finding is open.

    The browser compares the address with `data-query`, and marks the banner while the view differs from the
    saved one.
    """
    if not (finding := context.open_finding):
        return None
    way_back = dcc.Link("Back to the saved view", href=f"{context.home}f/{finding.id}")
    view = finding_view(context.services, finding)
    version = finding_version(finding, view)
    words = {"title": finding.title, "text": finding.text, "chart": finding.chart, "version": version}
    tools = [
        html.P(["This text was written for another view. ", way_back], id="finding-changed"),
        _action("finding-copy", "Copy link"),
        _action("finding-edit", "Edit…", words) if context.is_owner else None,
        _action("finding-delete", "Delete finding…") if context.is_owner else None,
        view_button("×", {"finding": None}, name="close-finding", **aria(label="Close the finding")),
    ]
    saved: dict[str, Any] = {"data-query": view.query()}
    return html.Article(
        [
            html.Div([html.H2(finding.title), html.Div(tools, className="tools")], className="top"),
            *map(html.P, paragraphs(finding.text)),
            # The browser fills these two. Their keys change with the finding, which empties them.
            html.P(id="finding-status", role="status", key=f"status {finding.id}"),
            html.Code(id="finding-link", key=f"link {finding.id}"),
        ],
        id="finding",
        **saved,
    )


def _action(name: str, label: str, value: object = None, **more: Any) -> Component:
    return button({"type": name, "name": "finding"}, label, value, **more)
