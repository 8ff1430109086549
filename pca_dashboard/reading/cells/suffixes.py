"""Letters after a number, which only the whole column explains: 1.2B is a size, 31.5 b a flag, 2B a name."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import CODE, FLAG, NUMBER, PERCENT, SIZE, UNIT
from pca_dashboard.reading.cells.vocabulary import SIZES

_LARGEST_CODE = 99  # 12 B is a seat, a class or a well, but 1234 p is a provisional count
_MYRIADS = "|".join(size for size in SIZES if not size.isascii())
_SUFFIX = rf"(?s)^.*\d( ?(?:[A-Za-z]+|{_MYRIADS}))?\D*$"


def read_suffixes(grid: Grid) -> None:
    """Multiply sizes out, and mark codes. Flags have been dropped already."""
    lettered = (grid.count(FLAG) > 0) | (grid.count(UNIT) > grid.count(PERCENT))
    for rows, columns, cells in grid.cells_of(FLAG | UNIT, np.flatnonzero(lettered)):
        distinct = pc.dictionary_encode(cells)
        found = pc.dictionary_encode(pc.replace_substring_regex(distinct.dictionary, _SUFFIX, r"\1"))
        suffixes, codes = found.dictionary.to_pylist(), found.indices.take(distinct.indices).to_numpy()
        powers = np.array([SIZES.get(suffix.strip().lower(), 0) for suffix in suffixes])
        for start, stop in pairwise([0, *np.flatnonzero(np.diff(columns)) + 1, len(columns)]):
            at, column, own = rows[start:stop], int(columns[start]), codes[start:stop]
            present = frozenset(suffixes[code] for code in np.unique(own))
            values, kinds = grid.values[at, column], grid.kinds[at, column]
            if (kinds & FLAG).any() and _are_codes(grid, column, at, present):
                grid.write(at, column, values, kinds | CODE)
            elif _are_sizes(present - {""}):
                sized = powers[own] > 0
                # 1.04 × 10⁶ is not quite 1040000.
                values = np.round(values[sized] * 10.0 ** powers[own[sized]], 3)
                grid.write(at[sized], column, values, NUMBER | SIZE)


def _are_codes(grid: Grid, column: int, marked: Indices, suffixes: frozenset[str]) -> bool:
    """Such as stage 2b or plot P 101, or numbers in different units."""
    numbers = grid.values[grid.kinds[:, column] & NUMBER > 0, column]
    everywhere, whole = len(marked) == len(numbers), not (numbers % 1).any()
    letters = [suffix for suffix in suffixes if suffix and suffix.isascii()]
    if whole and letters and np.abs(numbers).max() <= _LARGEST_CODE:
        return everywhere or any(suffix[0].lower() in "abcdef" for suffix in letters)
    units = grid.kinds[marked, column] & UNIT > 0
    mixed = units.any() and not units.all() and not _are_sizes(suffixes - {""})  # 1.5 d beside 2.5 h
    return everywhere and bool(mixed or (whole and suffixes == {""} and not units.any()))


@lru_cache(256)
def _are_sizes(suffixes: frozenset[str]) -> bool:
    """Each suffix keeps the blank before it, if it has one. Alone, 300 K are kelvins and 1.2m metres."""
    bare = {suffix.strip() for suffix in suffixes}
    if not bare or not all(suffix.lower() in SIZES for suffix in bare):
        return False
    words = any(len(suffix) > 1 or not suffix.isascii() or suffix == "k" for suffix in bare)
    capitals = {suffix for suffix in bare if suffix.isupper()}
    return words or len(capitals) > 1 or not capitals.isdisjoint(suffixes)
