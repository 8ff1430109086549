"""Reading the numbers in text cells, as people and spreadsheets write them."""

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

# The kind of a cell is 0 if the cell is empty. Otherwise it has exactly one of these three bits.
NUMBER, WORD, MISSING = 1, 2, 4
# Further bits say how a number was written. The examples are for a file whose decimal mark is a point.
GROUPED = 8  # 1,234.5 or 1,234,567 or 1 234
AMBIGUOUS = 16  # 1,234
OTHER_MARK = 32  # 1,5
UNIT = 64  # 12% or $12 or 12 kg: with a unit of measurement
ACCOUNTING = 128  # (12) or ▲12 or 12-
FLAG = 256  # 31.5 b or 30.0* or 39.8 (r)
SIZE = 512  # 820K, which counts as a flag until its whole column is known
TIME = 1024  # 1:05:30, in seconds
LIMIT = 2048  # <0.05 or <LOD, which are missing until their whole column is known
CODE = 4096  # written like a number but not one, such as seat 12B or the ticked boxes 1,3
PERCENT = 8192  # 12%, which has the bit UNIT too

_SWAP_MARKS = bytes.maketrans(b".,", b",.")
# A number as programs write it, such as 12, -1.5, .5 or 1E-3.
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
# The forms of a number once its decimal mark is a point. Each entry has a pattern, the replacements that
# make the number plain, and its kind. The first form that fits is taken.
_FORMS: tuple[tuple[str, dict[str, str], int], ...] = (
    (_PLAIN, {}, 0),
    # 1,234
    (r"[+-]?[1-9]\d{0,2},\d{3}", {",": ""}, AMBIGUOUS),
    # 1,234.5 or 1,234,567, or the Indian 12,34,567
    (r"[+-]?[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d\d)+,\d{3})(?:\.\d*)?", {",": ""}, GROUPED),
    # 1,5 or 1,5E3
    (r"[+-]?\d*,\d+(?:[eE][+-]?\d+)?", {",": "."}, OTHER_MARK),
    # 1 234.5 or 1'234.5
    (r"[+-]?[1-9]\d{0,2}(?:[ ']\d{3})+(?:\.\d*)?", {" ": "", "'": ""}, GROUPED),
    # 1.234,5 or 1.234.567 or 1 234,5
    (
        r"[+-]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}|(?: \d{3})+,\d+)",
        {".": "", " ": "", ",": "."},
        OTHER_MARK,
    ),
)
_DIGITS = r"[\d.,][\d.,' ]*"
_SIZE = "(?:" + "|".join(vocabulary.SIZES) + ")"

# What may surround a number. Each entry has a pattern for lower-case text, the replacement that leaves the
# rest, and the kind that the cell gains. All are applied in turn, so one cell may lose several wrappings.
_WRAPPINGS = (
    # '12 or ="12", which keep a number as text in a spreadsheet
    (r"""^(?:'|=")([^"]*)"?$""", r"\1", 0),
    # 1.5d+02, with Fortran's exponent
    (r"^([+-]?\d*[.,]\d+)d([+-]\d+)$", r"\1e\2", 0),
    # 30.0* or 39.8 (r) or 8.0 ± 0.3, or with the flag in front: ~12 or r 15.8
    (rf"^(.*\d%?){vocabulary.FLAG}$|^(?:[*~≈] ?|[per]\)? )(.*\d)$", r"\1\2", FLAG),
    # 12 kg or 12% or (3,5 €)
    (rf"^(.*[\d)]) ?{vocabulary.UNIT}(\)?)$", r"\1\2", UNIT),
    # 12 g or 1.2m
    (rf"^(?:(.*\d) |(.*[.,]\d+)){vocabulary.SHORT_UNIT}$", r"\1\2", UNIT),
    # 31.5 b or 9.5ab or 31c
    (rf"^(?:(.*\d) |(.*[.,]\d+)){vocabulary.LETTER_FLAG}$|^(\d+)[a-f]{{1,3}}$", r"\1\2\3", FLAG),
    # 820k or 1.5 mio. or 3억원
    (rf"^(.*\d) ?{_SIZE}\.? ?(?:{vocabulary.CURRENCY}|{vocabulary.CURRENCY_WORD})?$", r"\1", FLAG),
    # $12 or -$1,200 or ($5.50)
    (rf"^([(+-]?) ?{vocabulary.CURRENCY} ?([(+-]?{_DIGITS}\)?)$", r"\1\2", UNIT),
    # (2.5) or ▲30 or 2.5-, which are all negative
    (rf"^(?:\(({_DIGITS})\)|[▲△] ?({_DIGITS})|({_DIGITS})-)$", r"-\1\2\3", ACCOUNTING),
    # - 4, with a blank after its sign
    (r"^([+-]) ", r"\1", 0),
)
# A quick test that spares most words the patterns above. A number has a digit near its start, with no letter
# before it other than a flag ("r 15.8"), or else it starts with a currency ("eur 12").
_MAY_BE_NUMBER = rf"^(?:(?:[per]\)? )?[^a-z]{{0,4}}[\d０-９]|[(+-]?{vocabulary.CURRENCY})"
# A duration or a time of day, such as 1:05:30, 59:30 or 4:31.25. Two parts are minutes and seconds.
_TIME = r"^-?(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?)$"
# An infinity, or the colon by which Eurostat marks a missing value when it has a flag, as in ": c".
_NO_VALUE = r"[+-]?(?:inf|infinity|∞)|: ?[a-z]{1,3}"
_MARKS = (*vocabulary.MACHINE_MARKS, *vocabulary.TYPED_MARKS)


