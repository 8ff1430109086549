"""What the search for outliers found, in sentences that say no more than was tested."""

from dataclasses import dataclass

from pca_core.outliers.far_cells import few_of
from pca_core.outliers.flagging import Outliers
from pca_dashboard.messages import count, number, quoted
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers
from pca_dashboard.prepare.subtable import sample_name, sample_names

MOST_CELLS = 3  # this many outlying cells get a sentence each
FEWEST_SAMPLES = 10  # among fewer, even a tenfold error often goes unnoticed (benchmarks/alarms.py)


@dataclass(frozen=True)
class Verdict:
    """The number of outliers, and the sentences that report them."""

    count: int  # the number of outliers
    summary: str
    cells: list[str]  # a sentence for each of the first outliers that has a cell far from its column


def verdict(analysis: Analysis) -> Verdict | None:
    """Return the verdict on the fitted samples, or None if they cannot be tested."""
    found = outliers.named(analysis)
    if found is None:
        return None
    with_cells = found.far_cells.nonzero()[0][:MOST_CELLS]
    cells = [_far_cell(analysis, found, int(place)) for place in with_cells]
    return Verdict(len(found.rows), _summary(analysis, found), cells)


def _summary(analysis: Analysis, found: Outliers) -> str:
    """Return the sentences that name the outliers, or say what was looked for and not found."""
    n = len(analysis.x)
    if len(found.rows):
        names = sample_names(analysis.table, analysis.prepared.rows[found.rows])
        return (
            f"{count(len(found.rows), 'outlier')}, set far apart from the rest of the {n:,} samples: {names}."
        )
    if n < FEWEST_SAMPLES:
        return f"No outlier was found, but {n} samples are too few to rule one out."
    tested = (
        f"No outlier was found among the {n:,} samples. The test looks for up to {few_of(n):,} that a wide "
        "gap sets apart from the rest."
    )
    if not len(found.unusual):
        return tested
    names = sample_names(analysis.table, analysis.prepared.rows[found.unusual])
    return f"{tested} Not set apart, but farther out than normal values would lie: {names}."


def _far_cell(analysis: Analysis, found: Outliers, place: int) -> str:
    """Return the sentences on the farthest cell of the outlier at this place in the list."""
    row, column = found.rows[place], found.columns[place]
    recipe = analysis.fit.recipe
    sample = quoted(sample_name(analysis.table, analysis.prepared.rows[row]))
    variable = quoted(analysis.variables[column])
    value = number(analysis.x[row, column])
    low, high = number(found.ranges.low[column]), number(found.ranges.high[column])
    if recipe.transforms or recipe.batch:
        farthest = f"In {sample}, {variable} is {value} once prepared, where most lie from {low} to {high}."
    else:
        farthest = f"In {sample}, {variable} is {value}, where most lie from {low} to {high}."
    if others := int(found.far_cells[place]) - 1:
        return f"{farthest} It is also far out in {count(others, 'other variable')}."
    return farthest
