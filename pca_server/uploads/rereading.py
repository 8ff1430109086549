"""Another dataset from a stored file. Roles and the sample sheet go along, and apply wherever they can."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import listing
from pca_dashboard.notices import note
from pca_dashboard.table import Reading, Role
from pca_server.errors import Gone
from pca_server.services import Services
from pca_server.store import table_files
from pca_server.store.records import Dataset
from pca_server.uploads import intake, options, read_request
from pca_server.uploads.read_request import ReadRequest

ORIGIN = "origin"  # a file of a draft's: the id of the last reading before it that gave a table
SAMPLE_SHEET_OPTIONS = {"sample_sheet", "sample_sheet_column"}
NOT_JOINED = note(
    "sample_sheet_not_joined",
    "The sample sheet does not fit this reading, so it is not joined. It is kept for one that it fits.",
)


def reread(
    services: Services,
    dataset: Dataset,
    changes: Mapping[str, Any],
    *,
    sample_sheet: intake.Incoming | None = None,
    keep_sample_sheet: bool = True,
    ticket: str = "",
) -> Dataset:
    """The old dataset stays as it is, and so do its links."""
    if "sheet" in changes:
        changes = {**_layout_of_sheet(services, dataset, changes["sheet"]), **changes}
    before = _with_spelling_of_scales(dataset) if "encoding" in changes else dataset.reading
    reading = options.changed(before, changes, _roles_when_swapped(services, dataset))
    origin, limits = last_readable(services, dataset), services.settings.limits
    intake.admit(services, (sample_sheet and sample_sheet.length) or 0)
    with (
        intake.upload_slot(services, sample_sheet),
        intake.staging(services, dataset.upload, reading, limits, ticket) as request,
    ):
        try:
            _link(dataset.file, request.file)  # so that temporary files land in the scratch folder
        except FileNotFoundError:
            services.store.get(dataset.id)  # says so, if it was deleted just now
            raise
        if (template := dataset.folder / request.template.name).exists():
            _link(template, request.template)
        attempts = [request] if reading.roles or reading.ignore else []
        if sample_sheet:
            intake.receive(sample_sheet, request.sample_sheet, limits.file_bytes)
        elif keep_sample_sheet and dataset.sample_sheet:
            _link(dataset.sample_sheet, request.sample_sheet)
            if SAMPLE_SHEET_OPTIONS.isdisjoint(changes):
                attempts.append(replace(request, join_sample_sheet=False))
        with intake.reading_turn(services, request):
            error = intake.try_reading(request)
            while error and attempts:
                with suppress(Unreadable):
                    reading, error = _read_what_applies(services, origin, attempts.pop(0), changes), None
        # Getting a layout right may take two steps, so its failure is kept as a draft to go on from.
        if (
            error
            and not dataset.error
            and (sample_sheet or changes.keys() & {"roles", *SAMPLE_SHEET_OPTIONS})
        ):
            raise Unreadable(error)
        if error and origin:
            (request.staged / ORIGIN).write_text(origin.id)
        return services.store.add(dataset.upload, reading, error, request.staged)


def last_readable(services: Services, dataset: Dataset) -> Dataset | None:
    """The dataset itself or, for a draft, the one whose table its view still refers to."""
    if not dataset.error:
        return dataset
    with suppress(FileNotFoundError, Gone):
        return services.store.get((dataset.folder / ORIGIN).read_text())
    return None


def same_cells(services: Services, old: Dataset, new: Reading) -> bool:
    """Whether both read the same sheet, in the same arrangement."""
    asked, used = old.reading, services.report(old).used
    same = all(
        getattr(new, name) in (getattr(asked, name), getattr(used, name)) for name in options.ARRANGING
    )
    pivots = new.kind == "long" if new.kind != asked.kind else used.kind == "long"
    return same and new.transpose == asked.transpose and pivots == (used.kind == "long")


def renames_columns(services: Services, old: Dataset, new: Reading) -> bool:
    """Whether the same columns may have other names, as under another encoding or header."""
    return same_cells(services, old, new) and not options.same_names(old.reading, new)


def _with_spelling_of_scales(dataset: Dataset) -> Reading:
    """Return the reading with each scale's encoding noted, so that its answers are found under another."""
    encoding = table_files.load_preview(dataset.folder).used.encoding
    scales = (one.model_copy(update={"encoding": one.encoding or encoding}) for one in dataset.reading.scales)
    return dataset.reading.model_copy(update={"scales": tuple(scales)})


def _layout_of_sheet(services: Services, dataset: Dataset, sheet: object) -> dict[str, Any]:
    """Return the options, such as the lines to skip, that this sheet last had; or else their defaults."""
    for one in [dataset, *reversed(services.store.readings_of(dataset.upload))]:
        if sheet in (one.reading.sheet, table_files.load_preview(one.folder).used.sheet):
            return one.reading.model_dump(include=options.OF_ONE_SHEET)
    return Reading().model_dump(include=options.OF_ONE_SHEET)


def _roles_when_swapped(services: Services, dataset: Dataset) -> dict[str, Role]:
    """Those of the latest reading that had this sheet the other way round."""
    now, earlier = dataset.reading, (one.reading for one in services.store.readings_of(dataset.upload)[::-1])
    return next(
        (one.roles for one in earlier if one.sheet == now.sheet and one.transpose != now.transpose), {}
    )


def _read_what_applies(
    services: Services, origin: Dataset | None, request: ReadRequest, changes: Mapping[str, Any]
) -> Reading:
    """Earlier roles may name columns that this reading lacks, and the reader refuses those.

    They stay in the reading that is returned, so that they apply again when their columns come back.
    """

    def columns_under(reading: Reading) -> list[str]:
        read_request.read(replace(request, reading=reading))
        return list(table_files.load_report(request.staged).roles)

    wanted, old_columns = request.reading, []
    if origin and renames_columns(services, origin, wanted):
        old_columns = list(services.report(origin).roles)
    reading, lost = options.applicable(wanted, old_columns, columns_under)
    if not {*changes.get("roles", ()), *changes.get("ignore", ())} <= {*reading.roles, *reading.ignore}:
        raise Unreadable  # what is asked for now has to be there
    read_request.read(replace(request, reading=reading))
    if lost:
        wording = "Ignored earlier, and not found under that name in this reading: {columns}."
        table_files.add_private_note(
            request.staged, note("ignored_not_found", wording, columns=listing(lost))
        )
    if not request.join_sample_sheet:
        table_files.add_private_note(request.staged, NOT_JOINED)
    return wanted.model_copy(update={"roles": wanted.roles | reading.roles})


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copy(source, target)
