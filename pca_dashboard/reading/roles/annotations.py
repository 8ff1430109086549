"""Finding the rows that describe the samples, above the measurements of a table with samples in columns."""

import numpy as np

from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.cells.vocabulary import CLASS, is_called
from pca_dashboard.reading.structure.frame import Frame

_GLANCE = 1000  # the number of rows, and of samples, that are looked at
_MOST_ROWS = 100  # a longer run of rows is not a block of annotations
_FEWEST_MEASUREMENTS = 3  # this many rows must remain under the annotations
_MOST_CLASSES = 6  # a row of classes, such as relapse as 0 or 1, has at most this many whole values
# If more than this share of the other rows looks like classes too, as in ratings, that look proves nothing.
_CLASSES_BELOW = 0.1
# A row that only looks like classes is an annotation if less than this share of the other rows is whole
# numbers. So it is one above expression values, but above counts it is a gene that is rarely seen.
_WHOLE_BELOW = 0.3


def count_annotations(frame: Frame, samples: Mask, describing: Mask, names: list[str]) -> tuple[int, int]:
    """Return how many of the first rows are surely annotations, and how many are likely to be.

    The second number includes the first, and adds the rows that only look like classes. `samples` marks the
    samples' columns, and `describing` those that describe each variable, such as a gene's pathway. `names`
    are the rows' names.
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
    if run > _MOST_ROWS or len(whole) - run < _FEWEST_MEASUREMENTS:
        return 0, 0
    if classes[run:].mean() > _CLASSES_BELOW:
        run = int(np.argmin(worded | bare))
    proven = [at for at in range(run) if worded[at] or bare[at] or is_called(names[at], CLASS)]
    sure = max(proven, default=-1) + 1
    return sure, run if whole[run:].mean() < _WHOLE_BELOW else sure
