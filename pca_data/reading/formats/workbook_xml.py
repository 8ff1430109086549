"""Streaming the XML inside an xlsx or ods file."""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from xml.parsers import expat

from pca_data.errors import Unreadable
from pca_data.reading.formats.file_type import SAVE_AS


def sheet_entries(archive: zipfile.ZipFile, name: str) -> list[str]:
    ids: set[str | None] = set()
    files: set[str] = set()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "sheet" and attributes.get("name") == name:
            ids.add(attributes.get("id"))
        elif tag == "Relationship" and attributes.get("Id") in ids:
            files.add(PurePosixPath(attributes.get("Target", "")).name.lower())

    parse_entry(archive, "xl/workbook.xml", start)
    parse_entry(archive, "xl/_rels/workbook.xml.rels", start)
    return [entry for entry in archive.namelist() if PurePosixPath(entry).name.lower() in files]


def pieces(archive: zipfile.ZipFile, entries: list[str], ending: bytes) -> Iterator[bytes]:
    """The entries' XML in pieces that end with `ending`, so that no element is cut in two."""
    for entry in entries:
        with archive.open(entry) as stream:
            held: list[bytes] = []
            while chunk := stream.read(1 << 20):
                whole, found, rest = chunk.rpartition(ending)
                if found:
                    yield b"".join([*held, whole, found])
                    held = []
                held.append(rest)
            yield b"".join(held)


def parse_entry(
    archive: zipfile.ZipFile,
    entry: str,
    start: Callable[[str, dict[str, str]], None],
    text: Callable[[str], None] | None = None,
) -> None:
    """Stream an entry's elements to `start`, without their namespace prefixes."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: start(
        tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()}
    )
    parser.CharacterDataHandler = text
    try:
        with archive.open(entry) as stream:
            parser.ParseFile(stream)
    except (expat.ExpatError, LookupError) as error:
        raise Unreadable(f"The file is a damaged workbook, or one with a password. {SAVE_AS}") from error
