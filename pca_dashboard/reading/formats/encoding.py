"""The encoding in which a file's bytes are text."""

from itertools import chain
from pathlib import Path

import webencodings
from chardetng_py import EncodingDetector  # type: ignore[import-untyped]

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quoted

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
_PIECE = 1 << 20
_SAMPLE = 100_000  # bytes; the detector takes 0.1 s for a megabyte


def choose_encoding(path: Path, label: str | None) -> webencodings.Encoding:
    """The encoding of this label, or else the detector's. A byte-order mark outranks both."""
    with path.open("rb") as file:
        start = file.read(_PIECE)
        if not label:
            # In a long table of numbers, the accents may come late and far apart.
            pieces = chain([start], iter(lambda: file.read(_PIECE), b""))
            telling = next((piece + file.read(_SAMPLE) for piece in pieces if not piece.isascii()), b"")
            lines = [line for line in telling.splitlines(keepends=True) if not line.isascii()]
            detector = EncodingDetector()
            detector.feed((b"".join(lines) or start)[:_SAMPLE], last=False)  # it may end within a letter
            # Thai is the one encoding that it names in Python's way rather than the web's.
            label = detector.guess(tld=None, allow_utf8=True).replace("cp874", "windows-874")
    return webencodings.decode(start[:3], lookup_encoding(label))[1]


def lookup_encoding(label: str) -> webencodings.Encoding:
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        raise Unreadable(f"The encoding {quoted(label)} is unknown. Choose one such as utf-8 or euc-kr.")
    return encoding
