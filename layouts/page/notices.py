"""What stands above every tab: the open finding, the selection and, for the owner, questions and new rows."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, button, reread_button
from layouts.context import PageContext
from layouts.page import findings
from layouts.page.new_rows_notices import new_rows_notices


def notices(context: PageContext, selection: Child) -> list[Child] | None:
    if context.dataset.error:
        return None
    found: list[Child] = [
        *map(_notice, context.analysis.table.cautions),
        *(_for_the_owner(context) if context.is_owner else []),
        *(_notice(text, control) for text, control in new_rows_notices(context)),
        findings.banner(context),
        selection,
    ]
    return [part for part in found if part is not None] or None


def _for_the_owner(context: PageContext) -> list[Component]:
    services, dataset = context.services, context.dataset
    # One at a time: the charts stay in sight, and an answer may settle the next.
    questions = services.report(dataset).questions
    found = [
        _notice(
            question.text + (f" (1 of {len(questions)} questions)" if questions[1:] else ""),
            reread_button("answer", question.label, question.reading) if question.label else None,
            reread_button("keep", "Keep it as read", question.keep),
        )
        for question in questions[:1]
    ]
    if first := dataset.upload.parent:
        found.append(
            _notice(
                f"These are new rows for {services.store.get(first).upload.name}.",
                button("project-rows", "Project them as read here", first, className="primary"),
            )
        )
    return found


def _notice(text: str, *buttons: Child) -> Component:
    return html.Div([html.P(text), *buttons], className="notice")
