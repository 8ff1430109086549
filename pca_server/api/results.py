"""HTTP routes that give an analysis as numbers."""

import json
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
import pandas as pd
from flask import Blueprint, Response

from pca_core.arrays import row_blocks
from pca_dashboard.errors import NotFound
from pca_dashboard.limits import SMALL_CELLS
from pca_dashboard.results.json_results import RESULTS, Result
from pca_server.api.requested import requested_view
from pca_server.api.streaming import with_start_made
from pca_server.services import Services


def routes(services: Services) -> Blueprint:
    """Return the route that serves each of the `RESULTS` as JSON."""
    api = Blueprint("results", __name__, url_prefix="/api/datasets/<dataset_id>")

    @api.get("/<name>")
    def result(dataset_id: str, name: str) -> Response:
        if name not in RESULTS:
            raise NotFound(f"There is no such result. Ask for one of: {', '.join(RESULTS)}.")
        found = RESULTS[name](requested_view(services, services.store.get(dataset_id)).analysis)
        with ExitStack() as held:
            cells = sum(getattr(value, "size", 0) for value in found.values())
            # A large result takes long to write out, so it counts as a waiting request until it is sent.
            if cells > SMALL_CELLS:
                held.enter_context(services.jobs.limits.waiting(cells))
            response = Response(with_start_made(_json_chunks(found)), mimetype="application/json")
            response.call_on_close(held.pop_all().close)
        return response

    return api


def _json_chunks(result: Result) -> Iterator[str]:
    """Yield a result as JSON in pieces, so that a million rows are never all text at once."""
    for index, (name, value) in enumerate(result.items()):
        opening = "," if index else "{"
        yield f'{opening}"{name}":'
        if isinstance(value, np.ndarray | pd.Series):
            yield from _array_chunks(value)
        else:
            yield json.dumps(value)
    yield "}"


def _array_chunks(values: np.ndarray | pd.Series) -> Iterator[str]:
    """Yield an array as a JSON list, a block of rows at a time."""
    width = values.size // max(len(values), 1)
    yield "["
    for block in row_blocks(len(values), width):
        if block.start:
            yield ","
        yield json.dumps(values[block].tolist(), separators=(",", ":"))[1:-1]
    yield "]"
