"""The view that a request to the API asks for."""

from flask import request

from pca_server import links
from pca_server.services import Services
from pca_server.store.records import Dataset
from pca_server.stored import StoredView


def requested_view(services: Services, dataset: Dataset, *own_parameters: str) -> StoredView:
    """Return the dataset under the view in the request's query. A bad setting is refused.

    The route's `own_parameters` are not taken as settings.
    """
    settings = (pair for pair in request.args.items(multi=True) if pair[0] not in own_parameters)
    return StoredView(services, dataset, links.read(services.store, dataset, settings))
