"""The analysis that a request to the API asks for."""

from flask import request

from pca_data.analysis import Analysis
from pca_data.services import Services
from pca_data.store.records import Dataset
from pca_data.view import links


def requested_analysis(services: Services, dataset: Dataset, *own_parameters: str) -> Analysis:
    """Take the request's query as a view, but for the route's own parameters. A bad setting is refused."""
    settings = (pair for pair in request.args.items(multi=True) if pair[0] not in own_parameters)
    return Analysis(services, dataset, links.read(services.store, dataset, settings))
