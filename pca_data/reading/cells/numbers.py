"""Text cells to numbers, as people and spreadsheets write them."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_data.reading.arrays import Floats, Mask, Strings, matches
from pca_data.reading.cells import vocabulary
from pca_data.reading.formats.source import Decimal

Kinds = NDArray[np.uint8]

# The kind of a cell is 0 if it is empty, or else one of these three bits...
NUMBER, WORD, MISSING = 1, 2, 4
# ...and a number may carry these, which say how it was written. With a decimal point:
GROUPED = 8  # 1,234.5 or 1,234,567 or 1 234
AMBIGUOUS = 16  # 1,234
OTHER_MARK = 32  # 1,5
UNIT = 64  # 12% or $12 or 12 kg
ACCOUNTING = 128  # (12) or ▲12 or 12-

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
    (rf"^([(+-]?) ?{vocabulary.CURRENCY} ?([(+-]?{_DIGITS}\)?)$", r"\1\2", UNIT),
    (rf"^(.*[\d)]) ?{vocabulary.UNIT}(\)?)$", r"\1\2", UNIT),
    (rf"^(?:(.*\d) |(.*[.,]\d+)){vocabulary.SHORT_UNIT}$", r"\1\2", UNIT),
    (rf"^(?:\(({_DIGITS})\)|[▲△] ?({_DIGITS})|({_DIGITS})-)$", r"-\1\2\3", ACCOUNTING),
    (r"^([+-]) ", r"\1", 0),
)
_MAY_BE_NUMBER = rf"^(?:[^a-z]{{0,4}}[\d０-９]|[(+-]?{vocabulary.CURRENCY})"
# A laboratory may write these in most cells of a column, which is a measurement all the same.
OUT_OF_RANGE = r"[<>≤≥＜＞]=? ?(?:[\d.,e-]+|l?lo[dq]|m?dl|bg|ng)|bdl|bql|blq|[+-]?(?:inf|infinity|∞)"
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
    kinds = plain.astype(np.uint8)
    rest = np.flatnonzero(filled & ~plain)
    if len(rest):
        values[rest], kinds[rest] = _parse_unusual(cells.take(rest), decimal)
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


def _parse_unusual(cells: Strings, decimal: Decimal) -> tuple[Floats, Kinds]:
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), WORD, np.uint8)
    lower = pc.utf8_lower(cells)
    kinds[np.asarray(pc.is_in(lower, pa.array(_MARKS, cells.type))) | matches(lower, OUT_OF_RANGE)] = MISSING
    at = np.flatnonzero(np.asarray(pc.match_substring_regex(lower, _MAY_BE_NUMBER)) & (kinds == WORD))
    if len(at):
        values[at], forms = _parse_forms(_pointed(lower.take(at), decimal))
        kinds[at], at = forms, at[forms == WORD]
    if len(at):
        bare, wrappings = _unwrap(lower.take(at))
        values[at], forms = _parse_forms(_pointed(bare, decimal))
        kinds[at] = np.where(forms == WORD, WORD, forms | wrappings)
    overflow = np.isinf(values)
    values[overflow], kinds[overflow] = np.nan, WORD
    return values, kinds


def _parse_forms(cells: Strings) -> tuple[Floats, Kinds]:
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), WORD, np.uint8)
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
    kinds = np.zeros(len(cells), np.uint8)
    for pattern, rest, kind in _WRAPPINGS:
        fits = np.asarray(pc.match_substring_regex(cells, pattern))
        if fits.any():
            bare = pc.replace_substring_regex(cells.filter(fits), pattern, rest)
            cells = pc.replace_with_mask(cells, fits, bare)
            kinds[fits] |= kind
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
    # Only the likes of 1,234 or 1.234 are left. In a column that also has 987, the mark groups thousands.
    columns = np.array([column for row in rows for column in range(len(row))], np.intp)
    hundreds = columns[matches(cells, r"-?[1-9]\d\d")]
    commas, points = (columns[parse(cells, mark)[1] & AMBIGUOUS > 0] for mark in get_args(Decimal))
    if len(commas):
        return "," if separator == ";" and not np.isin(commas, hundreds).any() else "."
    return "," if np.isin(points, hundreds).any() else "."


def unit_of(cells: Strings) -> Strings:
    """What is left of each cell without its number."""
    return pc.replace_substring_regex(pc.utf8_lower(cells), r"[\d０-９ \x{a0}\x{202f}.,'’()+\-−–▲△]", "")
