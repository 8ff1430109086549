"""What the heading of each column of the Data tab shows, and what its menu offers to the owner.

These functions give plain values. assets/js/controls/column-headings.js and column-menu.js draw them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from math import isnan
from typing import Any

import pandas as pd
import pyarrow as pa

from layouts.figures.style import text_width
from pca_dashboard.messages import count, number
from pca_dashboard.reading import plain_spelling
from pca_dashboard.source.column_summary import MOST_CODES, MOST_LEVELS, ColumnSummary
from pca_dashboard.source.columns import codes_of
from pca_dashboard.table import Choices, Reading, Role

FONT_SIZE, SMALL_FONT_SIZE = 12, 11  # pixels, of a name and of a summary
MOST_LINES = 3  # of a column's name
SHOWN_LEVELS = 2  # a heading names this many levels, the commonest first
LONGEST_EXAMPLE = 80  # characters
# Lines break between words, so a name fills only about this share of them.
FILLED_SHARE = 0.85
Value = tuple[str, str, bool]  # a value of a column, its number of rows, and whether those are kept now


def lines_needed(name: str, width: int) -> int:
    """Return the number of lines that a column's name gets in a heading with this many pixels for it."""
    if (needed := text_width(name[:200], FONT_SIZE)) <= width:
        return 1
    return 2 if needed <= 2 * FILLED_SHARE * width else MOST_LINES


def shortened(name: str, width: int) -> str:
    """Return a name that fits a heading. It loses its middle, since a survey's items differ at their ends."""
    room = MOST_LINES * FILLED_SHARE * width
    if text_width(name[:200], FONT_SIZE) <= room:
        return name

    def letters_in_half(text: str) -> int:
        widths = accumulate(text_width(letter, FONT_SIZE) for letter in text[:200])
        return sum(so_far <= room / 2 - FONT_SIZE for so_far in widths)

    start, end = name[: letters_in_half(name)], name[-letters_in_half(name[::-1]) :]
    # Each half loses the word that was cut, unless it has no other.
    return f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"


def summary_fields(summary: ColumnSummary, role: Role | None) -> dict[str, Any]:
    """Return what a heading shows of its column's values: bars or levels, and a line of text under them."""
    fields: dict[str, Any] = {"missing": f"{summary.missing:,} missing", "hasGaps": summary.missing > 0}
    if summary.bins and not (role == "group" and summary.levels):
        return fields | {"bins": summary.bins, "extent": _extent(summary)}
    if not summary.levels:
        return fields | {"extent": f"Over {MOST_LEVELS} values" if summary.has_values else "No values"}
    commonest = sorted(summary.levels.items(), key=lambda level: -level[1])
    if commonest[0][1] == 1 and len(commonest) > SHOWN_LEVELS:
        return fields | {"extent": "All different"}
    filled = sum(summary.levels.values())
    levels = [[name[:60], f"{n_cells:,}", n_cells / filled] for name, n_cells in commonest[:SHOWN_LEVELS]]
    return fields | {"levels": levels, "extent": count(len(commonest), "level")}


def _extent(summary: ColumnSummary) -> str:
    """Write the range of a column's numbers."""
    if isnan(summary.low):
        return "Numbers"
    if summary.low == summary.high:
        return f"Always {number(summary.low)}"
    return f"{number(summary.low)} to {number(summary.high)}"


def _counts(summary: ColumnSummary) -> dict[str, str]:
    """Write the number of cells of each of a column's levels. The missing cells are the level ""."""
    counts = dict(summary.levels)
    if counts and summary.missing:
        counts[""] = summary.missing
    return {value: f"{n_cells:,}" for value, n_cells in counts.items()}


def _values_to_keep(summary: ColumnSummary) -> list[Value]:
    """Return the values by which a column's rows can be kept. Measurements and names give none."""
    counts = _counts(summary)
    is_measurement = summary.has_numbers and len(summary.levels) > MOST_CODES
    if len(counts) < 2 or is_measurement or max(summary.levels.values()) == 1:
        return []
    return [(value, n_cells, True) for value, n_cells in counts.items()]


