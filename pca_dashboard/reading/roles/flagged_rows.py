"""Rows that a tool has flagged in a column of their own, such as MaxQuant's decoys and contaminants."""

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.messages import plural, quote_list, quoted
from pca_dashboard.notices import note
from pca_dashboard.reading.cells.vocabulary import plain_names
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.bookkeeping import FLAGGED, find_flags
from pca_dashboard.reading.structure.frame import Frame


def drop_flagged_rows(frame: Frame, log: ReadingLog) -> Frame:
    """Return the frame without its flagged rows, unless the owner chose to have summary rows read."""
    if log.asked.totals == "read":
        return frame
    flagged = np.zeros(frame.height, bool)
    names = []
    texts = np.flatnonzero(frame.grid.numbers == 0)  # a wide table has too many names to look at them all
    for at in texts[find_flags(plain_names([frame.typed[at] for at in texts]))].tolist():
        own = np.asarray(pc.equal(frame.grid.column_text(at), FLAGGED))
        if own.any():
            flagged |= own
            names.append(frame.names[at])
    if not flagged.any() or flagged.all():
        return frame
    log.used["totals"] = "skip"
    n_flagged = int(flagged.sum())
    wording = plural(
        n_flagged,
        "{count} row that the file flags as unreliable was left out.",
        "{count:,} rows that the file flags as unreliable were left out.",
    )
    log.share(note("flagged_rows", wording, count=n_flagged))
    wording = "Left out for a {flag} in {columns}. To keep them, choose to read the summary rows."
    log.tell_owner(note("flagged_rows_listed", wording, flag=quoted(FLAGGED), columns=quote_list(names)))
    return frame.with_rows(np.flatnonzero(~flagged))
