"""Finding the character at which a column's cells, such as "liver_day2", would be split."""

import re
from collections import Counter
from collections.abc import Sequence

# A sign or a blank between two other characters, or a lone letter between digits, as in "20x30".
_SEPARATOR = re.compile(r"(?<=.)[\W_](?=.)|(?<=\d)[^\W\d](?=\d)")
# These often stand inside a part, as in "New York_1.5", so any other sign is likelier.
# The last of them is the least likely.
_WITHIN_PARTS = "-,'()[]. "
# A character must be in this share of the cells. One "O'Brien" does not make names worth splitting.
_LEAST_SHARE = 0.5
# A character splits a column evenly if this share of the cells gets the same number of parts.
_EVEN_SHARE = 0.9
_LONGEST_CELL = 200  # characters; a cell may be huge, so only its start is looked at


def likely_separator(cells: Sequence[str]) -> str:
    """Return the character that most likely separates the parts of these cells, or "" if there is none.

    A character that gives nearly all cells the same number of parts is preferred. No cell may be empty.
    """
    cells = [cell[:_LONGEST_CELL].strip() for cell in cells]
    found = Counter(sign for cell in cells for sign in dict.fromkeys(_SEPARATOR.findall(cell)))
    candidates = [sign for sign, n_cells in found.items() if n_cells >= _LEAST_SHARE * len(cells)]

    def likelihood(sign: str) -> tuple[bool, bool, int, int]:
        times, n_alike = Counter(cell.count(sign) for cell in cells).most_common(1)[0]
        is_even = times > 0 and n_alike >= _EVEN_SHARE * len(cells)
        return is_even, not sign.isalpha(), -_WITHIN_PARTS.find(sign), n_alike

    return max(candidates, key=likelihood, default="")
