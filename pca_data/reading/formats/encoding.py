"""Bytes to text."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

import webencodings
from chardetng_py import EncodingDetector  # type: ignore[import-untyped]

from pca_data.errors import Unreadable
from pca_data.reading.notes import quoted
from pca_data.table import Reading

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
CHUNK = 1 << 20

# The detector takes its hint as a country's top-level domain. English hints nothing: it is used everywhere.
_DOMAINS = {
    **{"ko": "kr", "ja": "jp", "zh": "cn", "zh-tw": "tw", "zh-hk": "hk", "cs": "cz", "sl": "si", "uk": "ua"},
    **{"el": "gr", "he": "il", "ar": "sa", "vi": "vn", "et": "ee", "sv": "se", "da": "dk", "nb": "no"},
    **{code: code for code in ("de", "fr", "es", "it", "pt", "nl", "fi", "no", "pl", "sk")},
    **{code: code for code in ("hu", "hr", "ro", "ru", "bg", "tr", "lt", "lv", "th")},
}


def chunks(path: Path) -> Iterator[bytes]:
    # Readers stop half-way, and Windows cannot move or remove a file that one of them still has open.
    for start in range(0, path.stat().st_size, CHUNK):
        with path.open("rb") as file:
            file.seek(start)
            chunk = file.read(CHUNK)
        yield chunk


def choose_encoding(path: Path, reading: Reading) -> str:
    """The WHATWG name of the file's encoding. A byte-order mark outranks any choice."""
    label = reading.encoding or _detect(path, (reading.language or "").lower())
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        raise Unreadable(f"The encoding {quoted(label)} is unknown. Choose one such as utf-8 or euc-kr.")
    return str(webencodings.decode(next(chunks(path), b"")[:3], encoding)[1].name)


def _detect(path: Path, language: str) -> str:
    # Plain ASCII tells nothing, and in a long table of numbers the first accent may come late.
    telling = next((chunk for chunk in chunks(path) if not chunk.isascii()), b"")
    lines = [line for line in telling.splitlines(keepends=True) if not line.isascii()]
    detector = EncodingDetector()
    detector.feed(b"".join(lines)[:200_000], last=False)
    domain = _DOMAINS.get(language) or _DOMAINS.get(language.partition("-")[0])
    guess: str = detector.guess(tld=domain.encode() if domain else None, allow_utf8=True)
    return guess.replace("cp874", "windows-874")  # the one name that it gives in Python's spelling


def decode(path: Path, encoding: str) -> Iterator[str]:
    """The text in pieces, with accents composed so that equal names compare equal."""
    pieces, _ = webencodings.iter_decode(chunks(path), encoding)
    return (unicodedata.normalize("NFC", piece) for piece in pieces)