@dataclass(frozen=True)
class Menus:
    """The offers in the columns' menus, for one reading of a file."""

    used: Reading
    choices: Choices
    is_draft: bool
    is_distances: bool = False

    def of(self, name: str, role: Role | None, summary: ColumnSummary) -> dict[str, Any]:
        """Return what a column's menu offers. `role` is None if the file was refused before it got one."""
        is_text = summary.has_values and not summary.has_numbers
        menu: dict[str, Any] = {"role": role, "isText": is_text and role != "variable"}
        if self.is_distances:
            return menu
        is_in_scale = any(name in scale.columns for scale in self.choices.scales)
        is_scored = any(name in scale.columns for scale in self.choices.scales if scale.scored)
        menu["isInScale"] = is_in_scale
        if not is_scored:
            menu["score"] = self._score(name, role, summary)
        if name in self.used.keep_values:
            menu["values"] = self._filtered_values(name, summary)
        elif not (is_scored or (role == "variable" and self._has_zeros(name))):
            # Rows are kept by the file's cells, which hold neither the scores nor the zeros that are shown.
            menu["values"] = _values_to_keep(summary)
        if role == "variable" or (role is None and not is_text):
            menu["zeros"] = self._zeros(name, summary)
        if name in self.used.split:
            menu["isSplit"] = True
        elif summary.separator:
            menu["split"] = {"separator": summary.separator, "example": summary.example[:LONGEST_EXAMPLE]}
        return menu

    def _filtered_values(self, name: str, summary: ColumnSummary) -> list[Value]:
        """Return the values of a column that rows are kept by, with those that are no longer in the table."""
        counts, kept = _counts(summary), self.used.keep_values[name]
        offered = self.choices.filtered.get(name, list(counts))
        counted = dict(zip(self._spellings(counts), counts.values(), strict=True))
        wanted, present = set(self._spellings(kept)), self._spellings(offered)
        values = {
            one: (counted.get(key, ""), key in wanted) for one, key in zip(offered, present, strict=True)
        }
        # A value that is kept may lie beyond those that are offered.
        values |= {
            one: (counts.get(one, ""), True)
            for one, key in zip(kept, self._spellings(kept), strict=True)
            if key not in present
        }
        _, in_order = codes_of(pd.Series(list(values), dtype="str"))
        return [(one, *values[one]) for one in [*in_order, ""] if one in values]

    def _spellings(self, values: Iterable[str]) -> list[str]:
        """Return the spellings by which values are compared, since the file may have "male" for "Male"."""
        if self.used.spellings == "keep":
            return list(values)
        return list(plain_spelling(pa.array(list(values), pa.string())).to_pylist())

    def _score(self, name: str, role: Role | None, summary: ColumnSummary) -> dict[str, Any] | None:
        """Return the change that scores a column, or None if it holds no short list of answers."""
        if role == "variable" or not 2 <= len(summary.levels) <= MOST_CODES:
            return None
        if max(summary.levels.values()) == 1 or (summary.has_numbers and not summary.has_words):
            return None
        if self.is_draft:
            return {"scales": [{"columns": [name], "scores": {}}]}
        return {"score": True, "ticked": [name]}

    def _has_zeros(self, name: str) -> bool:
        """Return True if the gaps of the named variable are read as zeros."""
        return self.used.gaps == "zero" or name in self.used.zero_columns

    def _zeros(self, name: str, summary: ColumnSummary) -> dict[str, Any] | None:
        """Return whether a column's gaps are zeros and the change that reverses it, or None without gaps."""
        used = self.used
        are_zeros = self._has_zeros(name)
        if not (are_zeros or summary.missing):
            return None
        changes: dict[str, Any] = {"zeros": not are_zeros, "ticked": [name]}
        if self.is_draft and are_zeros:
            zero_now = self.choices.start if used.gaps == "zero" else used.zero_columns
            changes = {"zero_columns": [other for other in zero_now if other != name], "gaps": "missing"}
        elif self.is_draft:
            changes = {"zero_columns": [*used.zero_columns, name]}
        return {"areZeros": are_zeros, "changes": changes}
