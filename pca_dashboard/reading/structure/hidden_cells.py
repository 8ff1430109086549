"""A table's hidden rows and columns, which are either read with a question or left out."""

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quote_list
from pca_dashboard.notices import note, question
from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.notes import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading

# Each wording is found by the numbers of hidden rows and of hidden columns, with 2 for several.
_LEFT_OUT = {
    (0, 1): "Left out {columns} hidden column of the sheet.",
    (0, 2): "Left out {columns:,} hidden columns of the sheet.",
    (1, 0): "Left out {rows} hidden row of the sheet.",
    (1, 1): "Left out {rows} hidden row and {columns} hidden column of the sheet.",
    (1, 2): "Left out {rows} hidden row and {columns:,} hidden columns of the sheet.",
    (2, 0): "Left out {rows:,} hidden rows of the sheet.",
    (2, 1): "Left out {rows:,} hidden rows and {columns} hidden column of the sheet.",
    (2, 2): "Left out {rows:,} hidden rows and {columns:,} hidden columns of the sheet.",
}
_READ = {
    (0, 1): "Read {columns} hidden column of the sheet along with the visible ones.",
    (0, 2): "Read {columns:,} hidden columns of the sheet along with the visible ones.",
    (1, 0): "Read {rows} hidden row of the sheet along with the visible ones.",
    (1, 1): "Read {rows} hidden row and {columns} hidden column of the sheet along with the visible ones.",
    (1, 2): "Read {rows} hidden row and {columns:,} hidden columns of the sheet along with the visible ones.",
    (2, 0): "Read {rows:,} hidden rows of the sheet along with the visible ones.",
    (2, 1): "Read {rows:,} hidden rows and {columns} hidden column of the sheet along with the visible ones.",
    (
        2,
        2,
    ): "Read {rows:,} hidden rows and {columns:,} hidden columns of the sheet along with the visible ones.",
}
_FOUND = {
    (0, 1): "The sheet has {columns} hidden column ({names}), which are read too.",
    (0, 2): "The sheet has {columns:,} hidden columns ({names}), which are read too.",
    (1, 0): "The sheet has {rows} hidden row, which are read too.",
    (1, 1): "The sheet has {rows} hidden row and {columns} hidden column ({names}), which are read too.",
    (1, 2): "The sheet has {rows} hidden row and {columns:,} hidden columns ({names}), which are read too.",
    (2, 0): "The sheet has {rows:,} hidden rows, which are read too.",
    (2, 1): "The sheet has {rows:,} hidden rows and {columns} hidden column ({names}), which are read too.",
    (
        2,
        2,
    ): "The sheet has {rows:,} hidden rows and {columns:,} hidden columns ({names}), which are read too.",
}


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
    form = min(n_rows, 2), min(len(names), 2)
    if used.hidden == "skip":
        if rows.all() or not frame.grid.kinds[:, ~columns].any():
            raise Unreadable(
                "Nothing of the table is visible. Show some of it, or read its hidden cells too."
            )
        log.share(note("hidden_cells_left_out", _LEFT_OUT[form], rows=n_rows, columns=len(names)))
        return frame.with_rows(np.flatnonzero(~rows)).with_columns(np.flatnonzero(~columns)), used, names
    log.share(note("hidden_cells_read", _READ[form], rows=n_rows, columns=len(names)))
    wording = " ".join([_FOUND[form], "Was it filtered on purpose?"])
    doubt = question("hidden_cells", wording, rows=n_rows, columns=len(names), names=quote_list(names))
    log.ask("hidden", doubt.with_reading("Use only what is visible", hidden="skip"))
    return frame, used.model_copy(update={"hidden": "read"}), []
