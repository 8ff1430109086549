"""Making another dataset from a stored file. Roles and the sample sheet go along wherever they apply."""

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
from pca_dashboard.reading import INHERITED_REPAIRS
from pca_dashboard.table import Reading, Role
from pca_server.errors import Gone
from pca_server.services import Services
from pca_server.store import table_files
from pca_server.store.records import Dataset
from pca_server.uploads import intake, options, read_request
from pca_server.uploads.read_request import ReadRequest

# In a draft's folder, this file holds the id of the last reading before it that gave a table.
LAST_READABLE_FILE = "origin"
SAMPLE_SHEET_OPTIONS = {"sample_sheet", "sample_sheet_column"}
REPAIRS = {"drop_samples", *INHERITED_REPAIRS}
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
    """Read a dataset's file again with `changes` to its reading, and return the new dataset.

    The old dataset stays as it is, and so do its links. The new one is a draft if it has no table. A
    `sample_sheet` replaces the old one, which otherwise goes along if `keep_sample_sheet` is set. The
    progress of the reading can be asked for under `ticket`.
    """
    is_single_step = bool(sample_sheet) or _is_single_step(changes)
    if "sheet" in changes:
        changes = {**_layout_of_sheet(services, dataset, changes["sheet"]), **changes}
    before = _with_encoding_on_answer_scales(dataset) if "encoding" in changes else dataset.reading
    scales = table_files.load_choices(dataset.folder).scales
    reading = options.changed_reading(before, changes, _roles_when_swapped(services, dataset), scales)
    readable = last_readable(services, dataset)
    limits = services.settings.limits
    announced_bytes = sample_sheet.length if sample_sheet else None
    intake.admit(services, announced_bytes or 0)
    with (
        intake.upload_slot(services, sample_sheet),
        intake.staging(services, dataset.upload, reading, limits, ticket) as request,
    ):
        try:
            # Temporary files are made beside the file that is read, and belong in the scratch folder.
            _link(dataset.file, request.file)
        except FileNotFoundError:
            services.store.get(dataset.id)  # This raises `Gone` if the dataset was deleted just now.
            raise
        if (template := dataset.folder / request.template.name).exists():
            _link(template, request.template)
        # If the reading fails, each of these is tried in turn, without the roles that no longer apply.
        fallbacks = []
        if reading.roles or reading.ignore:
            fallbacks.append(request)
        if sample_sheet:
            intake.receive(sample_sheet, request.sample_sheet, limits.file_bytes)
        elif keep_sample_sheet and dataset.sample_sheet:
            _link(dataset.sample_sheet, request.sample_sheet)
            if SAMPLE_SHEET_OPTIONS.isdisjoint(changes):
                fallbacks.append(replace(request, join_sample_sheet=False))
        with intake.reading_turn(services, request):
            error = intake.try_reading(request)
            while error and fallbacks:
                with suppress(Unreadable):
                    reading = _read_what_applies(services, readable, fallbacks.pop(0), changes)
                    error = None
        if error and not dataset.error and is_single_step:
            raise Unreadable(error)
        if error and readable:
            (request.staged / LAST_READABLE_FILE).write_text(readable.id)
        return services.store.add(dataset.upload, reading, error, request.staged)


def _is_single_step(changes: Mapping[str, Any]) -> bool:
    """Return True if changes that fail on a readable table are simply to be refused.

    That holds for roles, scores, repairs and the sample sheet. Getting a layout right may take two steps, so
    its failure is kept as a draft to go on from.
    """
    asks_for_scores = any(one.asks_for_scores for one in options.parse_reading(changes).scales)
    return asks_for_scores or not changes.keys().isdisjoint({"roles", *SAMPLE_SHEET_OPTIONS, *REPAIRS})


def last_readable(services: Services, dataset: Dataset) -> Dataset | None:
    """Return the dataset itself or, for a draft, the dataset whose table its view still refers to.

    Return None if the draft came from no readable dataset, or if that one is gone.
    """
    if not dataset.error:
        return dataset
    with suppress(FileNotFoundError, Gone):
        return services.store.get((dataset.folder / LAST_READABLE_FILE).read_text())
    return None


