"""Percentages among a table's variables. 12% is 12, but the same share may also be written as 0.12."""

from dataclasses import replace

import numpy as np

from pca_dashboard.messages import quote_list
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Floats, Mask
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.cells.numbers import NUMBER, PERCENT
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

# The percent units that a variable can have, each as the number that stands for 1%.
POINTS = 1.0
FRACTIONS = 0.01
LARGEST_FRACTION = 2.0  # numbers that are typically larger than this would be shares of over 200%
# Plain numbers are fractions if the percentages beside them are this many times larger, as 12% is beside 0.15
# but not beside 15. On a logarithmic axis, 10 is halfway between the same size and a hundred times it.
_HALFWAY = 10


def typical_size(values: Floats) -> Floats:
    """Return each column's mean absolute value, or NaN if it has none.

    Zeros are left out, since they are the same in any percent units.
    """
    sizes = np.abs(values)
    given = sizes > 0
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(sizes.sum(axis=0, where=given) / given.sum(axis=0))


def are_fractions(plain: float, points: float) -> bool:
    """Return True if numbers of the size `plain` are fractions, beside percentages of the size `points`."""
    return plain <= LARGEST_FRACTION and points >= _HALFWAY * plain


def read_percentages(frame: Frame, variables: Mask, log: ReadingLog) -> dict[str, float]:
    """Give each variable with percentages one kind of percent units, and return those by its name.

    The frame's values are converted in place.
    """
    grid = frame.grid
    way = log.asked.percentages or "match"
    signed = grid.count(PERCENT) * variables
    units = {}
    mixed = []
    for at in np.flatnonzero(signed).tolist():
        name = frame.names[at]
        units[name] = FRACTIONS if way == "fractions" else POINTS
        if way == "match" and signed[at] < grid.numbers[at] and _has_fractions(grid, at):
            units[name] = POINTS if 2 * signed[at] >= grid.numbers[at] else FRACTIONS
            mixed.append(name)
            if units[name] == POINTS:
                grid.values[grid.kinds[:, at] & PERCENT == 0, at] *= 100
        if units[name] == FRACTIONS:
            grid.values[grid.kinds[:, at] & PERCENT > 0, at] /= 100
    if units:
        log.used["percentages"] = way
    if mixed:
        converted = note(
            "mixed_percent_units",
            "In {variables}, some numbers have a % sign and others are far smaller. They were put on one "
            "scale, with 0.12 taken for 12%.",
            variables=quote_list(mixed),
        )
        log.share(converted)
        doubt = replace(converted, category="question")
        log.ask("percentages", doubt.with_reading("Take the numbers as written", percentages="points"))
    return units


def _has_fractions(grid: Grid, column: int) -> bool:
    """Return True if a column has fractions beside its percentages, as when only some cells are formatted."""
    values = grid.values[:, column]
    forms = grid.kinds[:, column] & (NUMBER | PERCENT)
    plain = typical_size(values[forms == NUMBER])
    points = typical_size(values[forms == NUMBER | PERCENT])
    return are_fractions(float(plain), float(points))
