"""The list of things to know, which stands above every tab.

Its most serious question or check is shown whole, and a button opens the rest. With only notes, that button
is all there is, and the style sheet sets it in the tab bar.
"""

from dataclasses import asdict

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import Child, aria, button, popover
from layouts.context import PageContext
from layouts.page.outcome import Outcome
from pca_dashboard.advice.things_to_know import things_to_know
from pca_dashboard.messages import count
from pca_dashboard.notices import Category, Notice
from pca_dashboard.view import Tab

LIST_ID = "to-know"
TAGS: dict[Category, str] = {"question": "Question", "check": "Check", "note": "Note"}
# These tabs show the checks of one kind themselves, beside the results that they are about.
SHOWN_BY_TAB: dict[Tab, str] = {"variables": "items", "groups": "confounding"}


def to_know(context: PageContext, outcome: Outcome) -> Component:
    """Draw the list. Its parts keep their places when the checks come, so that an open panel stays open."""
    notices = _notices(context, outcome)
    items = [_item(context, notice, f"item-{place}") for place, notice in enumerate(notices)]
    if notices and notices[0].category != "note":
        foremost = html.Div(items.pop(0), id="foremost", className=f"item {notices.pop(0).category}")
        label, look = f"{len(items):,} more", "bar"
    else:
        foremost, label, look = None, count(len(items), "note"), "only-notes"
    rest = [
        html.Li(item, className=f"item {notice.category}")
        for item, notice in zip(items, notices, strict=True)
    ]
    more = popover("more-to-know", label, [html.Ul(rest)], "menu") if rest else None
    return html.Div([foremost, more], className=f"{look} checking" if outcome.is_checking else look)


def _notices(context: PageContext, outcome: Outcome) -> list[Notice]:
    """Return what this visitor is to know, in order. Only the owner gets the reading's report."""
    shown_by_tab = SHOWN_BY_TAB.get(context.view.tab)
    notices = [notice for notice in outcome.notices if notice.kind != shown_by_tab]
    if context.is_owner:
        report = context.services.report(context.dataset)
        notices += [*report.questions, *report.notices]
    return things_to_know(notices)


def _item(context: PageContext, notice: Notice, name: str) -> list[Child]:
    """Draw a notice's category, its text and its buttons. `name` makes their ids unlike any other item's."""
    text = html.P([html.Strong(TAGS[notice.category], className="tag"), " ", notice.text], id=name)
    buttons = _buttons(context, notice, name)
    return [text, html.Div(buttons, className="buttons") if buttons else None]


def _buttons(context: PageContext, notice: Notice, name: str) -> list[Component]:
    """Draw the controls that act on a notice. Only the owner may have the file read again."""
    # Several items may have buttons with the same label, so a screen reader adds the item's text.
    described = aria(describedby=name)

    def reread(purpose: str, label: str, changes: dict[str, object]) -> Component:
        answer = {"dataset": context.dataset.id, "changes": changes}
        return button({"type": "answer", "name": f"{name}-{purpose}"}, label, answer, **described)

    if notice.category == "question":
        keep = reread("keep", "Keep as read", notice.keep)
        return [reread("change", notice.label, notice.reading), keep] if notice.label else [keep]
    if notice.reading and context.is_owner:
        return [reread("change", notice.label, notice.reading)]
    if notice.fix:
        return [button({"type": "fix", "name": name}, notice.label, asdict(notice.fix), **described)]
    if notice.kind == "earlier_rules" and context.is_owner:
        return [reread("again", "Read it again", {})]
    if notice.kind == "percent_units_guessed" and context.view.new_rows_id:
        address = f"{context.home}d/{context.view.new_rows_id}?tab=data"
        return [dcc.Link("See how the new rows were read", href=address)]
    return []
