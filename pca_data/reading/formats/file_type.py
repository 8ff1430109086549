"""Telling a file's format from its first bytes, and unpacking archives."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from pca_data.errors import Unreadable
from pca_data.limits import Limits
from pca_data.reading.formats.size_limits import check_bytes

Format = Literal["text", "xlsx", "xls", "ods", "parquet", "zip", "gz", "bz2", "xz"]

SAVE_AS = "Save the table as CSV or xlsx and upload that."
_READABLE: dict[bytes, Format] = {
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"PAR1[\x00-\x08\x15]": "parquet",
    rb"\x1f\x8b": "gz",
    rb"BZh\d1AY&SY": "bz2",
    rb"\xfd7zXZ": "xz",
}
_FOREIGN = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture",
    rb"RIFF....WEBP|BM....\0\0\0\0|....ftyp(hei|avif)": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a formatted text document",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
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
# zipfile reports a password or an unknown method as a RuntimeError.
_DAMAGE = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
)


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (None, 22):
            raise  # a fault of our disk, not of the file
        raise Unreadable(
            "The file could not be unpacked: it is damaged, cut short or protected by a password. "
            "Save it again without a password and upload that."
        ) from error


def find_format(path: Path) -> Format:
    with path.open("rb") as file:
        start = file.read(512)
    for signature, what in _FOREIGN.items():
        if re.match(signature, start, re.DOTALL):
            raise Unreadable(f"The file is {what}, not a table that can be read here. {SAVE_AS}")
    found: Format = next(
        (name for signature, name in _READABLE.items() if re.match(signature, start)), "text"
    )
    return _zip_format(path) if found == "zip" else found


def _zip_format(path: Path) -> Format:
    with unpacking(), zipfile.ZipFile(path) as archive:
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
    with unpacking(), zipfile.ZipFile(path) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.filename.endswith("/")]
    names = [name for name in names if not PurePosixPath(name).name.startswith((".", "~$"))]
    return sorted(dict.fromkeys(names), key=lambda name: "readme" in name.lower())


def unpack_member(path: Path, member: str, folder: Path, limits: Limits, enough: int | None) -> Path:
    with unpacking(), zipfile.ZipFile(path) as archive, archive.open(member) as stream:
        check_bytes(archive.getinfo(member).file_size, limits, unpacked=True)
        return _copy(stream, folder, limits, enough)


def unpack_stream(path: Path, packing: str, folder: Path, limits: Limits, enough: int | None) -> Path:
    with unpacking(), _STREAMS[packing](path) as stream:
        return _copy(stream, folder, limits, enough)


def _copy(stream: IO[bytes] | BufferedIOBase, folder: Path, limits: Limits, enough: int | None) -> Path:
    """Unpack into `folder`. Text may stop after `enough` bytes; other formats are useless unless whole."""
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        while chunk := stream.read(1 << 20):
            if not file.tell() and any(re.match(signature, chunk) for signature in _READABLE):
                enough = None
            check_bytes(file.tell() + len(chunk), limits, unpacked=True)
            file.write(chunk)
            if enough is not None and file.tell() >= enough:
                break
    return Path(file.name)
