"""Checking that a matrix holds distances, and making a table of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Floats, Mask
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.assign_roles import assign_roles
from pca_dashboard.reading.roles.build_table import label_table, text_frame
from pca_dashboard.reading.roles.column_types import Column
from pca_dashboard.reading.roles.sample_sheet import SheetReader
from pca_dashboard.reading.structure.frame import unique_names
from pca_dashboard.table import Reading, ReadingReport, Role, Table

# Differences below this share of the largest distance are floating-point noise, and get no note.
_NOISE = 1e-7
# The two halves may differ by this share of a distance, as they do when written with few significant digits.
_RELATIVE_ROUNDING = 1e-3
# They may also differ by one in the last decimal, such as 0.33 and 0.34, up to this share of the mean
# distance. Among small whole distances, a difference of 1 is therefore real asymmetry.
_LARGEST_STEP = 0.05
_STEP_MARGIN = 1.001  # 0.34 − 0.33 is slightly more than 0.01 in floating point
_MOST_DECIMALS = 6  # distances with more decimals than this count as not rounded
_SAMPLED_ITEMS = 200  # the number of items whose distances show how many decimals were written

_ADVICE = "Correct it or, if the file is an ordinary table, choose to read it as one."


@dataclass(frozen=True, eq=False)
class DistanceMatrix:
    """A distance matrix as it was found in a file, before its cells are checked."""

    values: Floats  # square, NaN where the file has nothing
    names: list[str] | None  # the items' names, or None if the file gives none
    lines: range | None = None  # the rows of the file that the matrix takes up, if others are to be skipped
    beside: tuple[Column, ...] = ()  # the columns next to the matrix, such as names and groups


def build_distance_table(
    matrix: DistanceMatrix, sheet: SheetReader | None, reading: Reading, log: ReadingLog
) -> tuple[Table, ReadingReport]:
    """Return the table and the report for a distance matrix, without the items whose columns are ignored."""
    typed = matrix.names or [""] * len(matrix.values)
    items = unique_names(typed)
    columns = list(matrix.beside)
    if matrix.names and not columns:
        columns = [Column(unique_names([*items, "Sample"])[-1], "text", pa.array(typed, pa.large_string()))]
    titles = unique_names([*items, *(column.name for column in columns)])[len(items) :]
    left_out = set(reading.ignore) | {name for name, role in reading.roles.items() if role != "variable"}
    kept = np.array([at for at, name in enumerate(items) if name not in left_out], np.intp)
    if len(kept) < 2:
        raise Unreadable("A distance matrix needs at least two items. Ignore fewer of them.")
    columns = [column.take(kept, title) for column, title in zip(columns, titles, strict=True)]
    names = [items[at] for at in kept]
    roles: dict[str, Role] = {**dict.fromkeys(titles, "ignored"), **dict.fromkeys(names, "variable")}
    own = {name: reading.roles[name] for name in set(reading.roles).difference(items)}
    asked = reading.model_copy(update={"roles": own, "transpose": False})
    assigned = assign_roles(roles, columns, [], sheet, asked, log)
    if wrong := [name for name in assigned.columns if assigned.roles[name] == "variable"]:
        raise Unreadable(
            f"Column {quote_list(wrong)} is no part of the distance matrix, so it cannot be a variable."
        )
    whole = len(kept) == len(items)
    values = _symmetric(matrix.values if whole else matrix.values[np.ix_(kept, kept)], names, log)
    hidden = {name: c.cells for name, c in assigned.columns.items() if assigned.roles[name] == "ignored"}
    for at in np.delete(np.arange(len(items)), kept):
        distances = np.fmax(matrix.values[kept, at], matrix.values[at, kept])
        hidden[items[at]] = pa.array(distances, from_pandas=True).cast(pa.large_string()).fill_null("")
    if not whole:
        n_left_out = len(items) - len(kept)
        wording = plural(
            n_left_out,
            "{count} item was left out of the distance matrix.",
            "{count:,} items were left out of the distance matrix.",
        )
        log.share(note("items_left_out", wording, count=n_left_out))
    table = label_table(values, names, assigned, reading, log)
    table = replace(table, has_header=matrix.names is not None, is_distances=True)
    roles = {name: assigned.roles.get(name, "ignored") for name in [*titles, *items, *assigned.roles]}
    used = reading.model_copy(update={"kind": "distances"})
    ignored = text_frame(hidden, len(kept))
    return table, ReadingReport(used, [], roles, ignored, log.private, log.questions)


def _symmetric(values: Floats, names: list[str], log: ReadingLog) -> Floats:
    """Return the full symmetric matrix, or raise `Unreadable` with the first cell at fault."""

    def refuse(faults: Mask, describe: Callable[[int, int], str]) -> None:
        if faults.any():
            row, column = divmod(int(faults.argmax()), len(names))
            raise Unreadable(
                f"The file looks like a distance matrix, but the distance from {quoted(names[row])} to "
                f"{quoted(names[column])} {describe(row, column)}. {_ADVICE}"
            )

    diagonal = np.nan_to_num(values.diagonal())
    noise = _NOISE * np.fmax.reduce(np.abs(values), axis=None, initial=0)
    hint = " (similarities and correlations are not distances)" if (diagonal == 1).all() else ""
    refuse(
        np.diag(np.abs(diagonal) > noise), lambda i, _: f"on the diagonal is {diagonal[i]:g}, not zero{hint}"
    )
    refuse(values < -noise, lambda i, j: f"is negative ({values[i, j]:g})")
    values = np.maximum(values, 0)
    below = np.tri(len(names), k=-1, dtype=bool)
    for half in (below.T, below):
        if not ((values > 0) & half).any():  # this half was left blank, or filled with zeros
            np.copyto(values, values.T.copy(), where=half)
            break
    np.fill_diagonal(values, 0)
    refuse(np.isnan(values), lambda *_: "is missing")
    gap = np.abs(values - values.T)
    if gap.max() > 0:
        refuse(
            gap > np.maximum(_rounding(values), _RELATIVE_ROUNDING * values) + noise,
            lambda i, j: (
                f"is {values[i, j]:g} one way and {values[j, i]:g} the other, so it is not symmetric"
            ),
        )
        if gap.max() > noise:
            wording = "The two halves of the matrix differ by rounding ({gap} at most) and were averaged."
            log.share(note("halves_averaged", wording, gap=f"{gap.max():.2g}"))
        values = values / 2 + values.T / 2
    if not values.any():
        raise Unreadable("Every distance is zero, so there is nothing to map. Check the file.")
    return np.ascontiguousarray(values)


def _rounding(values: Floats) -> float:
    """Return how far the two halves may differ through rounding to the decimals that were written."""
    sample = values[:_SAMPLED_ITEMS, :_SAMPLED_ITEMS]
    for decimals in range(_MOST_DECIMALS + 1):
        if np.array_equal(sample.round(decimals), sample):
            return min(10.0**-decimals, _LARGEST_STEP * float(sample.mean())) * _STEP_MARGIN
    return 0.0
