"""HTTP routes that give an analysis as a file."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from flask import Blueprint, Response, request

from pca_core.cancellation import cancellable
from pca_dashboard.errors import NotFound, UserError
from pca_dashboard.exports.csv_file import csv_chunks
from pca_dashboard.exports.file_names import file_stem
from pca_dashboard.exports.scripts import write_scripts
from pca_dashboard.exports.workbook import write_workbook
from pca_dashboard.model import needs
from pca_dashboard.model.needs import Need
from pca_dashboard.results import sheets
from pca_server.api.requested import requested_view
from pca_server.api.streaming import with_start_made
from pca_server.jobs.progress import reporter
from pca_server.services import Services
from pca_server.stored import StoredView


class ReportRenderer(Protocol):
    """The function that draws the report. It belongs to the page, so `app.py` hands it to the routes."""

    def __call__(self, shown: StoredView, *, all_findings: bool = False) -> str:
        """Return the report of a view as HTML."""


@dataclass(frozen=True)
class Bundle:
    """An export that is written to a file before it is sent."""

    media_type: str
    need: Need  # what an analysis must have for the page to offer it


BUNDLES = {
    "report.html": Bundle("text/html", needs.nothing),
    "findings.html": Bundle("text/html", needs.nothing),
    "results.xlsx": Bundle(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", needs.nothing
    ),
    "scripts.zip": Bundle("application/zip", needs.variables),
}
CHUNK_BYTES = 1 << 20


def _write_bundle(name: str, shown: StoredView, path: Path, report: ReportRenderer) -> None:
    """Write one of the `BUNDLES` to this path."""
    if name == "results.xlsx":
        with shown.services.jobs.progress.entry(request.headers.get("X-Progress", str(path))) as progress:
            write_workbook(shown.analysis, path, reporter(progress))
    elif name == "scripts.zip":
        write_scripts(shown.analysis, path)
    else:
        path.write_text(report(shown, all_findings=name == "findings.html"), "utf-8")


def routes(services: Services, report: ReportRenderer) -> Blueprint:
    """Return the route that serves the `BUNDLES`, and each table as CSV."""
    api = Blueprint("exports", __name__)

    @api.get("/api/datasets/<dataset_id>/export/<name>")
    def export(dataset_id: str, name: str) -> Response:
        decimal = request.args.get("decimal", ".")
        if decimal not in (".", ","):
            raise UserError("The decimal mark must be a point or a comma.")
        shown = requested_view(services, services.store.get(dataset_id), "decimal")
        analysis = shown.analysis
        require_stored = partial(services.store.get, dataset_id)
        with cancellable(require_stored), ExitStack() as held:
            # Every export counts as a waiting request, since even a small table's workbook takes seconds.
            held.enter_context(services.jobs.limits.waiting(analysis.table.cells))
            if name in BUNDLES:
                mimetype = BUNDLES[name].media_type
                path = held.enter_context(services.store.scratch.folder()) / name
                _write_bundle(name, shown, path, report)
                # The stack unwinds in reverse, so the file is closed before its folder is removed.
                file = held.enter_context(path.open("rb"))
                chunks: Iterator[bytes] = iter(partial(file.read, CHUNK_BYTES), b"")
            elif name.endswith(".csv") and name[:-4] in sheets.SHEETS:
                mimetype = "text/csv"
                chunks = csv_chunks(sheets.SHEETS[name[:-4]].make(analysis), decimal)
            else:
                known = [*BUNDLES, *(f"{sheet}.csv" for sheet in sheets.SHEETS)]
                raise NotFound(f"There is no such export. Ask for one of: {', '.join(known)}.")
            response = Response(with_start_made(_checked(chunks, require_stored)), mimetype=mimetype)
            response.call_on_close(held.pop_all().close)
        stem = file_stem(analysis.origin.name)
        response.headers["Content-Disposition"] = (
            f"attachment; filename={name}; filename*=UTF-8''{quote(f'{stem}-{name}', safe='')}"
        )
        return response

    return api


def _checked(chunks: Iterator[bytes], check: Callable[[], object]) -> Iterator[bytes]:
    """Yield the chunks, calling `check` before each.

    A download goes on after its route has returned, and must still stop when its dataset is deleted.
    """
    for chunk in chunks:
        check()
        yield chunk
