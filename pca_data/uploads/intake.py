"""Makes datasets: from an uploaded file, or by reading a stored one differently."""

import os
import secrets
import shutil
from bisect import bisect
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from pca_data.errors import TooLarge, Unreadable, UserError
from pca_data.limits import MB, Limits
from pca_data.messages import listing
from pca_data.reading import Template
from pca_data.services import Services
from pca_data.store import table_files
from pca_data.store.files import digest
from pca_data.store.records import Dataset, Upload, new_token
from pca_data.table import Reading
from pca_data.uploads import changed_reading, read_request
from pca_data.uploads.changed_reading import NAMING
from pca_data.uploads.read_request import ReadRequest

LIGHT_BYTES = 4 * MB
READING_LANES = (200_000, LIGHT_BYTES)  # bytes, so that a small workbook never waits for a large file


@dataclass(frozen=True)
class Incoming:
    """Bytes on their way in."""

    stream: IO[bytes]
    length: int | None


def clean_name(name: str) -> str:
    return (
        "".join(letter for letter in name if letter.isprintable() or letter == "\u3000").strip()[:200]
        or "table"
    )


def too_large(limit: int) -> TooLarge:
    return TooLarge(f"The file is larger than this server's limit of {limit / MB:,g} MB.")


def admit(services: Services, size: int) -> None:
    """Refuse a file by its size, before it has arrived."""
    if size > services.settings.limits.file_bytes:
        raise too_large(services.settings.limits.file_bytes)
    services.store.check_room(size)


def upload(
    services: Services,
    incoming: Incoming,
    name: str,
    reading: Reading,
    *,
    like: Dataset | None = None,
    new_rows: bool = False,
    example: str | None = None,
    ticket: str = "",
) -> tuple[Dataset, str]:
    """Store a file, and return its dataset (a draft, if it gave no table) and its owner's token.

    With `like`, it is read as that dataset was, but for what `reading` sets. `new_rows` are for projecting:
    one is enough, and they belong to the dataset that they are read like.
    """
    token, parent = new_token(), like.id if like and new_rows else None
    record = Upload(
        secrets.token_hex(8), clean_name(name), digest(token), example, 1 if new_rows else 2, parent
    )
    template = Template.of(like.reading, services.table(like), services.report(like)) if like else None
    limits = Limits() if example else services.settings.limits
    with ExitStack() as stack:
        if example:  # no limit applies, and no upload is waited for
            stack.enter_context(services.jobs.limits.turn("examples"))
            if stored := services.store.find("example = ?", example):
                return stored[0], ""
        else:
            admit(services, incoming.length or 0)
            stack.enter_context(_place(services, incoming))
        request = stack.enter_context(_staging(services, record, reading, limits, ticket))
        _receive(incoming, request.file, limits.file_bytes)
        if not example:
            stack.enter_context(_turn(services, request))
        reading, error = _read_like(request, template) if template else (reading, _read(request))
        return services.store.add(record, reading, error, request.staged, request.file), token


def _read_like(request: ReadRequest, template: Template) -> tuple[Reading, str | None]:
    """The first of the template's readings that works; or else its likeliest, and why that one fails."""
    request.template.write_text(template.model_dump_json(), "utf-8")
    readings = template.readings(request.reading.model_dump(exclude_unset=True))
    for reading in readings:
        # Swapped, a long table may have too many columns.
        with suppress(Unreadable, TooLarge) if reading.transpose else suppress(Unreadable):
            read_request.read(replace(request, reading=reading))
            return reading, None
    return readings[0], _read(replace(request, reading=readings[0]))


def reread(
    services: Services,
    dataset: Dataset,
    changes: Mapping[str, Any],
    *,
    sample_sheet: Incoming | None = None,
    keep_sample_sheet: bool = True,
    ticket: str = "",
) -> Dataset:
    """Another dataset from the same file. The old one stays as it is, and so do its links."""
    reading, limits = changed_reading.changed(dataset.reading, changes), services.settings.limits
    admit(services, (sample_sheet and sample_sheet.length) or 0)
    with (
        _place(services, sample_sheet),
        _staging(services, dataset.upload, reading, limits, ticket) as request,
    ):
        try:
            _link(dataset.file, request.file)  # so that temporary files land in the scratch folder
        except FileNotFoundError:
            services.store.get(dataset.id)  # says so, if it was deleted just now
            raise
        if (template := dataset.folder / request.template.name).exists():
            _link(template, request.template)
        if sample_sheet:
            _receive(sample_sheet, request.sample_sheet, limits.file_bytes)
        elif keep_sample_sheet and dataset.sample_sheet and reading.transpose == dataset.reading.transpose:
            _link(dataset.sample_sheet, request.sample_sheet)
        with _turn(services, request):
            error = _read(request)
            if error and (dataset.reading.roles or dataset.reading.ignore):
                with suppress(Unreadable):
                    reading, error = _read_what_is_left(services, dataset, request, changes), None
        # Getting a layout right may take two steps, so its failure is kept as a draft to go on from.
        if error and not dataset.error and (sample_sheet or "roles" in changes):
            raise Unreadable(error)
        return services.store.add(dataset.upload, reading, error, request.staged)


