"""What a dataset's owner must see on every tab: the reader's questions, and where new rows belong."""

from dash import html
from dash.development.base_component import Component

from layouts.components.controls import Child, button
from layouts.context import PageContext


def notices(context: PageContext) -> list[Component] | None:
    services, dataset = context.analysis.services, context.analysis.dataset
    if not context.is_owner or dataset.error:
        return None
    found = [
        _notice(
            question.text,
            button(question.label, command="reread", changes=question.reading),
            button("Keep it as read", command="reread", changes=question.keep),
        )
        for question in services.report(dataset).questions
    ]
    if first := dataset.upload.parent:
        found.append(
            _notice(
                f"These are new rows for {services.store.get(first).upload.name}.",
                button("Project them as read here", primary=True, command="project", first=first),
            )
        )
    return found or None


def _notice(text: str, *buttons: Child) -> Component:
    return html.Div([html.P(text), *buttons], className="notice")
