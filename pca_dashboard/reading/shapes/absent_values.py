"""The cells of a pivoted table for which the long table has no row."""

import numpy as np

from pca_dashboard.messages import plural
from pca_dashboard.notices import Notice, note, question
from pca_dashboard.reading.arrays import Floats, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog

# A list of species or sales leaves its zeros out, and then more than this share of the cells has no row.
_MANY_ABSENT = 0.1


def fill_absent(wide: Grid, absent: Mask, values: Floats, log: ReadingLog) -> None:
    """Say how the cells without a row were read, and make them 0 if the owner chose that.

    `values` are all of the long table's values.
    """
    n_absent = int(absent.sum())
    if not n_absent:
        return
    how = log.used["absent"] = log.asked.absent or "missing"
    if how == "zero":
        wording = plural(
            n_absent,
            "{count} value without a row was read as zero.",
            "{count:,} values without a row were read as zero.",
        )
        log.share(note("absent_as_zero", wording, count=n_absent))
        wide.fill(absent, 0, NUMBER)
        return
    wording = plural(
        n_absent,
        "{count} value without a row was read as missing.",
        "{count:,} values without a row were read as missing.",
    )
    log.share(note("absent_as_missing", wording, count=n_absent))
    evidence = []
    if absent.mean() > _MANY_ABSENT:
        evidence.append(Evidence("many_absent", Weight.HINT))
    if np.fmin.reduce(values, axis=None) > 0:
        evidence.append(Evidence("no_zero", Weight.HINT))
    decide("absent", [Proposal(n_absent, evidence)], _ask_if_zeros, log)


def _ask_if_zeros(proposals: list[Proposal[int]], _in_force: bool) -> Notice:
    """Return the question whether the absent values are zeros. The proposal holds their number."""
    n_absent = proposals[0].change
    wording = plural(
        n_absent,
        "{count} value without a row was read as missing, and no row holds a 0. Is it a zero?",
        "{count:,} values without a row were read as missing, and no row holds a 0. Are they zeros?",
    )
    return question("absent_values", wording, count=n_absent).with_reading("Read them as 0", absent="zero")
