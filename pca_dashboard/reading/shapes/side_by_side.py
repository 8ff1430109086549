"""Tables that stand next to each other on one sheet, so that one row may hold unrelated samples."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Indices, Strings
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.spelling import match_rows
from pca_dashboard.reading.formats.refusals import check_shape
from pca_dashboard.reading.formats.sparseness import is_nearly_empty
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import is_counter
from pca_dashboard.reading.structure.frame import Frame, unique_names

_LISTED = 6  # the number of left-out columns that the owner's note names
_MOST_TABLES = 50  # with more parts than this, the empty columns are taken for spacing within one table
_GLANCE = 1000  # the number of rows that show which columns are empty
_KEY_COLUMNS = 5  # the number of a table's columns of words that are tried as its samples' names
# A column of names has more than this many different texts for each row, so a name may occur twice by
# mistake.
_MOSTLY_DISTINCT = 0.9
_SHORTEST_COUNT = 4  # 1, 2, 3… must run over this many rows to be a count of them
# Columns without names are another table if they have less than this share of the rows, or the first table
# has.
_OTHER_LENGTH = 0.8


@dataclass(frozen=True, eq=False)
class _Table:
    """A run of a frame's columns that may be a table of its own."""

    frame: Frame
    columns: Indices

    @cached_property
    def rows(self) -> Indices:
        """The rows in which the table has any cell."""
        return np.flatnonzero(self.frame.grid.kinds[:, self.columns[0] : self.columns[-1] + 1].any(axis=1))

    @cached_property
    def key(self) -> int | None:
        """The column that tells the table's rows apart, or None.

        A column of words is preferred, since a join on row numbers would be a join by position.
        """
        if len(self.columns) < 2:
            return None
        grid = self.frame.grid
        ids = (vocabulary.ID, vocabulary.MAYBE_ID, vocabulary.YEAR, vocabulary.DATE)
        worded = self.columns[grid.words[self.columns] > grid.numbers[self.columns]]
        numbered = [
            at for at in self.columns[[0, -1]] if vocabulary.is_called(_heading(self.frame, at), *ids)
        ]
        for at in [*worded[:_KEY_COLUMNS], *numbered]:
            if len(pc.unique(grid.text(self.rows, at))) > _MOSTLY_DISTINCT * len(self.rows):
                return int(at)
        return None

    @cached_property
    def names(self) -> Strings:
        """The samples' names, from the key column."""
        return self.frame.grid.text(self.rows, self.key or 0)

    @property
    def others(self) -> Indices:
        """The table's columns apart from its key."""
        return self.columns[self.columns != self.key]

    @cached_property
    def added(self) -> Indices:
        """The columns that the table adds to another's samples, which excludes a count of its rows."""
        counting = [is_counter(self.frame.grid.values[self.rows, at]) for at in self.others[:1]]
        return self.others[1:] if any(counting) and len(self.rows) >= _SHORTEST_COUNT else self.others

    @property
    def headings(self) -> list[str]:
        return [self.frame.typed[at] for at in self.columns]

    @property
    def has_numbers(self) -> bool:
        return bool(self.frame.grid.numbers[self.others].any())


def _heading(frame: Frame, at: int) -> str:
    """Return a column's cell in the main header row, without the table's title that its name may hold."""
    return frame.header[0][frame.grid.columns[at]] if frame.header else ""


def join_side_by_side(frame: Frame, limits: Limits, log: ReadingLog) -> Frame:
    """Return tables that stand side by side as one, and any other frame as it is.

    They are joined by their samples' names. Where those do not match, the first table alone is returned.
    """
    tables = _tables(frame)
    way = log.asked.side_by_side
    if len(tables) < 2 or way == "one":
        return frame
    first, second, *_ = tables
    joined = [table for table in tables[1:] if _fits(first, table)]
    if way is None:
        way = "join" if joined else "first"
    log.used["side_by_side"] = way
    if way == "join" and not joined:
        raise Unreadable("The tables that stand side by side have no names in common. Read one of them.")
    kept = {"join": [first, *joined], "first": [first], "second": [second]}[way]
    if left_out := [name for table in tables if table not in kept for name in table.headings]:
        n_left_out = len(tables) - len(kept)
        wording = plural(
            n_left_out,
            "{count} table beside this one was left out.",
            "{count:,} tables beside this one were left out.",
        )
        log.share(note("tables_left_out", wording, count=n_left_out))
        wording = "Left out, as part of another table: {columns}."
        log.tell_owner(note("tables_left_out_listed", wording, columns=quote_list(left_out, _LISTED)))
        doubt = question(
            "side_by_side",
            "The columns {columns} stand apart, and no names tie their rows to the samples, so they are left "
            "out. Do they belong to the same rows?",
            columns=quote_list(left_out),
        )
        log.ask("side_by_side", doubt.with_reading("Read all as one table", side_by_side="one"))
    if way == "join":
        return _join(frame, kept, limits, log)
    return frame.with_columns(kept[0].columns).with_rows(kept[0].rows)


