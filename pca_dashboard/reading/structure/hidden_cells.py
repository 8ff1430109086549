"""A table's hidden rows and columns, which are either read with a question or left out."""

from collections.abc import Iterator

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import Notice, note, question
from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading


def apply_hidden(
    frame: Frame, hidden: tuple[Indices, Indices], used: Reading, log: ReadingLog
) -> tuple[Frame, Reading, list[str]]:
    """Leave out the hidden rows and columns if the reading says so, and otherwise ask about them.

    Return the frame, the reading that was used, and the names of the columns that were left out.
    """
    hidden_rows, hidden_columns = hidden
    rows = np.isin(frame.grid.rows, hidden_rows)
    columns = np.isin(frame.grid.columns, hidden_columns)
    columns[columns] = frame.grid.kinds[:, columns].any(axis=0)  # an empty column hides nothing
    if not rows.any() and not columns.any():
        return frame, used, []
    names = [frame.names[at] for at in np.flatnonzero(columns).tolist()]
    n_rows = int(rows.sum())
    if used.hidden == "skip":
        if rows.all() or not frame.grid.kinds[:, ~columns].any():
            raise Unreadable(
                "Nothing of the table is visible. Show some of it, or read its hidden cells too."
            )
        log.share(*_about_left_out(n_rows, len(names)))
        return frame.with_rows(np.flatnonzero(~rows)).with_columns(np.flatnonzero(~columns)), used, names
    log.share(*_about_read(n_rows, len(names)))
    log.ask("hidden", _question(n_rows, names).with_reading("Use only what is visible", hidden="skip"))
    return frame, used.model_copy(update={"hidden": "read"}), []


def _about_left_out(rows: int, columns: int) -> Iterator[Notice]:
    """Yield a note on the hidden rows that were left out, and one on the columns, if there are any."""
    if rows:
        wording = plural(
            rows, "Left out 1 hidden row of the sheet.", "Left out {count:,} hidden rows of the sheet."
        )
        yield note("hidden_rows_left_out", wording, count=rows)
    if columns:
        wording = plural(
            columns,
            "Left out 1 hidden column of the sheet.",
            "Left out {count:,} hidden columns of the sheet.",
        )
        yield note("hidden_columns_left_out", wording, count=columns)


def _about_read(rows: int, columns: int) -> Iterator[Notice]:
    """Yield a note on the hidden rows that were read, and one on the columns, if there are any."""
    if rows:
        wording = plural(
            rows,
            "Read 1 hidden row of the sheet along with the visible ones.",
            "Read {count:,} hidden rows of the sheet along with the visible ones.",
        )
        yield note("hidden_rows_read", wording, count=rows)
    if columns:
        wording = plural(
            columns,
            "Read 1 hidden column of the sheet along with the visible ones.",
            "Read {count:,} hidden columns of the sheet along with the visible ones.",
        )
        yield note("hidden_columns_read", wording, count=columns)


def _question(rows: int, names: list[str]) -> Notice:
    """Ask whether this many rows, and the columns of these names, were hidden on purpose."""
    if rows and names:
        found = "The sheet has hidden rows ({rows:,}) and hidden columns ({names}), which are read too."
    elif rows:
        found = plural(
            rows,
            "The sheet has 1 hidden row, which is read too.",
            "The sheet has {rows:,} hidden rows, which are read too.",
        )
    else:
        found = plural(
            len(names),
            "The sheet has 1 hidden column ({names}), which is read too.",
            "The sheet has {columns:,} hidden columns ({names}), which are read too.",
        )
    wording = " ".join([found, "Was it filtered on purpose?"])
    return question("hidden_cells", wording, rows=rows, columns=len(names), names=quote_list(names))
