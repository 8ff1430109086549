"""HTTP routes that give an analysis as a file."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, Response, request

from layouts.report import report
from pca_core.cancellation import cancellable
from pca_data.analysis import Analysis
from pca_data.errors import NotFound, UserError
from pca_data.exports import sheets
from pca_data.exports.csv_file import csv_chunks
from pca_data.exports.file_names import file_stem
from pca_data.exports.scripts import write_scripts
from pca_data.exports.workbook import write_workbook
from pca_data.jobs.progress import reporter
from pca_data.services import Services
from pca_server.requested import requested_analysis
from pca_server.streaming import begun


def _write_workbook(analysis: Analysis, path: Path) -> None:
    with analysis.services.jobs.progress.entry(request.headers.get("X-Progress", str(path))) as progress:
        write_workbook(analysis, path, reporter(progress))


def _write_report(analysis: Analysis, path: Path, *, all_findings: bool = False) -> None:
    path.write_text(report(analysis, all_findings=all_findings), "utf-8")


Writer = Callable[[Analysis, Path], object]
BUNDLES: dict[str, tuple[str, Writer]] = {
    "report.html": ("text/html", _write_report),
    "findings.html": ("text/html", partial(_write_report, all_findings=True)),
    "results.xlsx": ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _write_workbook),
    "scripts.zip": ("application/zip", write_scripts),
}


def routes(services: Services) -> Blueprint:
    api = Blueprint("exports", __name__)

    @api.get("/api/datasets/<dataset_id>/export/<name>")
    def export(dataset_id: str, name: str) -> Response:
        decimal = request.args.get("decimal", ".")
        if decimal not in (".", ","):
            raise UserError("The decimal mark must be a point or a comma.")
        analysis = requested_analysis(services, services.store.get(dataset_id), "decimal")
        require_stored = partial(services.store.get, dataset_id)
        with cancellable(require_stored), ExitStack() as held:
            # Even a small table's workbook takes seconds.
            held.enter_context(services.jobs.limits.waiting(analysis.table.cells))
            if name in BUNDLES:
                mimetype, write = BUNDLES[name]
                path = held.enter_context(services.store.scratch.folder()) / name
                write(analysis, path)
                file = held.enter_context(path.open("rb"))  # so it is closed before its folder goes
                chunks: Iterator[bytes] = iter(partial(file.read, 1 << 20), b"")
            elif name.endswith(".csv") and name[:-4] in sheets.SHEETS:
                mimetype, chunks = "text/csv", csv_chunks(sheets.SHEETS[name[:-4]][1](analysis), decimal)
            else:
                known = [*BUNDLES, *(f"{sheet}.csv" for sheet in sheets.SHEETS)]
                raise NotFound(f"There is no such export. Ask for one of: {', '.join(known)}.")
            response = Response(begun(_checked(chunks, require_stored)), mimetype=mimetype)
            response.call_on_close(held.pop_all().close)
        stem = file_stem(analysis.dataset.upload.name)
        response.headers["Content-Disposition"] = (
            f"attachment; filename={name}; filename*=UTF-8''{quote(f'{stem}-{name}', safe='')}"
        )
        return response

    return api


def _checked(chunks: Iterator[bytes], check: Callable[[], object]) -> Iterator[bytes]:
    """A download goes on after its route has returned, and must end with its dataset too."""
    for chunk in chunks:
        check()
        yield chunk
