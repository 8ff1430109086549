"""The step that gives cells the values that they stand for."""

import numpy as np

from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.repairs.wanted import WantedRepairs
from pca_dashboard.reading.roles.column_types import Contents
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.values.far_values import Ranges, read_far_values
from pca_dashboard.reading.values.gaps import ask_about_gaps, fill_zeros, find_ticks


def read_zeros(frame: Frame, contents: Contents, repairs: WantedRepairs) -> dict[str, int]:
    """Read gaps as zeros where the owner says so or the columns hold ticks, and ask where that may be meant.

    Return the number of such zeros in each column that has any.
    """
    log = repairs.log
    chosen = set(repairs.take("zero_columns", frame.names))
    if not repairs.first:  # in a few new rows, any column of 1s with a gap would pass for ticks
        chosen.update(find_ticks(frame, contents.measured, log))
    columns = np.zeros(len(frame.names), bool)
    if chosen:
        columns = np.array([name in chosen for name in frame.names])
        log.used["zero_columns"] = tuple(name for name in frame.names if name in chosen)
    if log.asked.gaps == "zero":
        columns |= _variables(frame, contents, log)
    zeros = fill_zeros(frame, columns, log.asked.missing_codes) if columns.any() else {}
    if log.used.get("kind") != "long":  # the pivot has asked about the values without a row
        ask_about_gaps(frame, contents.measured & _unscored(frame, log), log)
    return zeros


def read_missing_values(frame: Frame, measured: Ranges, log: ReadingLog) -> None:
    """Read as missing the numbers that stand for that, in every column of numbers outside an answer scale."""
    read_far_values(frame, (frame.grid.numbers > frame.grid.words) & _unscored(frame, log), measured, log)


def _variables(frame: Frame, contents: Contents, log: ReadingLog) -> Mask:
    """Return a mask of the columns that are variables, by default or by the owner's choice."""
    if not (roles := log.asked.roles):
        return contents.measured
    pairs = zip(frame.names, contents.measured.tolist(), strict=True)
    return np.array([roles[name] == "variable" if name in roles else measured for name, measured in pairs])


def _unscored(frame: Frame, log: ReadingLog) -> Mask:
    """Return a mask of the columns that belong to no answer scale, since a scale says what its cells mean."""
    scored = {name for scale in log.choices.scales for name in scale.columns}
    if not scored:
        return np.ones(len(frame.names), bool)
    return np.array([name not in scored for name in frame.names])
