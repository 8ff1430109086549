"""Finding the encoding of a file's text."""

from itertools import chain
from pathlib import Path
from typing import BinaryIO

import webencodings
from chardetng_py import EncodingDetector  # type: ignore[import-untyped]

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quoted

# The encodings that the owner can choose, by their names in the WHATWG Encoding Standard.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16le": "Unicode (UTF-16)",
    "utf-16be": "Unicode (UTF-16, big-endian)",
    "windows-1252": "Western European (Windows-1252)",
    "macintosh": "Western European (Mac)",
    "windows-1250": "Central European (Windows-1250)",
    "iso-8859-2": "Central European (ISO 8859-2)",
    "euc-kr": "Korean (CP949, EUC-KR)",
    "shift_jis": "Japanese (Shift-JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "iso-2022-jp": "Japanese (ISO-2022-JP)",
    "gb18030": "Chinese, simplified (GBK, GB18030)",
    "big5": "Chinese, traditional (Big5)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "koi8-u": "Cyrillic (KOI8)",
    "ibm866": "Cyrillic (DOS)",
    "iso-8859-5": "Cyrillic (ISO 8859-5)",
    "windows-1253": "Greek (Windows-1253)",
    "iso-8859-7": "Greek (ISO 8859-7)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "iso-8859-8": "Hebrew (ISO 8859-8)",
    "windows-1256": "Arabic (Windows-1256)",
    "iso-8859-6": "Arabic (ISO 8859-6)",
    "windows-1257": "Baltic (Windows-1257)",
    "iso-8859-13": "Baltic (ISO 8859-13)",
    "iso-8859-4": "Baltic (ISO 8859-4)",
    "windows-1258": "Vietnamese (Windows-1258)",
    "windows-874": "Thai (Windows-874)",
}
_PIECE = 1 << 20  # how many bytes are read at a time
# The most bytes that the detector sees, since it takes 0.1 s for a megabyte.
_SAMPLE_BYTES = 100_000
_LONGEST_BYTE_ORDER_MARK = 3  # bytes, in UTF-8


def choose_encoding(path: Path, label: str | None) -> webencodings.Encoding:
    """Return the encoding with this label, or detect one if there is no label.

    A byte-order mark at the start of the file overrules both.
    """
    with path.open("rb") as file:
        start = file.read(_PIECE)
        if not label:
            label = _detect(start, file)
    _, encoding = webencodings.decode(start[:_LONGEST_BYTE_ORDER_MARK], lookup_encoding(label))
    return encoding


def _detect(start: bytes, file: BinaryIO) -> str:
    """Return the label of the likeliest encoding, given the file's first piece and the file after that piece.

    In a long table of numbers, the accents may come late and far apart. So the detector is shown the first
    lines that are not plain ASCII, wherever they are.
    """
    pieces = chain([start], iter(lambda: file.read(_PIECE), b""))
    telling = next((piece + file.read(_SAMPLE_BYTES) for piece in pieces if not piece.isascii()), b"")
    lines = [line for line in telling.splitlines(keepends=True) if not line.isascii()]
    sample = b"".join(lines) or start
    detector = EncodingDetector()
    detector.feed(sample[:_SAMPLE_BYTES], last=False)  # the sample may end in the middle of a letter
    label: str = detector.guess(tld=None, allow_utf8=True)
    # Thai is the one encoding that the detector names in Python's way rather than the web's.
    return label.replace("cp874", "windows-874")


def lookup_encoding(label: str) -> webencodings.Encoding:
    """Return the encoding with this label, or raise `Unreadable` if there is none that can be read."""
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        raise Unreadable(f"The encoding {quoted(label)} is unknown. Choose one such as utf-8 or euc-kr.")
    return encoding
