"""How a column of whole numbers compares with the table's other numbers: one of many, or the odd one out."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from pca_dashboard.reading.roles.codes.whole_column import WholeColumn

_FEWEST_ALIKE = 3  # with this many others like it, a column is one of a set of ratings, counts or items
_ALIKE_RATIO = 1.7  # alike columns differ by less than this factor in their highest value and in their span

_MOST_OUTSIDE = 10  # the columns at either end of the table that may stand outside its block
_FEWEST_IN_BLOCK = 6  # columns
_FEWEST_DECIMAL = 3  # columns with decimals, for a lone column of classes to stand out from them
_FEWEST_ROWS = 10  # in fewer, any column has few levels
_FEWEST_PER_CLASS = 3  # rows; the largest of small counts are rarer
_MOST_LONE_CLASSES = 3  # a lone column with more levels may well be a rating or a count
_BLOCK_SHARE = 0.8  # this share of a block's columns have one kind of heading
_SMALL = 12  # genotypes, ratings and ticks go no higher


def one_of_many(columns: list[WholeColumn], counting: set[int]) -> set[int]:
    """Return the positions of the columns whose numbers have the range of several others.

    A column that is `counting` the rows is compared only with others that do, as in a table of rankings.
    """
    highs = np.log([max(one.high, 1) for one in columns])
    spans = np.log([max(one.span - 1, 1) for one in columns])
    counts = np.array([one.at in counting for one in columns])
    close = np.log(_ALIKE_RATIO)
    alike = (np.abs(highs - highs[:, None]) < close) & (np.abs(spans - spans[:, None]) < close)
    others = (alike & (counts == counts[:, None])).sum(axis=1) - 1
    return {one.at for one, count in zip(columns, others, strict=True) if count >= _FEWEST_ALIKE}


def outside_the_block(places: list[int], headings: list[str], whole: dict[int, WholeColumn]) -> set[int]:
    """Return the positions of the whole numbers that stand before or behind a block, and are unlike it.

    The block is of columns with one kind of heading, such as rs9000, rs9001…, or else with decimals. `places`
    and `headings` are those of all the columns of numbers.
    """
    forms = [_form(heading) for heading in headings]
    usual = Counter(forms).most_common(1)[0][0]
    members = [index for index, form in enumerate(forms) if form == usual]
    inside = places[members[0] : members[-1] + 1]
    if usual != "words" and len(members) >= max(_FEWEST_IN_BLOCK, _BLOCK_SHARE * len(inside)):
        ends = [places[: members[0]], places[members[-1] + 1 :]]
        outside = [at for end in ends if len(end) <= _MOST_OUTSIDE for at in end if at in whole]
        if outside and len(outside) < len(members):
            block = [whole[at] for at in inside if at in whole]
            return {at for at in outside if _is_unlike(whole[at], block, len(inside))}
    return set(_lone_classes(places, whole))


def _form(heading: str) -> str:
    """Return the kind of a heading: "numbered" if it has a digit, as "Q12" does, and otherwise "words"."""
    return "numbered" if re.search(r"\d", heading) else "words"


def _is_unlike(column: WholeColumn, block: list[WholeColumn], width: int) -> bool:
    """Return True if a column has codes that a block's do not. `block` has its columns of whole numbers."""
    if column.is_constant:
        return True
    if 2 * len(block) < width or np.median([one.high for one in block]) > _SMALL:
        return column.has_few_levels and column.is_numbered
    is_beyond = column.low < min(one.low for one in block) or column.high > max(one.high for one in block)
    is_binary = len(column.levels) == 2 < np.median([len(one.levels) for one in block])
    return column.has_few_levels and bool(is_beyond or is_binary)


def _lone_classes(places: list[int], whole: dict[int, WholeColumn]) -> Iterator[int]:
    """Yield the first or last column if it numbers a few classes, and no other column has few levels."""
    few = [one for one in whole.values() if one.has_few_levels and one.is_numbered]
    if len(few) != 1 or len(places) - len(whole) < _FEWEST_DECIMAL:
        return
    column = few[0]
    is_filled = len(column.given) >= _FEWEST_ROWS and column.sizes.min() >= _FEWEST_PER_CLASS
    if column.at in (places[0], places[-1]) and is_filled and len(column.levels) <= _MOST_LONE_CLASSES:
        yield column.at
