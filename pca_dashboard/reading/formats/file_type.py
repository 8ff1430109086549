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

# How many bytes are compared with the signatures. The farthest signature is that of tar, at byte 257.
_SIGNATURE_BYTES = 512
_CHUNK = 1 << 20  # how many bytes are unpacked at a time

# The signatures with which the binary formats begin. Both xlsx and ods files are zip archives.
_READABLE: dict[bytes, Format] = {
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"PAR1[\x00-\x08\x15]": "parquet",
    rb"\$FL[23]@": "sav",
    # Up to Stata 12 there is no tag, and the first bytes give the version, the byte order and the type.
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]": "dta",
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xpt",
    rb"\x1f\x8b": "gz",
    rb"BZh\d1AY&SY": "bz2",
    rb"\xfd7zXZ": "xz",
}
# The signatures of files that cannot be read, and what the refusal calls them.
_FOREIGN = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture",  # PNG, JPEG, GIF and TIFF
    rb"RIFF....WEBP|BM....\0\0\0\0|....ftyp(hei|avif)": "a picture",  # WebP, BMP, HEIF and AVIF
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a formatted text document",
    rb"RD[XA][23]\n|X\n\0\0\0": "an R data file",
    rb"MATLAB \d\.\d MAT": "a MATLAB file",
    rb"\x93NUMPY": "a NumPy file",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format 3": "a database",
    # 7-Zip, RAR, Zstandard and tar.
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \0]": "an archive other than zip or gz",
    # A start such as <?xml, <!DOCTYPE or <table, after any byte-order mark.
    rb"(\xef\xbb\xbf)?\s*<(\?xml|(?i:!doctype|html|table|svg|meta|head))": "a web page or XML",
    # A start such as {"x": or [{"x": or [[, after any byte-order mark.
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*\[)': "JSON",
}
_STREAMS = {"gz": gzip.GzipFile, "bz2": bz2.BZ2File, "xz": lzma.LZMAFile}


def is_packed(path: Path) -> bool:
    """Return True if a file has a binary format, which may unpack to any size or crash its parser."""
    with path.open("rb") as file:
        return _is_binary(file.read(_SIGNATURE_BYTES))


def _is_binary(start: bytes) -> bool:
    return any(re.match(signature, start) for signature in _READABLE)


def find_format(path: Path) -> Format:
    """Return a file's format, or raise `Unreadable` if it is of a known kind that cannot be read.

    A file without any known signature is taken for text.
    """
    with path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES)
    for signature, what in _FOREIGN.items():
        if re.match(signature, start, re.DOTALL):
            raise Unreadable(f"The file is {what}, not a table that can be read here. {SAVE_AS}")
    for signature, found in _READABLE.items():
        if re.match(signature, start):
            return _zip_format(path) if found == "zip" else found
    return "text"


def _zip_format(path: Path) -> Format:
    """Return "xlsx" or "ods" if a zip archive is a workbook, and "zip" if it is an ordinary archive."""
    with refusing_damage(), zipfile.ZipFile(path) as archive:
        names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return "xlsx"
    if {"content.xml", "META-INF/manifest.xml"} <= names:
        return "ods"
    # These entries mark the other documents of Microsoft Office, and those of Apple's iWork.
    if "[Content_Types].xml" in names or "Index/Document.iwa" in names:
        raise Unreadable(f"The file is an office document of a kind that cannot be read here. {SAVE_AS}")
    return "zip"


def members(path: Path) -> list[str]:
    """Return the names of the files in a zip archive, with any read-me last.

    The hidden files that macOS and Office add are left out.
    """
    with refusing_damage(), zipfile.ZipFile(path) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.filename.endswith("/")]
    names = [name for name in names if not PurePosixPath(name).name.startswith((".", "~$"))]
    return sorted(dict.fromkeys(names), key=lambda name: "readme" in name.lower())


def unpack(path: Path, member: str | None, folder: Path, limits: Limits, enough: int | None) -> Path:
    """Unpack a member of a zip archive into `folder`, and return the new file's path.

    If `member` is None, the file is a single stream of gz, bz2 or xz. Text is cut off once it has `enough`
    bytes, unless that is None. Other formats are always unpacked whole, since a part of them is useless.
    """
    with refusing_damage(), ExitStack() as stack:
        file = stack.enter_context(tempfile.NamedTemporaryFile(dir=folder, delete=False))
        if member is None:
            stream: Any = stack.enter_context(_STREAMS[find_format(path)](path))
        else:
            stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(path)).open(member))
        while chunk := stream.read(_CHUNK):
            if not file.tell() and _is_binary(chunk):
                enough = None
            check_bytes(file.tell() + len(chunk), limits, unpacked=True)
            file.write(chunk)
            if enough is not None and file.tell() >= enough:
                break
    return Path(file.name)
