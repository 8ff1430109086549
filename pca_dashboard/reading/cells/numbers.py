"""Text cells to numbers, as people and spreadsheets write them."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_dashboard.reading.arrays import Floats, Mask, Strings, matches
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.formats.input_file import Decimal

Kinds = NDArray[np.uint16]

# The kind of a cell is 0 if it is empty, or else one of these three bits...
NUMBER, WORD, MISSING = 1, 2, 4
# ...and a number may carry these, which say how it was written. With a decimal point:
GROUPED = 8  # 1,234.5 or 1,234,567 or 1 234
AMBIGUOUS = 16  # 1,234
OTHER_MARK = 32  # 1,5
UNIT = 64  # 12% or $12 or 12 kg
ACCOUNTING = 128  # (12) or ▲12 or 12-
FLAG = 256  # 31.5 b or 30.0* or 39.8 (r)
SIZE = 512  # 820K, which passes for a flag until its whole column is known
TIME = 1024  # 1:05:30, in seconds
LIMIT = 2048  # <0.05 or <LOD, which are missing until their whole column is known
CODE = 4096  # written like a number, in a column that is none: seat 12B, or the ticked boxes 1,3
PERCENT = 8192  # 12%, which has a unit too

_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
# How to recognise a form once the decimal mark is a point, what to replace in it, and its kind.
_FORMS: tuple[tuple[str, dict[str, str], int], ...] = (
    (_PLAIN, {}, 0),
    (r"[+-]?[1-9]\d{0,2},\d{3}", {",": ""}, AMBIGUOUS),
    (r"[+-]?[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d\d)+,\d{3})(?:\.\d*)?", {",": ""}, GROUPED),
    (r"[+-]?\d*,\d+(?:[eE][+-]?\d+)?", {",": "."}, OTHER_MARK),
    (r"[+-]?[1-9]\d{0,2}(?:[ ']\d{3})+(?:\.\d*)?", {" ": "", "'": ""}, GROUPED),
    (
        r"[+-]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}|(?: \d{3})+,\d+)",
        {".": "", " ": "", ",": "."},
        OTHER_MARK,
    ),
)
_DIGITS = r"[\d.,][\d.,' ]*"
# What may surround a number: a pattern, what is left of it, and the kind. Each applies in turn.
_WRAPPINGS = (
    (r"""^(?:'|=")([^"]*)"?$""", r"\1", 0),
    (r"^([+-]?\d*[.,]\d+)d([+-]\d+)$", r"\1e\2", 0),
    (rf"^(.*\d%?){vocabulary.FLAG}$|^(?:[*~≈] ?|[per]\)? )(.*\d)$", r"\1\2", FLAG),
    (rf"^(.*[\d)]) ?{vocabulary.UNIT}(\)?)$", r"\1\2", UNIT),
    (rf"^(?:(.*\d) |(.*[.,]\d+)){vocabulary.SHORT_UNIT}$", r"\1\2", UNIT),
    (rf"^(?:(.*\d) |(.*[.,]\d+)){vocabulary.LETTER_FLAG}$|^(\d+)[a-f]{{1,3}}$", r"\1\2\3", FLAG),
    (rf"^(.*\d) ?(?:{'|'.join(vocabulary.SIZES)})\.? ?(?:{vocabulary.CURRENCY}|[원円元])?$", r"\1", FLAG),
    (rf"^([(+-]?) ?{vocabulary.CURRENCY} ?([(+-]?{_DIGITS}\)?)$", r"\1\2", UNIT),
    (rf"^(?:\(({_DIGITS})\)|[▲△] ?({_DIGITS})|({_DIGITS})-)$", r"-\1\2\3", ACCOUNTING),
    (r"^([+-]) ", r"\1", 0),
)
_MAY_BE_NUMBER = rf"^(?:(?:[per]\)? )?[^a-z]{{0,4}}[\d０-９]|[(+-]?{vocabulary.CURRENCY})"
_TIME = r"^-?(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?)$"
_NO_VALUE = r"[+-]?(?:inf|infinity|∞)|: ?[a-z]{1,3}"  # Eurostat flags its missing values too
_MARKS = (*vocabulary.MACHINE_MARKS, *vocabulary.TYPED_MARKS)


