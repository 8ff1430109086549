"""What a column's heading says of its whole numbers: that they are ids or codes, or that they measure."""

from pca_dashboard.reading.cells import code_words, vocabulary
from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.roles.codes.design import stands_in_blocks
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn

_MOST_SEXES = 4  # the levels of a column of sex, with "other" and "not stated"
_MOST_UNNUMBERED = 4  # the levels of classes whose codes are not 1, 2, 3…, such as 2 and 4
# Counts that start above 1 and below `_LOWEST_ID` have a value for every `_CROWDED_SPAN` numbers of their
# range, and their commonest value is `_UNEVEN` times as common as their rarest.
_LOWEST_ID = 100
_CROWDED_SPAN = 2
_UNEVEN = 3
_FEWEST_RISING = 5  # from this many rows, rising numbers bear out a heading such as "No." or "Index"
_DAYS_IN_A_YEAR = 366  # up to this, a "flowering date" is a measured day of the year
_SHORT_YEARS = (40, 99)  # a year in two digits; smaller numbers are more likely a count of years


def heading_evidence(column: WholeColumn) -> list[Evidence]:
    """Return what the heading says for the column's being no measurement, if its values bear that out."""
    if column.low >= 0 and column.is_called(vocabulary.ID, code_words.ID):
        return [Evidence("named_as_id", Weight.PROOF)]
    if column.is_called(code_words.SEX) and len(column.levels) <= _MOST_SEXES:
        return [Evidence("named_as_sex", Weight.PROOF)]
    if column.is_called(code_words.CLASSES) and _may_be_classes(column):
        return [Evidence("named_as_class", Weight.SIGN), Evidence("repeats", Weight.HINT)]
    if column.low < 0:
        return []
    if column.is_called(vocabulary.YEAR):
        return [Evidence("named_as_year", Weight.PROOF if _are_short_years(column) else Weight.SIGN)]
    if column.is_called(f".*{vocabulary.YEAR}") and _are_short_years(column) and column.has_few_levels:
        return [Evidence("named_as_year", Weight.SIGN)]
    if column.is_called(vocabulary.DATE) and column.low > _DAYS_IN_A_YEAR:
        return [Evidence("named_as_date", Weight.SIGN)]
    if column.is_called(code_words.RANK) and column.low >= 1 and not column.is_constant:
        return [Evidence("named_as_rank", Weight.SIGN)]
    if _names_the_rows(column):
        return [Evidence("named_as_id", Weight.PROOF)]
    if _names_a_thing(column):
        return [Evidence("named_as_id", Weight.SIGN)]
    if column.is_called(code_words.CODE_OR_MEASUREMENT, vocabulary.CLASS) and _is_repeated_numbering(column):
        return [Evidence("may_be_named_as_class", Weight.SIGN)]
    return []


def is_named_as_measurement(column: WholeColumn) -> bool:
    """Return True if the heading names something that is measured, or has a unit of measurement."""
    return column.is_called(vocabulary.MEASURE, vocabulary.AXIS, code_words.MEASUREMENT)


def _names_the_rows(column: WholeColumn) -> bool:
    """Return True if the heading is a usual one for the samples' names, and the column is first or rises."""
    is_first = column.at == 0
    if column.is_called(vocabulary.ALSO_A_MEASURE):
        counts = column.low <= 1 and column.is_consecutive
        return (counts and is_first) or (_rises(column) and (counts or is_first))
    return column.is_called(vocabulary.MAYBE_ID, vocabulary.NAME) and (is_first or _rises(column))


def _names_a_thing(column: WholeColumn) -> bool:
    """Return True if the heading is that of something numbered, such as "Plot", and the values may be so."""
    if _may_be_a_count(column) or column.is_called(vocabulary.ALSO_A_MEASURE):
        return False
    if column.is_called(vocabulary.MAYBE_ID, vocabulary.NAME, code_words.NUMBERED_THING):
        return True
    return column.is_called(code_words.LIKE_ID) and not column.is_called(code_words.NO_ID)


def _may_be_a_count(column: WholeColumn) -> bool:
    """Return True if the numbers may count mice or aphids, rather than number them.

    Small counts have more zeros than a numbering would. Larger ones crowd around a middle value.
    """
    if column.low == 0:
        return bool(column.high == 1 or column.sizes[0] > column.sizes[-1])
    is_crowded = len(column.levels) > _MOST_UNNUMBERED and column.span <= _CROWDED_SPAN * len(column.levels)
    is_uneven = column.sizes.max() >= _UNEVEN * column.sizes.min()
    return 1 < column.low < _LOWEST_ID and is_crowded and is_uneven and not stands_in_blocks(column)


def _may_be_classes(column: WholeColumn) -> bool:
    """Return True if the levels repeat, and are numbered or very few. An arm of 28 to 35 cm is no class."""
    is_few = column.has_few_levels and (column.low <= 1 or len(column.levels) <= _MOST_UNNUMBERED)
    return is_few or _is_repeated_numbering(column) or stands_in_blocks(column)


def _rises(column: WholeColumn) -> bool:
    """Return True if each of enough numbers is larger than the one before."""
    return len(column.given) >= _FEWEST_RISING and bool((column.steps > 0).all())


def _is_repeated_numbering(column: WholeColumn) -> bool:
    """Return True if the levels are numbered and repeat."""
    return column.repeats and column.is_numbered


def _are_short_years(column: WholeColumn) -> bool:
    """Return True if the numbers may be years in two digits, such as 87 and 88."""
    return _SHORT_YEARS[0] <= column.low and column.high <= _SHORT_YEARS[1]
