"""Receives a file, and makes its first dataset."""

import secrets
from bisect import bisect
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from pca_dashboard.errors import TooLarge, Unreadable, UserError
from pca_dashboard.limits import MB, Limits
from pca_dashboard.reading import Template
from pca_dashboard.table import Reading
from pca_server.services import Services
from pca_server.store.files import digest
from pca_server.store.records import Dataset, Upload, new_token
from pca_server.uploads import read_request
from pca_server.uploads.read_request import ReadRequest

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
    template = _template_of(services, like) if like else None
    limits = Limits() if example else services.settings.limits
    with ExitStack() as stack:
        if example:  # no limit applies, and no upload is waited for
            stack.enter_context(services.jobs.limits.turn("examples"))
            if stored := services.store.find("example = ?", example):
                return stored[0], ""
        else:
            admit(services, incoming.length or 0)
            stack.enter_context(upload_slot(services, incoming))
        request = stack.enter_context(staging(services, record, reading, limits, ticket))
        receive(incoming, request.file, limits.file_bytes)
        if not example:
            stack.enter_context(reading_turn(services, request))
        reading, error = _read_like(request, template) if template else (reading, try_reading(request))
        return services.store.add(record, reading, error, request.staged, request.file), token


def _template_of(services: Services, dataset: Dataset) -> Template:
    return Template.of(dataset.reading, services.table(dataset), services.report(dataset))


def _read_like(request: ReadRequest, template: Template) -> tuple[Reading, str | None]:
    """The first of the template's readings that works; or else its likeliest, and why that one fails."""
    request.template.write_text(template.model_dump_json(), "utf-8")
    readings = template.readings(request.reading.model_dump(exclude_unset=True))
    for reading in readings:
        # Swapped, a long table may have too many columns.
        with suppress(Unreadable, TooLarge) if reading.transpose else suppress(Unreadable):
            read_request.read(replace(request, reading=reading))
            return reading, None
    return readings[0], try_reading(replace(request, reading=readings[0]))


@contextmanager
def upload_slot(services: Services, incoming: Incoming | None) -> Iterator[None]:
    is_large = incoming and (incoming.length or 0) > LIGHT_BYTES
    with (
        services.jobs.limits.large_uploads.place() if is_large else nullcontext(),
        services.jobs.limits.uploads.place(),
    ):
        yield


@contextmanager
def staging(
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


def reading_turn(services: Services, request: ReadRequest) -> AbstractContextManager[object]:
    """Reading takes several times a file's size in memory, so all workers read those of like size in turn."""
    lane = f"files-{bisect(READING_LANES, request.size)}"
    return services.jobs.limits.turn(lane) if request.may_exceed(LIGHT_BYTES) else nullcontext()


def receive(incoming: Incoming, target: Path, limit: int) -> None:
    size = 0
    with target.open("wb") as file:
        while block := incoming.stream.read(1 << 20):
            size += len(block)
            if size > limit:
                raise too_large(limit)
            file.write(block)
    if incoming.length is not None and size != incoming.length:
        raise UserError("The upload was cut off before its end. Send the file again.")


def try_reading(request: ReadRequest) -> str | None:
    """The reason, if the file gave no table."""
    try:
        read_request.read(request)
    except Unreadable as error:
        return str(error)
    return None
