"""Reading the letters after a number, which only its whole column can explain.

For example, 1.2B is a size, 31.5 b has a flag, and 2B is a code.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import CODE, FLAG, NUMBER, PERCENT, SIZE, UNIT
from pca_dashboard.reading.cells.vocabulary import SIZES

# Whole numbers with letters may be codes up to this size. 12 B is a seat, a class or a well, but 1234 p is a
# provisional count.
_LARGEST_CODE = 99
# The letters with which codes are subdivided, as in the stages 2b and 3a.
_CODE_LETTERS = "abcdef"
# A size is rounded to this many decimals, since in floating point 1.04 × 10⁶ is not quite 1040000.
_SIZE_DECIMALS = 3
# The Korean, Japanese and Chinese words for sizes, such as 만 and 億.
_MYRIADS = "|".join(size for size in SIZES if not size.isascii())
# A whole cell. The group holds any letters after its last digit, with their blank: "B" of $1.2B, " b" of 31.5
# b.
_SUFFIX = rf"(?s)^.*\d( ?(?:[A-Za-z]+|{_MYRIADS}))?\D*$"


def read_suffixes(grid: Grid) -> None:
    """Multiply out the sizes in the grid, and mark the cells that are codes.

    Flags need nothing more, since the parser has already dropped them from the values.
    """
    lettered = (grid.count(FLAG) > 0) | (grid.count(UNIT) > grid.count(PERCENT))
    for rows, columns, cells in grid.cells_of(FLAG | UNIT, np.flatnonzero(lettered)):
        distinct = pc.dictionary_encode(cells)
        found = pc.dictionary_encode(pc.replace_substring_regex(distinct.dictionary, _SUFFIX, r"\1"))
        suffixes = found.dictionary.to_pylist()
        codes = found.indices.take(distinct.indices).to_numpy()
        powers = np.array([SIZES.get(suffix.strip().lower(), 0) for suffix in suffixes])
        for start, stop in pairwise([0, *np.flatnonzero(np.diff(columns)) + 1, len(columns)]):
            column = int(columns[start])
            at = rows[start:stop]
            own = codes[start:stop]
            present = frozenset(suffixes[code] for code in np.unique(own))
            values, kinds = grid.values[at, column], grid.kinds[at, column]
            if (kinds & FLAG).any() and _are_codes(grid, column, at, present):
                grid.write(at, column, values, kinds | CODE)
            elif _are_sizes(present - {""}):
                sized = powers[own] > 0
                values = np.round(values[sized] * 10.0 ** powers[own[sized]], _SIZE_DECIMALS)
                grid.write(at[sized], column, values, NUMBER | SIZE)


def _are_codes(grid: Grid, column: int, marked: Indices, suffixes: frozenset[str]) -> bool:
    """Return True if a column's lettered numbers are not measurements of one thing.

    They may be codes, such as stage 2b or plot P 101, or numbers in different units of measurement. `marked`
    holds the rows of the lettered cells.
    """
    numbers = grid.values[grid.kinds[:, column] & NUMBER > 0, column]
    everywhere = len(marked) == len(numbers)
    whole = not (numbers % 1).any()
    letters = [suffix for suffix in suffixes if suffix and suffix.isascii()]
    if whole and letters and np.abs(numbers).max() <= _LARGEST_CODE:
        return everywhere or any(suffix[0].lower() in _CODE_LETTERS for suffix in letters)
    units = grid.kinds[marked, column] & UNIT > 0
    # A mixed column has 1.5 d beside 2.5 h, and a prefixed one has P 101 and P 102.
    mixed = units.any() and not units.all() and not _are_sizes(suffixes - {""})
    prefixed = whole and suffixes == {""} and not units.any()
    return everywhere and bool(mixed or prefixed)


@lru_cache(256)
def _are_sizes(suffixes: frozenset[str]) -> bool:
    """Return True if all of a column's suffixes stand for sizes, such as thousands or millions.

    Each suffix keeps the blank before it, if it has one. That matters for a single letter: on its own, 300 K
    is in kelvins and 1.2m in metres, but 820K is a size.
    """
    bare = {suffix.strip() for suffix in suffixes}
    if not bare or not all(suffix.lower() in SIZES for suffix in bare):
        return False
    words = any(len(suffix) > 1 or not suffix.isascii() or suffix == "k" for suffix in bare)
    capitals = {suffix for suffix in bare if suffix.isupper()}
    has_attached_capital = not capitals.isdisjoint(suffixes)
    return words or len(capitals) > 1 or has_attached_capital