def parse(
    cells: Strings, decimal: Decimal, missing_codes: Sequence[str] = (), odd: Mask | None = None
) -> tuple[Floats, Kinds]:
    """The value (NaN if none) and the kind of each cell.

    `odd` marks cells that are probably not plain numbers. It only saves time: one cast does all the others.
    """
    pointed = _pointed(cells, decimal)
    filled = pc.binary_length(cells).to_numpy() > 0
    try:
        values = _cast(pointed, filled if odd is None else filled & ~odd)
    except pa.ArrowInvalid:
        values = _cast(pointed, matches(pointed, _PLAIN))
    plain = np.isfinite(values)
    kinds = plain.astype(np.uint16)
    rest = np.flatnonzero(filled & ~plain)
    if len(rest):
        distinct = pc.dictionary_encode(cells.take(rest))  # answers and rounded values repeat
        values[rest], kinds[rest] = (
            part[distinct.indices.to_numpy()] for part in _parse_distinct(distinct.dictionary, decimal)
        )
    if missing_codes:
        codes = pa.array([code.strip() for code in missing_codes], cells.type)
        coded = np.asarray(pc.is_in(cells, codes)) | np.isin(values, parse(codes, decimal)[0])
        values[coded], kinds[coded & filled] = np.nan, MISSING
    return values, kinds


def _pointed(cells: Strings, decimal: Decimal) -> Strings:
    """The cells with points and commas exchanged, if the decimal mark is a comma."""
    _, offsets, text = cells.buffers()
    if decimal == "." or text is None:
        return cells
    swapped = pa.py_buffer(text.to_pybytes().translate(_SWAP_MARKS))
    return pa.Array.from_buffers(cells.type, len(cells), [None, offsets, swapped], offset=cells.offset)


def _cast(cells: Strings, chosen: Mask) -> Floats:
    """The chosen cells as numbers. The others are masked as nulls, which copies no text."""
    valid = np.packbits(np.concatenate([np.zeros(cells.offset, bool), chosen]), bitorder="little")
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    masked = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
    return np.asarray(masked.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True))


def _parse_distinct(cells: Strings, decimal: Decimal) -> tuple[Floats, Kinds]:
    """Parse plain percentages by one cast: a workbook's have all their digits, so they seldom repeat."""
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), NUMBER | UNIT | PERCENT, np.uint16)
    pointed = _pointed(cells, decimal)
    if (signed := matches(pointed, f"{_PLAIN}%")).any():
        values = _cast(pc.utf8_rtrim(pointed, "%"), signed)
    if len(rest := np.flatnonzero(~np.isfinite(values))):
        values[rest], kinds[rest] = _parse_unusual(cells.take(rest), decimal)
    return values, kinds


def _parse_unusual(cells: Strings, decimal: Decimal) -> tuple[Floats, Kinds]:
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), WORD, np.uint16)
    lower = pc.utf8_lower(cells)
    kinds[np.asarray(pc.is_in(lower, pa.array(_MARKS, cells.type))) | matches(lower, _NO_VALUE)] = MISSING
    kinds[matches(lower, f"{vocabulary.BELOW_LIMIT}|{vocabulary.ABOVE_LIMIT}")] = MISSING | LIMIT
    at = np.flatnonzero(np.asarray(pc.match_substring_regex(lower, _MAY_BE_NUMBER)) & (kinds == WORD))
    if len(at):
        values[at], forms = _parse_forms(_pointed(lower.take(at), decimal))
        kinds[at], at = forms, at[forms == WORD]
    if (timed := matches(lower.take(at), _TIME)).any():
        values[at[timed]], kinds[at[timed]] = _seconds(lower.take(at[timed])), NUMBER | TIME
        at = at[~timed]
    if len(at):
        bare, wrappings = _unwrap(lower.take(at))
        values[at], forms = _parse_forms(_pointed(bare, decimal))
        kinds[at] = np.where(forms == WORD, WORD, forms | wrappings)
    overflow = np.isinf(values)
    values[overflow], kinds[overflow] = np.nan, WORD
    return values, kinds