def same_cells(services: Services, old: Dataset, new: Reading) -> bool:
    """Return True if the new reading takes the same sheet as the old dataset, in the same arrangement."""
    asked = old.reading
    used = services.report(old).used
    same = all(
        getattr(new, name) in (getattr(asked, name), getattr(used, name)) for name in options.ARRANGING
    )
    # If the same kind is asked for as before, the reader will choose as it did before.
    new_kind = used.kind if new.kind == asked.kind else new.kind
    pivots = new_kind == "long"
    return same and new.transpose == asked.transpose and pivots == (used.kind == "long")


def renames_columns(services: Services, old: Dataset, new: Reading) -> bool:
    """Return True if the same columns may get other names, as under another encoding or header."""
    return same_cells(services, old, new) and not options.same_names(old.reading, new)


def _with_encoding_on_answer_scales(dataset: Dataset) -> Reading:
    """Return the dataset's reading, with the encoding noted on each answer scale that has none.

    That lets the scale's answers be found when the file is read under another encoding.
    """
    encoding = table_files.load_preview(dataset.folder).used.encoding
    scales = (one.model_copy(update={"encoding": one.encoding or encoding}) for one in dataset.reading.scales)
    return dataset.reading.model_copy(update={"scales": tuple(scales)})


def _layout_of_sheet(services: Services, dataset: Dataset, sheet: object) -> dict[str, Any]:
    """Return the options that this sheet last had, such as the lines to skip, or else their defaults."""
    for one in [dataset, *reversed(services.store.readings_of(dataset.upload))]:
        if sheet in (one.reading.sheet, table_files.load_preview(one.folder).used.sheet):
            return one.reading.model_dump(include=options.OF_ONE_SHEET)
    return Reading().model_dump(include=options.OF_ONE_SHEET)


def _roles_when_swapped(services: Services, dataset: Dataset) -> dict[str, Role]:
    """Return the roles of the latest reading that had this sheet the other way round, if there is one."""
    now = dataset.reading
    for other in reversed(services.store.readings_of(dataset.upload)):
        if other.reading.sheet == now.sheet and other.reading.transpose != now.transpose:
            return other.reading.roles
    return {}


def _read_what_applies(
    services: Services, readable: Dataset | None, request: ReadRequest, changes: Mapping[str, Any]
) -> Reading:
    """Read the file without the earlier roles whose columns it now lacks, and return the reading to store.

    The reader would refuse those roles. They stay in the reading that is returned, so that they apply again
    when their columns come back. `readable` is the last dataset that gave a table.
    """

    def columns_under(reading: Reading) -> list[str]:
        read_request.read(replace(request, reading=reading))
        return list(table_files.load_report(request.staged).roles)

    wanted = request.reading
    old_columns = []
    if readable and renames_columns(services, readable, wanted):
        old_columns = list(services.report(readable).roles)
    reading, lost = options.applicable_reading(wanted, old_columns, columns_under)
    if not {*changes.get("roles", ()), *changes.get("ignore", ())} <= {*reading.roles, *reading.ignore}:
        raise Unreadable  # Only earlier roles may be passed over. The columns named now must exist.
    read_request.read(replace(request, reading=reading))
    if lost:
        wording = "Ignored earlier, and not found under that name in this reading: {columns}."
        table_files.add_private_note(
            request.staged, note("ignored_not_found", wording, columns=listing(lost))
        )
    if not request.join_sample_sheet:
        table_files.add_private_note(request.staged, NOT_JOINED)
    return wanted.model_copy(update={"roles": wanted.roles | reading.roles})


def _link(file: Path, target: Path) -> None:
    """Make `target` a hard link to the file, or failing that a copy of it."""
    try:
        os.link(file, target)
    except OSError:  # Some file systems have no hard links.
        shutil.copy(file, target)
