"""What becomes of a table's hidden rows and columns: read with a question, or left out."""

import numpy as np

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import count, quote_list
from pca_dashboard.reading.arrays import Indices
from pca_dashboard.reading.notes import Notes
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading


def apply_hidden(
    frame: Frame, hidden: tuple[Indices, Indices], used: Reading, notes: Notes
) -> tuple[Frame, Reading, list[str]]:
    """The frame as the reading wants it, the reading that was used, and the columns that were left out."""
    rows, columns = np.isin(frame.grid.rows, hidden[0]), np.isin(frame.grid.columns, hidden[1])
    columns[columns] = frame.grid.kinds[:, columns].any(axis=0)
    if not rows.any() and not columns.any():
        return frame, used, []
    names = [frame.names[at] for at in np.flatnonzero(columns).tolist()]
    counts = ((int(rows.sum()), "hidden row"), (len(names), "hidden column"))
    what = " and ".join(count(number, noun) for number, noun in counts if number)
    if used.hidden == "skip":
        if rows.all() or not frame.grid.kinds[:, ~columns].any():
            raise Unreadable(
                "Nothing of the table is visible. Show some of it, or read its hidden cells too."
            )
        notes.shared.append(f"Left out {what} of the sheet.")
        return frame.with_rows(np.flatnonzero(~rows)).with_columns(np.flatnonzero(~columns)), used, names
    notes.shared.append(f"Read {what} of the sheet along with the visible ones.")
    notes.ask(
        "hidden",
        f"The sheet has {what}{f' ({quote_list(names)})' if names else ''}, which are read too. "
        "Was it filtered on purpose?",
        "Use only what is visible",
        hidden="skip",
    )
    return frame, used.model_copy(update={"hidden": "read"}), []
