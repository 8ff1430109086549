"""What stands above every tab: cautions, questions for the owner, the open finding and the selection."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, button, reread_button
from layouts.context import PageContext
from layouts.page import findings
from layouts.page.new_rows_notices import new_rows_notices


def notices(context: PageContext, selection: Child) -> list[Child] | None:
    """Draw everything that stands between the tab bar and the tab, or return None if there is nothing."""
    found: list[Child] = [
        *map(_notice, context.analysis.table.cautions),
        _first_question(context) if context.is_owner else None,
        _offer_to_project(context) if context.is_owner else None,
        *(_notice(text, control) for text, control in new_rows_notices(context)),
        findings.banner(context),
        selection,
    ]
    return [part for part in found if part is not None] or None


def _first_question(context: PageContext) -> Child:
    """Draw the first open question about how the file was read, if there is one.

    Questions come one at a time, so that the charts stay in sight, and since an answer may settle the next.
    """
    questions = context.services.report(context.dataset).questions
    if not questions:
        return None
    question, text = questions[0], questions[0].text
    if len(questions) > 1:
        text += f" (1 of {len(questions)} questions)"
    answer = reread_button("answer", question.label, question.reading) if question.label else None
    return _notice(text, answer, reread_button("keep", "Keep it as read", question.keep))


def _offer_to_project(context: PageContext) -> Child:
    """Draw the button that projects this file on the dataset whose new rows it holds, if there is one."""
    parent = context.dataset.upload.parent
    if not parent:
        return None
    return _notice(
        f"These are new rows for {context.services.store.get(parent).upload.name}.",
        button("project-rows", "Project them as read here", parent, className="primary"),
    )


def _notice(text: str, *buttons: Child) -> Component:
    return html.Div([html.P(text), *buttons], className="notice")
