"""The view that a request to the API asks for."""

from flask import request

from pca_server import links
from pca_server.services import Services
from pca_server.store.records import Dataset
from pca_server.stored import StoredView


def requested_view(services: Services, dataset: Dataset, *own_parameters: str) -> StoredView:
    """Take the request's query as a view, but for the route's own parameters. A bad setting is refused."""
    settings = (pair for pair in request.args.items(multi=True) if pair[0] not in own_parameters)
    return StoredView(services, dataset, links.read(services.store, dataset, settings))
