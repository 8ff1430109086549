"""From an analysis that the `analyse` fixture stored, back to the objects of the server."""

from layouts.context import PageContext


def context_of(analysis, *, is_owner=False):
    """Return the view as a visitor's page has it. It serves wherever a `StoredView` is wanted."""
    origin = analysis.origin
    return PageContext(origin.services, origin.dataset, analysis.view, is_owner, is_local=False)