def parse(
    cells: Strings, decimal: Decimal, missing_codes: Sequence[str] = (), odd: Mask | None = None
) -> tuple[Floats, Kinds]:
    """Return the value of each cell, which is NaN if it holds no number, and the kind of each cell.

    A cell that equals one of `missing_codes`, in its text or in its value, is missing. `odd` marks the cells
    that are probably not plain numbers. It only saves time, since one cast can then read all the others.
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
        distinct = pc.dictionary_encode(cells.take(rest))  # answers and rounded values repeat a lot
        distinct_values, distinct_kinds = _parse_distinct(distinct.dictionary, decimal)
        indices = distinct.indices.to_numpy()
        values[rest] = distinct_values[indices]
        kinds[rest] = distinct_kinds[indices]
    if missing_codes:
        codes = pa.array([code.strip() for code in missing_codes], cells.type)
        coded = np.asarray(pc.is_in(cells, codes)) | np.isin(values, parse(codes, decimal)[0])
        values[coded] = np.nan
        kinds[coded & filled] = MISSING
    return values, kinds


def _pointed(cells: Strings, decimal: Decimal) -> Strings:
    """Return the cells with points and commas exchanged, if the decimal mark is a comma."""
    _, offsets, text = cells.buffers()
    if decimal == "." or text is None:
        return cells
    swapped = pa.py_buffer(text.to_pybytes().translate(_SWAP_MARKS))
    return pa.Array.from_buffers(cells.type, len(cells), [None, offsets, swapped], offset=cells.offset)


def _cast(cells: Strings, chosen: Mask) -> Floats:
    """Return the chosen cells as numbers, and NaN for the others.

    The others are masked as nulls, which copies no text. `ArrowInvalid` is raised if a chosen cell is not a
    plain number.
    """
    valid = np.packbits(np.concatenate([np.zeros(cells.offset, bool), chosen]), bitorder="little")
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    masked = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
    return np.asarray(masked.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True))


def _without_values(count: int, kind: int) -> tuple[Floats, Kinds]:
    """Return the values and the kinds of so many cells, all NaN and of one kind, for a parser to fill in."""
    return np.full(count, np.nan), np.full(count, kind, np.uint16)


def _parse_distinct(cells: Strings, decimal: Decimal) -> tuple[Floats, Kinds]:
    """Return the values and the kinds of distinct cells that are not plain numbers.

    Plain percentages are read by one cast. Those of a workbook have all their digits, so they seldom repeat
    and there may be very many.
    """
    values, kinds = _without_values(len(cells), NUMBER | UNIT | PERCENT)
    pointed = _pointed(cells, decimal)
    percentages = matches(pointed, f"{_PLAIN}%")
    if percentages.any():
        values = _cast(pc.utf8_rtrim(pointed, "%"), percentages)
    rest = np.flatnonzero(~np.isfinite(values))
    if len(rest):
        values[rest], kinds[rest] = _parse_unusual(cells.take(rest), decimal)
    return values, kinds


def _parse_unusual(cells: Strings, decimal: Decimal) -> tuple[Floats, Kinds]:
    """Return the values and the kinds of cells that need patterns: marks, limits, times and the rest."""
    values, kinds = _without_values(len(cells), WORD)
    lower = pc.utf8_lower(cells)
    kinds[np.asarray(pc.is_in(lower, pa.array(_MARKS, cells.type))) | matches(lower, _NO_VALUE)] = MISSING
    kinds[matches(lower, f"{vocabulary.BELOW_LIMIT}|{vocabulary.ABOVE_LIMIT}")] = MISSING | LIMIT
    # `at` holds the cells that may be numbers and have not been read yet.
    at = np.flatnonzero(np.asarray(pc.match_substring_regex(lower, _MAY_BE_NUMBER)) & (kinds == WORD))
    if len(at):
        values[at], forms = _parse_forms(_pointed(lower.take(at), decimal))
        kinds[at] = forms
        at = at[forms == WORD]
    timed = matches(lower.take(at), _TIME)
    if timed.any():
        values[at[timed]] = _seconds(lower.take(at[timed]))
        kinds[at[timed]] = NUMBER | TIME
        at = at[~timed]
    if len(at):
        bare, wrappings = _unwrap(lower.take(at))
        values[at], forms = _parse_forms(_pointed(bare, decimal))
        kinds[at] = np.where(forms == WORD, WORD, forms | wrappings)
    overflow = np.isinf(values)
    values[overflow], kinds[overflow] = np.nan, WORD
    return values, kinds


def _seconds(times: Strings) -> Floats:
    """Return the seconds in each time, such as 3930 for 1:05:30."""
    parts = pc.extract_regex(pc.replace_substring(times, ",", "."), _TIME).flatten()
    hours, minutes, seconds = (pc.utf8_lpad(part, 1, "0").cast(pa.float64()).to_numpy() for part in parts)
    return np.where(pc.starts_with(times, "-"), -1, 1) * (3600 * hours + 60 * minutes + seconds)


def _parse_forms(cells: Strings) -> tuple[Floats, Kinds]:
    """Return the values and the kinds of the cells that fit one of `_FORMS`. The others are words."""
    values, kinds = _without_values(len(cells), WORD)
    at = np.arange(len(cells))
    for pattern, replacements, kind in _FORMS:
        fits = matches(cells, pattern)
        if fits.any():
            found = cells.filter(fits)
            for old, new in replacements.items():
                found = pc.replace_substring(found, old, new)
            values[at[fits]] = found.cast(pa.float64()).to_numpy()
            kinds[at[fits]] = NUMBER | kind
            cells, at = cells.filter(~fits), at[~fits]
    return values, kinds


def _unwrap(cells: Strings) -> tuple[Strings, Kinds]:
    """Return the cells without their `_WRAPPINGS`, and the bits for the wrappings that each cell had.

    Full-width digits and the various dashes also become plain digits and minus signs.
    """
    if not np.asarray(pc.string_is_ascii(cells)).all():
        # NFKC turns full-width digits into plain ones. It would also turn 10² into 102, so superscripts,
        # subscripts and fractions are first replaced by a character that no number holds.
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
    """Return the decimal mark that the numbers in these rows show, or None if none of them does.

    Only numbers that can be read with just one of the marks count, such as 1,5. The point wins a tie.
    """
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    for_comma, for_point = (
        np.count_nonzero(parse(cells, mark)[1] & OTHER_MARK) for mark in get_args(Decimal)
    )
    if for_comma > for_point:
        return ","
    return "." if for_point else None


def choose_decimal(rows: Sequence[Sequence[str]], separator: str | None) -> Decimal:
    """Return the decimal mark of a file, given some of its rows and its separator.

    Without an evident mark, the comma is chosen only in a file that is separated by semicolons.
    """
    cells = pa.array([cell for row in rows for cell in row], pa.string())
    if separator == "," and not np.asarray(pc.match_substring(cells, ",")).any():
        return "."
    if evident := evident_decimal(rows):
        return evident
    if separator == ",":
        return "."
    # Only ambiguous numbers such as 1,234 are left. In a column that also has 987, the comma groups
    # thousands.
    columns = np.array([column for row in rows for column in range(len(row))], np.intp)
    hundreds = columns[matches(cells, r"-?[1-9]\d\d")]
    commas = columns[parse(cells, ".")[1] & AMBIGUOUS > 0]
    # The point in 1.230 groups thousands too if the column has a bare 987, since a spreadsheet would not pad
    # one number with a zero and not the other.
    padded = np.isin(columns[matches(cells, r"-?[1-9]\d{0,2}\.\d\d0")], hundreds).any()
    decimal_commas = len(commas) > 0 and not np.isin(commas, hundreds).any()
    return "," if separator == ";" and (decimal_commas or padded) else "."


def unit_of(cells: Strings) -> Strings:
    """Return the unit of measurement in each cell, which is what is left without the number and any flag."""
    if pc.all(pc.ends_with(cells, "%")).as_py():
        # This shortcut is for a workbook's percentages, which are many and all differ.
        return pc.utf8_slice_codeunits(cells, -1)
    cells = pc.replace_substring_regex(pc.utf8_lower(cells), rf"{vocabulary.FLAG}$", "")
    return pc.replace_substring_regex(cells, r"[\d０-９ \x{a0}\x{202f}.,'’()+\-−–▲△]", "")
