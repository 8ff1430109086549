"""How a column of whole numbers compares with the table's other numbers: one of many, or the odd one out."""

import re
from collections.abc import Iterator
from itertools import takewhile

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
_BLOCK_SHARE = 0.8  # this share of a block's columns are of its kind
_GENOTYPES = (0, 2)  # the lowest and the highest count of an allele
_FEWEST_LEADING = 3  # columns in front of genotypes, as a pedigree has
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

    The block's columns have numbers in their headings, as rs9000 and rs9001 do, or else hold genotypes or
    decimals. `places` and `headings` are those of all the columns of numbers.
    """
    numbered = [at for at, heading in zip(places, headings, strict=True) if re.search(r"\d", heading)]
    if outside := _outside(numbered, places, whole):
        return outside
    genotypes = [at for at, one in whole.items() if (one.low, one.high) == _GENOTYPES]
    outside = _outside(genotypes, places, whole)
    # A rare allele leaves a column with two values or one. Only a run of such columns in front is odd.
    leading = set(takewhile(outside.__contains__, places))
    if len(leading) >= _FEWEST_LEADING:
        return leading
    return set(_lone_classes(places, whole))


def _outside(members: list[int], places: list[int], whole: dict[int, WholeColumn]) -> set[int]:
    """Return the positions of the unlike columns at either end of a block, if the `members` make one."""
    if len(members) < _FEWEST_IN_BLOCK:
        return set()
    start, stop = places.index(members[0]), places.index(members[-1]) + 1
    ends = [end for end in (places[:start], places[stop:]) if len(end) <= _MOST_OUTSIDE]
    outside = [whole[at] for end in ends for at in end if at in whole]
    if len(members) < _BLOCK_SHARE * (stop - start) or len(outside) >= len(members):
        return set()
    block = [whole[at] for at in places[start:stop] if at in whole]
    return {column.at for column in outside if _is_unlike(column, block, stop - start)}


def _is_unlike(column: WholeColumn, block: list[WholeColumn], width: int) -> bool:
    """Return True if a column has codes that a block's do not. `block` has its columns of whole numbers."""
    has_decimals = 2 * len(block) < width
    has_counts = not has_decimals and np.median([one.high for one in block]) > _SMALL
    if has_counts and column.low == 0:
        return False  # a rare species or gene
    if column.is_constant:
        return True
    if len(column.given) < _FEWEST_ROWS or not column.has_few_levels:
        return False
    if has_decimals or has_counts:
        return column.is_numbered
    is_beyond = column.low < min(one.low for one in block) or column.high > max(one.high for one in block)
    is_binary = len(column.levels) == 2 < np.median([len(one.levels) for one in block])
    return bool(is_beyond or is_binary)


def _lone_classes(places: list[int], whole: dict[int, WholeColumn]) -> Iterator[int]:
    """Yield the first or last column if it numbers a few classes, and no other column has few levels."""
    few = [one for one in whole.values() if one.has_few_levels and one.is_numbered]
    if len(few) != 1 or len(places) - len(whole) < _FEWEST_DECIMAL:
        return
    column = few[0]
    is_filled = len(column.given) >= _FEWEST_ROWS and column.sizes.min() >= _FEWEST_PER_CLASS
    if column.at in (places[0], places[-1]) and is_filled and len(column.levels) <= _MOST_LONE_CLASSES:
        yield column.at