def _tables(frame: Frame) -> list[_Table]:
    """Return the tables of a frame, from left to right.

    An empty column may be there only for the eye. It parts two tables, as a repeat of the first heading does,
    only where new names or another number of rows follow.
    """
    filled = np.flatnonzero(
        frame.grid.kinds[:_GLANCE].any(axis=0) | np.array(frame.typed, object).astype(bool)
    )
    headings = np.array(frame.header[0], object)[frame.grid.columns[filled]] if frame.header else filled
    again = (headings == headings[0]) & bool(headings[0])
    parts = np.split(filled, np.flatnonzero((np.diff(filled) > 1) | again[1:]) + 1)
    tables = [_Table(frame, parts[0])]
    if len(parts) > _MOST_TABLES:
        return tables
    for part in parts[1:]:
        first, own = tables[0], _Table(frame, part)
        shorter, longer = sorted((first.rows, own.rows), key=len)
        # Unlike a variable with gaps, another table ends early, or goes on.
        other_rows = 1 < len(shorter) < _OTHER_LENGTH * len(longer) and np.ptp(shorter) < len(shorter)
        stands_alone = first.has_numbers and own.has_numbers and (own.key == part[0] or other_rows)
        if stands_alone or _fits(first, own):
            tables.append(own)
        else:
            tables[-1] = _Table(frame, np.arange(tables[-1].columns[0], part[-1] + 1))
    return tables


def _fits(first: _Table, other: _Table) -> bool:
    """Return True if `other` has more variables of the same samples, or more samples of those variables."""
    if first.key is None or other.key is None:
        return False
    common = int(np.count_nonzero(match_rows(other.names, first.names) >= 0))
    return 2 * common >= min(len(first.rows), len(other.rows)) or _continues(first, other)


def _continues(first: _Table, other: _Table) -> bool:
    """Return True if `other` has further samples under the same headings as `first`."""
    same = first.headings == other.headings and any(first.headings)
    return same and not pc.any(pc.is_in(other.names, first.names)).as_py()


def _match_samples(tables: list[_Table], stacked: list[bool], log: ReadingLog) -> list[Indices]:
    """Return, for each table, the joined table's row for each of its own, or −1 for one without a name.

    `stacked` says of each table whether it adds samples rather than variables.
    """
    names = pa.array([], pa.large_string())
    matched = []
    for table, more_samples in zip(tables, stacked, strict=True):
        if not more_samples and (repeated := _repeated(table.names) or _repeated(names)):
            raise Unreadable(
                f"The tables that stand side by side cannot be joined: one has {quoted(repeated)} twice. "
                "Read one of them."
            )
        samples = match_rows(table.names, names)
        new = np.flatnonzero((samples < 0) & (np.asarray(pc.not_equal(table.names, "")) | more_samples))
        samples[new] = len(names) + np.arange(len(new))
        names = pa.concat_arrays([names, table.names.take(new)])
        if nameless := int(np.count_nonzero(samples < 0)):
            wording = plural(
                nameless,
                "{count} row without a name to join it by was left out.",
                "{count:,} rows without a name to join it by were left out.",
            )
            log.share(note("nameless_rows", wording, count=nameless))
        matched.append(samples)
    return matched


def _join(frame: Frame, tables: list[_Table], limits: Limits, log: ReadingLog) -> Frame:
    """Return the tables as one. A sample that some of them lack gets missing values for their variables."""
    first = tables[0]
    stacked = [table is first or _continues(first, table) for table in tables]
    added = [table.added for table, more_samples in zip(tables, stacked, strict=True) if not more_samples]
    kept = np.concatenate([first.columns, *added])
    matched = _match_samples(tables, stacked, log)
    height = max(int(samples.max()) for samples in matched) + 1
    if is_nearly_empty(height * len(kept), sum(len(table.rows) * len(table.columns) for table in tables)):
        raise Unreadable(
            f"Joined, the tables that stand side by side would have {height:,} samples and {len(kept):,} "
            "columns, and be over 99% empty. Put the one that you want into a file of its own."
        )
    check_shape(height, len(kept), limits)
    # For each cell of the joined table, these say where it is in the frame. Row −1 is an empty cell.
    rows = np.full((height, len(kept)), -1)
    columns = np.zeros_like(rows)
    key = np.flatnonzero(kept == first.key)[0]
    for table, more_samples, samples in zip(tables, stacked, matched, strict=True):
        new = (samples >= 0) & (rows[samples, key] < 0)
        rows[samples[new], key], columns[samples[new], key] = table.rows[new], table.key
        own = table.others if more_samples else table.added
        down = samples[samples >= 0, None]
        across = np.flatnonzero(np.isin(kept, first.others if more_samples else own))
        rows[down, across], columns[down, across] = table.rows[samples >= 0, None], own
    wording = "{count} tables stand side by side, and were joined by their samples' names."
    log.share(note("tables_joined", wording, count=len(tables)))
    grid = frame.grid.gather(rows, columns)
    typed = [frame.typed[at] for at in kept]
    header = [[row[frame.grid.columns[at]] for at in kept] for row in frame.header]
    return replace(frame, grid=grid, names=unique_names(typed), typed=typed, header=header)


def _repeated(names: Strings) -> str:
    """Return the first name that occurs more than once, or "" if none does."""
    distinct, counts = pc.value_counts(names).flatten()
    return str(next(filter(None, distinct.filter(pc.greater(counts, 1)).to_pylist()), ""))
