"""Rows that a tool has flagged in a column of their own, such as MaxQuant's decoys and contaminants."""

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.messages import quote_list, were
from pca_dashboard.reading.cells.vocabulary import plain_names
from pca_dashboard.reading.notes import Notes
from pca_dashboard.reading.roles.bookkeeping import FLAGGED, find_flags
from pca_dashboard.reading.structure.frame import Frame


def drop_flagged_rows(frame: Frame, notes: Notes) -> Frame:
    """Leave out the flagged rows. They go with the summary rows, so the owner can have both read."""
    if notes.asked.totals == "read":
        return frame
    flagged, names = np.zeros(frame.height, bool), []
    texts = np.flatnonzero(frame.grid.numbers == 0)  # a wide table has too many names to look at them all
    for at in texts[find_flags(plain_names([frame.typed[at] for at in texts]))].tolist():
        own = np.asarray(pc.equal(frame.grid.column_text(at), FLAGGED))
        if own.any():
            flagged |= own
            names.append(frame.names[at])
    if not flagged.any() or flagged.all():
        return frame
    notes.used["totals"] = "skip"
    notes.shared.append(f"{were(int(flagged.sum()), 'row', 'that the file flags as unreliable')} left out.")
    notes.private.append(
        f"Left out for a “{FLAGGED}” in {quote_list(names)}. To keep them, choose to read the summary rows."
    )
    return frame.with_rows(np.flatnonzero(~flagged))