def _read_what_is_left(
    services: Services, old: Dataset, request: ReadRequest, changes: Mapping[str, Any]
) -> Reading:
    """Earlier roles may name columns that this reading lacks, and the reader refuses those.

    They stay in the reading that is returned, so that they apply again when their columns come back.
    """

    def columns_under(reading: Reading) -> list[str]:
        read_request.read(replace(request, reading=reading))
        return list(table_files.load_report(request.staged).roles)

    wanted, before = request.reading, old.reading
    same_cells = not old.error and wanted.sheet == before.sheet and wanted.transpose == before.transpose
    old_columns = list(services.report(old).roles) if same_cells and NAMING & set(changes) else []
    reading, lost = changed_reading.fitted(wanted, old_columns, columns_under)
    if not {*changes.get("roles", ()), *changes.get("ignore", ())} <= {*reading.roles, *reading.ignore}:
        raise Unreadable  # what is asked for now has to be there
    read_request.read(replace(request, reading=reading))
    if lost:
        table_files.add_private_note(
            request.staged,
            f"Ignored earlier, and not found under that name in this reading: {listing(lost)}.",
        )
    return wanted.model_copy(update={"roles": wanted.roles | reading.roles})


def same_layout(services: Services, one: Dataset, other: Dataset) -> bool:
    first, second = (services.report(dataset).used.model_dump(include=NAMING) for dataset in (one, other))
    return first == second


def revealing_readings(services: Services, dataset: Dataset) -> list[Dataset]:
    """The other readings of this file whose links may show a column that this one ignores or skips."""
    report = services.report(dataset)
    hidden = {name for name, role in report.roles.items() if role == "ignored"}
    skips_cells = dataset.reading.hidden == "skip"
    if not hidden and not dataset.reading.ignore and not skips_cells:
        return []
    others = [
        other
        for other in services.store.readings_of(dataset.upload)
        if other.id != dataset.id and not other.error
    ]
    # What the file itself holds is known from the same reading without a sample sheet, if there is one.
    bare = next(
        (other for other in others if not other.sample_sheet and same_layout(services, dataset, other)), None
    )
    only_in_sheet = bare and not dataset.reading.ignore and hidden.isdisjoint(services.report(bare).roles)

    def reveals(other: Dataset) -> bool:
        theirs = services.report(other)
        if skips_cells and other.reading.hidden != "skip":
            return True
        if only_in_sheet and not other.sample_sheet:
            return False
        if not same_layout(services, dataset, other):
            return True  # its columns have other names, so it cannot be cleared
        if report.used.transpose and not set(report.used.ignore) <= set(theirs.used.ignore):
            return True
        return any(theirs.roles.get(name, "ignored") != "ignored" for name in hidden)

    return list(filter(reveals, others))


@contextmanager
def _place(services: Services, incoming: Incoming | None) -> Iterator[None]:
    is_large = incoming and (incoming.length or 0) > LIGHT_BYTES
    with (
        services.jobs.limits.large_uploads.place() if is_large else nullcontext(),
        services.jobs.limits.uploads.place(),
    ):
        yield


@contextmanager
def _staging(
    services: Services, record: Upload, reading: Reading, limits: Limits, ticket: str
) -> Iterator[ReadRequest]:
    with (
        services.store.scratch.folder() as scratch,
        services.jobs.progress.entry(ticket or record.folder) as progress,
    ):
        (scratch / "dataset").mkdir()
        yield ReadRequest(
            scratch / "file", reading, limits, record.min_samples, scratch / "dataset", progress
        )


def _turn(services: Services, request: ReadRequest) -> AbstractContextManager[object]:
    """Reading takes several times a file's size in memory, so all workers read those of like size in turn."""
    lane = f"files-{bisect(READING_LANES, request.size)}"
    return services.jobs.limits.turn(lane) if request.may_exceed(LIGHT_BYTES) else nullcontext()


def _receive(incoming: Incoming, target: Path, limit: int) -> None:
    size = 0
    with target.open("wb") as file:
        while block := incoming.stream.read(1 << 20):
            size += len(block)
            if size > limit:
                raise too_large(limit)
            file.write(block)
    if incoming.length is not None and size != incoming.length:
        raise UserError("The upload was cut off before its end. Send the file again.")


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copy(source, target)


def _read(request: ReadRequest) -> str | None:
    """The reason, if the file gave no table."""
    try:
        read_request.read(request)
    except Unreadable as error:
        return str(error)
    return None
