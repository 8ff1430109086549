"""What the owner of a refused file is shown of its columns, in order to repair them."""

import numpy as np

from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

_COLUMNS = 100
_ROWS = 200
_LONGEST_CELL = 200  # characters


def offer_columns(frame: Frame, log: ReadingLog) -> None:
    """Add to the owner's choices the first cells of the first columns, and the roles set so far."""
    if not frame.height:
        return
    names = frame.names[:_COLUMNS]
    texts = frame.grid.top(_ROWS).column_texts(np.arange(len(names)))
    for name, cells in zip(names, texts, strict=True):
        log.choices.start[name] = [cell[:_LONGEST_CELL] for cell in cells.to_pylist()]
    log.choices.roles = {name: role for name, role in log.asked.roles.items() if name in log.choices.start}
