"""What a dataset's owner must see on every tab: the reader's questions, and where new rows belong."""

from dash import html
from dash.development.base_component import Component

from layouts.controls import Child, button
from layouts.visit import Visit


def notices(visit: Visit) -> list[Component] | None:
    library, dataset = visit.analysis.library, visit.analysis.dataset
    if not visit.is_owner or dataset.error:
        return None
    found = [
        _notice(
            question.text,
            button(question.label, command="reread", changes=question.reading),
            button("Keep it as read", command="reread", changes=question.keep),
        )
        for question in library.report(dataset).questions
    ]
    if first := dataset.upload.parent:
        found.append(
            _notice(
                f"These are new rows for {library.store.get(first).upload.name}.",
                button("Project them as read here", primary=True, command="project", first=first),
            )
        )
    return found or None


def _notice(text: str, *buttons: Child) -> Component:
    return html.Div([html.P(text), *buttons], className="notice")
