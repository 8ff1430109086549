"""Telling a file's format from its first bytes, and unpacking archives."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_bytes, refusing_damage

Format = Literal[
    "text", "xlsx", "xls", "ods", "parquet", "sav", "dta", "sas7bdat", "xpt", "zip", "gz", "bz2", "xz"
]

_READABLE: dict[bytes, Format] = {
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"PAR1[\x00-\x08\x15]": "parquet",
    rb"\$FL[23]@": "sav",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]": "dta",  # up to Stata 12: version, byte order, type
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xpt",
    rb"\x1f\x8b": "gz",
    rb"BZh\d1AY&SY": "bz2",
    rb"\xfd7zXZ": "xz",
}
_FOREIGN = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture",
    rb"RIFF....WEBP|BM....\0\0\0\0|....ftyp(hei|avif)": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a formatted text document",
    rb"RD[XA][23]\n|X\n\0\0\0": "an R data file",
    rb"MATLAB \d\.\d MAT": "a MATLAB file",
    rb"\x93NUMPY": "a NumPy file",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format 3": "a database",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \0]": "an archive other than zip or gz",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|(?i:!doctype|html|table|svg|meta|head))": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*\[)': "JSON",
}
_STREAMS = {"gz": gzip.GzipFile, "bz2": bz2.BZ2File, "xz": lzma.LZMAFile}


def is_packed(path: Path) -> bool:
    """Whether a file is of a binary format, which may unpack to any size or crash its parser."""
    with path.open("rb") as file:
        return _is_binary(file.read(512))


def _is_binary(start: bytes) -> bool:
    return any(re.match(signature, start) for signature in _READABLE)


def find_format(path: Path) -> Format:
    with path.open("rb") as file:
        start = file.read(512)
    for signature, what in _FOREIGN.items():
        if re.match(signature, start, re.DOTALL):
            raise Unreadable(f"The file is {what}, not a table that can be read here. {SAVE_AS}")
    for signature, found in _READABLE.items():
        if re.match(signature, start):
            return _zip_format(path) if found == "zip" else found
    return "text"


def _zip_format(path: Path) -> Format:
    with refusing_damage(), zipfile.ZipFile(path) as archive:
        names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return "xlsx"
    if {"content.xml", "META-INF/manifest.xml"} <= names:
        return "ods"
    if "[Content_Types].xml" in names or "Index/Document.iwa" in names:
        raise Unreadable(f"The file is an office document of a kind that cannot be read here. {SAVE_AS}")
    return "zip"


def members(path: Path) -> list[str]:
    """The files in a zip archive, without the hidden ones that macOS and Office add, and a read-me last."""
    with refusing_damage(), zipfile.ZipFile(path) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.filename.endswith("/")]
    names = [name for name in names if not PurePosixPath(name).name.startswith((".", "~$"))]
    return sorted(dict.fromkeys(names), key=lambda name: "readme" in name.lower())


def unpack(path: Path, member: str | None, folder: Path, limits: Limits, enough: int | None) -> Path:
    """Unpack a zip archive's member, or else a compressed file, into `folder`.

    Text may stop after `enough` bytes; other formats are useless unless whole.
    """
    with refusing_damage(), ExitStack() as stack:
        file = stack.enter_context(tempfile.NamedTemporaryFile(dir=folder, delete=False))
        if member is None:
            stream: Any = stack.enter_context(_STREAMS[find_format(path)](path))
        else:
            stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(path)).open(member))
        while chunk := stream.read(1 << 20):
            if not file.tell() and _is_binary(chunk):
                enough = None
            check_bytes(file.tell() + len(chunk), limits, unpacked=True)
            file.write(chunk)
            if enough is not None and file.tell() >= enough:
                break
    return Path(file.name)