def _seconds(times: Strings) -> Floats:
    parts = pc.extract_regex(pc.replace_substring(times, ",", "."), _TIME).flatten()
    hours, minutes, seconds = (pc.utf8_lpad(part, 1, "0").cast(pa.float64()).to_numpy() for part in parts)
    return np.where(pc.starts_with(times, "-"), -1, 1) * (3600 * hours + 60 * minutes + seconds)


def _parse_forms(cells: Strings) -> tuple[Floats, Kinds]:
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), WORD, np.uint16)
    at = np.arange(len(cells))
    for pattern, replacements, kind in _FORMS:
        fits = matches(cells, pattern)
        if fits.any():
            found = cells.filter(fits)
            for old, new in replacements.items():
                found = pc.replace_substring(found, old, new)
            values[at[fits]], kinds[at[fits]] = found.cast(pa.float64()).to_numpy(), NUMBER | kind
            cells, at = cells.filter(~fits), at[~fits]
    return values, kinds


def _unwrap(cells: Strings) -> tuple[Strings, Kinds]:
    """The cells without units and with an ordinary minus sign, and which of these each one had."""
    if not np.asarray(pc.string_is_ascii(cells)).all():
        # NFKC turns full-width digits into plain ones, but also 10² into 102.
        cells = pc.utf8_normalize(pc.replace_substring_regex(cells, "[²³¹⁰-₉¼-¾]", "^"), "NFKC")
        cells = pc.replace_substring_regex(pc.utf8_lower(cells), "[−–—‐‒]", "-")
        cells = pc.replace_substring(cells, "’", "'")
    kinds = np.zeros(len(cells), np.uint16)
    has_percent_sign = np.asarray(pc.match_substring(cells, "%"))
    for pattern, rest, kind in _WRAPPINGS:
        fits = np.asarray(pc.match_substring_regex(cells, pattern))
        if fits.any():
            bare = pc.replace_substring_regex(cells.filter(fits), pattern, rest)
            cells = pc.replace_with_mask(cells, fits, bare)
            kinds[fits] |= kind
    kinds[has_percent_sign & (kinds & UNIT > 0)] |= PERCENT
    return cells, kinds


def evident_decimal(rows: Sequence[Sequence[str]]) -> Decimal | None:
    """The decimal mark that more of the numbers in these rows can only be read with, if any number tells."""
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    for_comma, for_point = (
        np.count_nonzero(parse(cells, mark)[1] & OTHER_MARK) for mark in get_args(Decimal)
    )
    return "," if for_comma > for_point else "." if for_point else None


def choose_decimal(rows: Sequence[Sequence[str]], separator: str | None) -> Decimal:
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    if separator == "," and not np.asarray(pc.match_substring(cells, ",")).any():
        return "."
    if (evident := evident_decimal(rows)) or separator == ",":
        return evident or "."
    # Only the likes of 1,234 are left. In a column that also has 987, the comma groups thousands.
    columns = np.array([column for row in rows for column in range(len(row))], np.intp)
    hundreds = columns[matches(cells, r"-?[1-9]\d\d")]
    commas = columns[parse(cells, ".")[1] & AMBIGUOUS > 0]
    # So does the point in 1.230, whose last 0 a spreadsheet would not write beside a bare 987.
    padded = np.isin(columns[matches(cells, r"-?[1-9]\d{0,2}\.\d\d0")], hundreds).any()
    decimal_commas = len(commas) and not np.isin(commas, hundreds).any()
    return "," if separator == ";" and (decimal_commas or padded) else "."


def unit_of(cells: Strings) -> Strings:
    """What is left of each cell without its number."""
    if pc.all(pc.ends_with(cells, "%")).as_py():  # a workbook's percentages are many, and all differ
        return pc.utf8_slice_codeunits(cells, -1)
    cells = pc.replace_substring_regex(pc.utf8_lower(cells), rf"{vocabulary.FLAG}$", "")
    return pc.replace_substring_regex(cells, r"[\d０-９ \x{a0}\x{202f}.,'’()+\-−–▲△]", "")
