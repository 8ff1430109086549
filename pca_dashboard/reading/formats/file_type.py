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

import webencodings

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_bytes, refusing_damage

Format = Literal[
    "text", "html", "json", "xlsx", "xls", "ods", "parquet", "sav", "por", "dta", "sas7bdat", "xpt",
    "r", "mat", "npy", "zip", "gz", "bz2", "xz",
]  # fmt: skip

# How many bytes are compared with the signatures. The farthest signature is that of a piece of a web page,
# whose table may follow long styles and scripts.
_SIGNATURE_BYTES = 1 << 16
_CHUNK = 1 << 20  # how many bytes are unpacked at a time

# The signatures with which the binary formats begin. Both xlsx and ods files are zip archives.
_READABLE: dict[bytes, Format] = {
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"PAR1[\x00-\x08\x15]": "parquet",
    rb"\$FL[23]@": "sav",
    # Five greetings of 40 bytes and a table of 256 characters come first, with a line break after each 80.
    rb"(?s).{456,466}SPSSPORT": "por",
    # Up to Stata 12 there is no tag, and the first bytes give the version, the byte order and the type.
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]": "dta",
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xpt",
    rb"(RDX[23]\n)?X\n\0\0\0[\x02\x03]": "r",
    rb"(?s)MATLAB 5\.0 MAT|.{124}(\0\x01IM|\x01\0MI)": "mat",
    rb"\x93NUMPY": "npy",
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
    rb"\x80[\x02-\x05][\x95c(\]}]": "a pickle of Python",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format 3": "a database",
    # 7-Zip, RAR, Zstandard and tar.
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \0]": "an archive other than zip or gz",
}
# The signatures of the variants of readable formats that cannot be read, and their refusals.
_VARIANTS = {
    rb"MATLAB 7\.3 MAT": (
        "The file is in MATLAB's format 7.3, which cannot be read here. "
        "Save it again with save(…, '-v7'), or with writematrix, and upload that."
    ),
    rb"RD[AB][23]\r?\n[AB]\r?\n|A\r?\n[23](\r?\n\d{6}){2}\r?\n|B\n[\x02\x03]\0\0\0": (
        "The R file was saved with ascii = TRUE or xdr = FALSE, and cannot be read here. "
        "Save it again without that option and upload that."
    ),
    rb"\x93NUMPY.{4,6}\{[^\n]*'\|O'": (
        "The NumPy file holds Python objects, which are not read, since loading them could run code. "
        "Save an array of numbers, such as array.astype(float), and upload that."
    ),
}
_JSON_VALUE = r"""\s*(?:"[^"\n]*"|-?\d[\d.eE+-]*|null|true|false|NaN)\s*"""
# How the formats that are text begin. A table whose first heading is [Na+], <5 years or {id} fits none.
_MARKUP: dict[str, Format] = {
    # The start of a whole page, or any tag that is soon followed by a table.
    r"(?i)<(?:\?xml|!doctype|html|table|svg|meta|head)(?:>|\s+[^<>,;\t\s]|\s+>)": "html",
    r"(?is)<(?:!--|[a-z]\w*[\s/>])(?>.*?<table[\s>]).*?<t[rdh][\s>]": "html",
    # {"x": or [{"x": and the same within further lists.
    r"""(?:\[\s*)*\{\s*"[^"\n]*"\s*:""": "json",
    # A list of lists, such as [[1, 2], and so on.
    rf"(?:\[\s*){{2,}}(?:{_JSON_VALUE}(?:,|\]\s*[,\]]\s*[\[\]]?)|\[|\]|$)": "json",
    # A list on each line.
    rf"\[(?:{_JSON_VALUE},)++(?:{_JSON_VALUE}\] *\r?\n\[|[^\n\]]*\Z)": "json",
    r"(?:\[\s*\]|\{\s*\})\s*\Z": "json",
}
_SPARSE_MATRIX = {"format.npy", "shape.npy", "data.npy"}  # the members that scipy.sparse.save_npz writes
_STREAMS = {"gz": gzip.GzipFile, "bz2": bz2.BZ2File, "xz": lzma.LZMAFile}


def is_packed(path: Path) -> bool:
    """Return True if a file is not plain text, and so may unpack to any size or crash its parser."""
    with path.open("rb") as file:
        return _format_of(file.read(_SIGNATURE_BYTES)) != "text"


def _format_of(start: bytes) -> Format:
    """Return the readable format whose signature these first bytes have, or "text" if they have none."""
    for signature, found in _READABLE.items():
        if re.match(signature, start):
            return found
    text, _ = webencodings.decode(start[:_SIGNATURE_BYTES], "utf-8")  # a byte-order mark overrules UTF-8
    text = text.lstrip()
    return next((found for pattern, found in _MARKUP.items() if re.match(pattern, text)), "text")


def find_format(path: Path) -> Format:
    """Return a file's format, or raise `Unreadable` if it is of a known kind that cannot be read.

    A file without any known signature is taken for text.
    """
    with path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES)
    for signature, what in _FOREIGN.items():
        if re.match(signature, start, re.DOTALL):
            raise Unreadable(f"The file is {what}, not a table that can be read here. {SAVE_AS}")
    for signature, refusal in _VARIANTS.items():
        if re.match(signature, start, re.DOTALL):
            raise Unreadable(refusal)
    found = _format_of(start)
    return _zip_format(path) if found == "zip" else found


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
    if names >= _SPARSE_MATRIX:
        raise Unreadable(
            "The file is a sparse matrix of SciPy, which cannot be read here. "
            "Save matrix.toarray() with numpy.save and upload that."
        )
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
            if not file.tell() and _format_of(chunk) != "text":
                enough = None
            check_bytes(file.tell() + len(chunk), limits, unpacked=True)
            file.write(chunk)
            if enough is not None and file.tell() >= enough:
                break
    return Path(file.name)
