"""What a column's own numbers say: that they count the rows, are serial numbers, or are dates in digits."""

import numpy as np

from pca_dashboard.reading.cells import code_words
from pca_dashboard.reading.cells.dates import digits_as_dates
from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn

# 1, 2, 3… over this many rows may count them, and over the second number surely does. In fewer rows, ratings
# run so by chance.
_FEWEST_COUNTED = 6
_SURELY_COUNTED = 8
_STEPS_OF_ONE = 0.6  # the share of a count's steps that are 1, where rows were deleted or ranks are tied
# A count may start anywhere from here. One from 58 may well be of inches, or of years of age.
_LOWEST_SERIAL = 100
# Measurements in a narrow range have ties. A column without any is a numbering if chance would have given it
# this many, which happens to one measurement in a thousand.
_EXPECTED_TIES = 7
_SURELY_SHUFFLED = 12  # the rows from which every number from 1 to n, once each, is no coincidence
_LOST_AT_THE_START = 0.2  # the share of a numbering that may be missing before its lowest number
_MOST_SKIPPED = 1.25  # a shuffled count of the rows reaches at most this multiple of their number

_FEWEST_DAYS = 3  # distinct dates such as 20240131, for them to be dates under any heading
_FEWEST_MONTHS = 4  # the same for 202401; one number in eight of that size looks like a month
_DAY_DIGITS = 10**7  # the numbers of days are larger than this
_YEARS = (1850, 2040)  # numbers that all lie between these are years, whatever their heading
_NAMED_YEARS = (1500, 2100)  # the same under a heading that speaks of years
_FEWEST_YEARS = 6  # rows, for years without such a heading

# Codes such as 701, 705 and 710 are large, close together and few, and skip most numbers between them.
_LOWEST_CODE = 100
_CODES_SPREAD = 0.1  # their range, as a share of the lowest
_ROWS_PER_CODE = 4
_SPAN_PER_CODE = 2
_ROUND_STEP = 5  # settings such as 200, 210 and 220 are multiples of this


def counting_evidence(column: WholeColumn) -> list[Evidence]:
    """Return the evidence that a column counts or ranks the rows, in their order or in another."""
    count = len(column.given)
    if count < _FEWEST_COUNTED or column.low < 0 or column.repeats or column.is_constant:
        return []
    if 2 * count < len(column.codes):  # a numbering has a number for most rows
        return []
    steps = column.steps if column.given[0] < column.given[-1] else -column.steps
    starts_like_a_count = column.low <= 1 or column.low >= _LOWEST_SERIAL
    if column.is_consecutive and starts_like_a_count and count >= _SURELY_COUNTED:
        return [Evidence("counts_the_rows", Weight.PROOF)]
    if count >= _SURELY_SHUFFLED and column.low <= 1 and column.is_distinct and column.span == count:
        return [Evidence("counts_the_rows", Weight.PROOF)]
    rises_by_one = (steps > 0).all() and np.mean(steps == 1) >= _STEPS_OF_ONE
    if rises_by_one or (count >= _SURELY_COUNTED and (_are_ranks(column) or _lacks_ties(column))):
        return [Evidence("counts_the_rows", Weight.SIGN)]
    return []


def _are_ranks(column: WholeColumn) -> bool:
    """Return True if each number is one more than the count of smaller ones, as in 1, 2, 2, 4."""
    return np.array_equal(column.levels, 1 + np.cumsum(column.sizes) - column.sizes)


def _lacks_ties(column: WholeColumn) -> bool:
    """Return True if the numbers all differ, although their range leaves little room for that."""
    count = len(column.given)
    expected_ties = count * (count - 1) / 2 / column.span
    is_dense = count >= _SURELY_SHUFFLED and column.span <= _MOST_SKIPPED * column.height
    starts_like_ids = column.low <= _LOST_AT_THE_START * column.span or column.low >= _LOWEST_SERIAL
    return column.is_distinct and starts_like_ids and (expected_ties >= _EXPECTED_TIES or is_dense)


def date_evidence(column: WholeColumn) -> list[Evidence]:
    """Return the evidence that a column holds dates in digits, or years."""
    fewest = _FEWEST_DAYS if column.low > _DAY_DIGITS else _FEWEST_MONTHS
    if len(column.levels) >= fewest and digits_as_dates(column.levels) is not None:
        return [Evidence("dates", Weight.PROOF)]
    if _NAMED_YEARS[0] <= column.low and column.high <= _NAMED_YEARS[1]:
        if column.is_called(code_words.OF_A_YEAR):
            return [Evidence("years", Weight.SIGN), Evidence("named_as_year", Weight.HINT)]
        is_recent = _YEARS[0] <= column.low and column.high <= _YEARS[1]
        if is_recent and len(column.given) >= _FEWEST_YEARS and not column.is_constant:
            return [Evidence("years", Weight.SIGN)]
    return []


def has_sparse_codes(column: WholeColumn) -> bool:
    """Return True if a few large numbers repeat, and lie close together but not side by side."""
    levels = len(column.levels)
    return (
        column.low >= _LOWEST_CODE
        and 2 <= levels <= len(column.given) / _ROWS_PER_CODE
        and _SPAN_PER_CODE * levels <= column.span <= _CODES_SPREAD * column.low
        and bool((column.levels % _ROUND_STEP).any())
    )
