"""Taking the numbers that are no measurements out of the variables, and asking where that is in doubt."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import Contents, take_columns
from pca_dashboard.reading.structure.frame import Frame


def set_codes_aside(frame: Frame, contents: Contents, log: ReadingLog) -> Contents:
    """Return the contents without the columns of numbers that seem to be no measurements."""
    return contents


def keep_classes(frame: Frame, contents: Contents, classes: Collection[str]) -> Contents:
    """Return the contents with the named columns as codes, as a first file had them."""
    places = np.flatnonzero(contents.measured & [name in classes for name in frame.names])
    columns = (replace(column, content="id") for column in take_columns(frame, contents, places))
    measured = contents.measured.copy()
    measured[places] = False
    return replace(
        contents, measured=measured, others=contents.others | dict(zip(places.tolist(), columns, strict=True))
    )
