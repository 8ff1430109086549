"""Receiving a file, and making its first dataset."""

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

LIGHT_BYTES = 4 * MB  # A larger file is a large upload, and waits for its turn to be read.
# These sizes in bytes divide files into three queues, so that a small workbook never waits for a large file.
READING_LANES = (200_000, LIGHT_BYTES)
LONGEST_NAME = 200  # characters
IDEOGRAPHIC_SPACE = "\u3000"  # It is common in Japanese names, but Python does not count it as printable.


@dataclass(frozen=True)
class Incoming:
    """A file's bytes, which may still be arriving."""

    stream: IO[bytes]
    length: int | None  # None if the sender has not announced it


def clean_name(name: str) -> str:
    """Return a file's name without unprintable characters and cut to length, or "table" if none is left."""
    printable = "".join(letter for letter in name if letter.isprintable() or letter == IDEOGRAPHIC_SPACE)
    return printable.strip()[:LONGEST_NAME] or "table"


def too_large(limit: int) -> TooLarge:
    """Return the error for a file of more than `limit` bytes."""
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

    With `like`, the file is read as that dataset was, but for what `reading` sets. With `new_rows`, it is for
    projecting: one row is enough, and it belongs to the dataset that it is read like. An `example` is stored
    once under that name, and a later call gives an empty token. The progress of the reading can be asked for
    under `ticket`.
    """
    token = new_token()
    record = Upload(
        folder=secrets.token_hex(8),
        name=clean_name(name),
        owner=digest(token),
        example=example,
        min_samples=1 if new_rows else 2,
        parent=like.id if like and new_rows else None,
    )
    template = _template_of(services, like) if like else None
    limits = Limits() if example else services.settings.limits
    with ExitStack() as stack:
        if example:  # No limit applies to an example, and it does not wait for anyone's upload.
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
        if template:
            reading, error = _read_like(request, template)
        else:
            error = try_reading(request)
        return services.store.add(record, reading, error, request.staged, request.file), token


def _template_of(services: Services, dataset: Dataset) -> Template:
    return Template.of(dataset.reading, services.table(dataset), services.report(dataset))


def _read_like(request: ReadRequest, template: Template) -> tuple[Reading, str | None]:
    """Read the file by the first of the template's readings that works, and return that reading and None.

    If none works, return the likeliest reading and the reason why it fails.
    """
    request.template.write_text(template.model_dump_json(), "utf-8")
    readings = template.readings(request.reading.model_dump(exclude_unset=True))
    for reading in readings:
        # A table of many rows may have too many columns once it is swapped. Another reading may still work.
        failures = (Unreadable, TooLarge) if reading.transpose else (Unreadable,)
        with suppress(*failures):
            read_request.read(replace(request, reading=reading))
            return reading, None
    return readings[0], try_reading(replace(request, reading=readings[0]))


@contextmanager
def upload_slot(services: Services, incoming: Incoming | None) -> Iterator[None]:
    """Hold a place for an upload, or raise `Busy`. `incoming` is None if no new file arrives."""
    limits = services.jobs.limits
    is_large = incoming is not None and (incoming.length or 0) > LIGHT_BYTES
    large_place = limits.large_uploads.place() if is_large else nullcontext()
    with large_place, limits.uploads.place():
        yield


@contextmanager
def staging(
    services: Services, record: Upload, reading: Reading, limits: Limits, ticket: str
) -> Iterator[ReadRequest]:
    """Yield a request to read a file, with its paths in a scratch folder that is removed afterwards."""
    with (
        services.store.scratch.folder() as scratch,
        services.jobs.progress.entry(ticket or record.folder) as progress,
    ):
        (scratch / "dataset").mkdir()
        yield ReadRequest(
            scratch / "file", reading, limits, record.min_samples, scratch / "dataset", progress
        )


def reading_turn(services: Services, request: ReadRequest) -> AbstractContextManager[object]:
    """Return a context that waits for this file's turn to be read. A small, unpacked file does not wait.

    Reading takes several times a file's size in memory, so all workers read files of like size in turn.
    """
    if not request.may_exceed(LIGHT_BYTES):
        return nullcontext()
    return services.jobs.limits.turn(f"files-{bisect(READING_LANES, request.size)}")


def receive(incoming: Incoming, target: Path, limit: int) -> None:
    """Write the arriving bytes to `target`. Refuse over `limit` of them, or an upload that is cut off."""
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
    """Read the file into the staged folder. Return None if it gave a table, and otherwise the reason."""
    try:
        read_request.read(request)
    except Unreadable as error:
        return str(error)
    return None
