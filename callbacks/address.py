"""How a callback turns the browser's address into a dataset and a view.

The browser sends its address with every request, and the server keeps no session, so any worker can answer.
"""

import re
from dataclasses import dataclass
from typing import Any, TypeVar

from dash import State
from pydantic import BaseModel, TypeAdapter, ValidationError

from layouts.context import PageContext
from pca_dashboard.errors import NOT_UNDERSTOOD, NotFound, UserError
from pca_dashboard.model import needs
from pca_dashboard.view import View
from pca_dashboard.view.view import pairs_of
from pca_server import links
from pca_server.api.access import Access
from pca_server.examples import open_example
from pca_server.finding_views import finding_view
from pca_server.services import Services
from pca_server.store.records import Dataset

T = TypeVar("T")

ADDRESS = State("address", "data")
WAIT_SECONDS = 0.9  # After this long, a callback answers with its progress, and the browser asks again.


class Address(BaseModel):
    """The page's address as the browser sends it, with the token that proves ownership."""

    path: str = "/"
    query: str = ""
    token: str = ""  # the owner's token, if this browser has it


def parse(kind: type[T], sent: Any) -> T:
    """Validate what the browser sent as this type, or raise a `UserError` that does not repeat it.

    If pydantic's own error went unhandled, it would be logged with what was sent, which may hold a token.
    """
    try:
        return TypeAdapter(kind).validate_python(sent)
    except ValidationError:
        raise UserError(NOT_UNDERSTOOD) from None


@dataclass(frozen=True)
class Site:
    """What every callback needs of the server: its services and its access rules."""

    services: Services
    access: Access

    def view_of(self, dataset: Dataset, query: str) -> View:
        """Return the view that a link's query describes, including any settings kept in the store."""
        return links.read(self.services.store, dataset, pairs_of(query))

    def context(self, address: Address) -> PageContext:
        """Return what this visitor sees at an address, on a tab that the dataset offers."""
        dataset, view = self._dataset_and_view(address)
        is_owner = self.access.owns(address.token, dataset)
        context = PageContext(self.services, dataset, view, is_owner, self.access.is_local)
        if dataset.error and is_owner:
            return context.changed(tab="data")
        # For anyone else, asking for the analysis of a file that could not be read raises the reason.
        return context.with_view(needs.view_on_an_offered_tab(context.analysis))

    def _dataset_and_view(self, address: Address) -> tuple[Dataset, View]:
        """Return the dataset and the view at the address of an example, a dataset or a finding."""
        if match := re.fullmatch(r"/examples/(\w+)", address.path):
            return open_example(self.services, match[1])
        if match := re.fullmatch(r"/d/([^/]+)/?", address.path):
            dataset = self.services.store.get(match[1])
            return dataset, self.view_of(dataset, address.query)
        if match := re.fullmatch(r"/f/([^/]+)/?", address.path):
            finding = self.services.findings.get(match[1])
            return self.services.store.get(finding.dataset), finding_view(self.services, finding)
        raise NotFound("There is no page at this address.")
