"""Finding the rows that describe the samples, above the measurements of a table with samples in columns."""

import numpy as np

from pca_dashboard.messages import quote_list
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.cells.vocabulary import CLASS, is_called
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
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


def find_annotations(
    frame: Frame, samples: Mask, describing: Mask, names: list[str], log: ReadingLog
) -> list[str]:
    """Return the names of the first rows that describe the samples, and ask about those in doubt.

    `samples` marks the samples' columns, and `describing` those that describe each variable, such as a gene's
    pathway. `names` are the rows' names.
    """

    def word(doubtful: list[Proposal[str]], _in_force: bool) -> Notice:
        rows = [one.change for one in doubtful]
        wording = (
            "Read as groups, for having a few whole values above the measurements: {rows}. Are they "
            "measurements too?"
        )
        doubt = question("annotation_rows", wording, rows=quote_list(rows))
        return doubt.with_reading("Make them variables", roles=dict.fromkeys(rows, "variable"))

    proposals = _propose_annotations(frame, samples, describing, names)
    # A row whose role the owner has set needs no question, and still holds classes if it is made a group.
    settled = [one.change for one in proposals if one.change in log.asked.roles]
    unsettled = [one for one in proposals if one.change not in settled]
    return settled + [one.change for one in decide("annotations", unsettled, word, log)]


def _propose_annotations(
    frame: Frame, samples: Mask, describing: Mask, names: list[str]
) -> list[Proposal[str]]:
    """Return a proposal, with its name, for each of the first rows that may be an annotation."""
    top = frame.grid.top(_GLANCE)
    cells = top.take(None, np.flatnonzero(samples)[:_GLANCE])
    if not len(cells.columns):
        return []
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
        return []
    if classes[run:].mean() > _CLASSES_BELOW:
        run = int(np.argmin(worded | bare))
    proven = [at for at in range(run) if worded[at] or bare[at] or is_called(names[at], CLASS)]
    sure = max(proven, default=-1) + 1
    proposals = [Proposal(name, [Evidence("among_annotations", Weight.PROOF)]) for name in names[:sure]]
    if whole[run:].mean() < _WHOLE_BELOW:
        proposals += [Proposal(name, [Evidence("few_whole_values", Weight.SIGN)]) for name in names[sure:run]]
    return proposals
