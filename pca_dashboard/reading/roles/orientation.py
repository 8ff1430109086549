"""Noticing that a table which is read with its samples in rows may have them in columns."""

from pca_dashboard.limits import Limits
from pca_dashboard.messages import quoted
from pca_dashboard.notices import question
from pca_dashboard.reading.cells.vocabulary import FEATURES, is_called
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import Contents
from pca_dashboard.reading.structure.frame import Frame


def offer_swap(frame: Frame, contents: Contents, limits: Limits, log: ReadingLog) -> None:
    """Ask whether the samples are in the columns, if the table looks that way and can be swapped."""
    if frame.gct or is_called(frame.typed[0], FEATURES):
        wording = "Each {heading} is read as a sample. Are the samples in the columns?"
        doubt = question("samples_in_columns", wording, heading=quoted(frame.names[0]))
        log.ask("transpose", doubt.with_reading("Samples are in columns", transpose=True))
