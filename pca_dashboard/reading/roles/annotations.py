"""In a table with its samples in columns, the rows above the measurements that describe the samples."""

import numpy as np

from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.cells.vocabulary import CLASS, is_called
from pca_dashboard.reading.structure.frame import Frame

_GLANCE = 1000  # rows, and samples
_MOST_ROWS = 100
_MOST_CLASSES = 6


def count_annotations(frame: Frame, samples: Mask, describing: Mask, names: list[str]) -> tuple[int, int]:
    """How many first rows are surely annotations, and how many with those that only look like classes.

    `describing` are the columns that tell of each variable, such as a gene's pathway.
    """
    top = frame.grid.top(_GLANCE)
    cells = top.take(None, np.flatnonzero(samples)[:_GLANCE])
    if not len(cells.columns):
        return 0, 0
    worded = cells.has(WORD).sum(axis=1) > cells.has(NUMBER).sum(axis=1)
    described = np.asarray((top.kinds[:, describing] & (NUMBER | WORD)).any(axis=1))
    first = int(np.argmax(described))
    # A column that is filled in the last few rows only, as one of flags is, does not set the others apart.
    bare = ~described & (described[first:].all() and 2 * first <= len(described))
    whole = ~np.asarray((cells.values % 1 > 0).any(axis=1))
    levels = 1 + (np.diff(np.sort(cells.values), axis=1) > 0).sum(axis=1)
    classes = whole & (levels >= 2) & (levels <= min(_MOST_CLASSES, len(cells.columns) // 2))
    run = int(np.argmin(worded | bare | classes))
    if run > _MOST_ROWS or len(whole) - run < 3:
        return 0, 0
    if classes[run:].mean() > 0.1:  # as in counts or ratings, where they prove nothing
        run = int(np.argmin(worded | bare))
    proven = [at for at in range(run) if worded[at] or bare[at] or is_called(names[at], CLASS)]
    sure = max(proven, default=-1) + 1
    return sure, run if whole[run:].mean() < 0.3 else sure
