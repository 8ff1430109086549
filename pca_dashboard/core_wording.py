"""The sentences for users about what the core refuses or concludes.

The core raises typed errors and returns enums, and its own messages are for programmers. This module is the
only place where those become text for the page, the API and the exports.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from pca_core.errors import CannotRotate, Cause, DataError
from pca_core.inference import stability
from pca_core.inference.rank_rules import Suggestion, Verdict
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import plural

REFUSALS: dict[Cause, str] = {
    # Any computation.
    Cause.NOT_FINITE: (
        "The value at index ({row}, {column}) is {value}, but every value must be finite: no NaN, no inf."
    ),
    # The decomposition.
    Cause.TABLE_TOO_SMALL: "PCA needs at least 2 samples and 1 variable, but the table is {rows}×{columns}.",
    Cause.ALL_CONSTANT: "Every variable is constant, so there is no variation to analyse.",
    Cause.TOO_LARGE_TO_ADD: "The values are too large to add up. Express them in larger units.",
    Cause.TOO_LARGE_TO_SQUARE: "The values are too large to square. Scale them, or use larger units.",
    Cause.TOO_SMALL_TO_SQUARE: "The values are too small to square. Scale them, or use smaller units.",
    # The transforms.
    Cause.LOG_DOMAIN: "The logarithm needs values above 0, but this one is {value:g}.",
    Cause.LOG1P_DOMAIN: "Log(1 + x) needs values above −1, but this one is {value:g}.",
    Cause.NEGATIVE_COUNT: "Counts and amounts cannot be negative, but this one is {value:g}.",
    Cause.NEGATIVE_PART: "The parts of a whole cannot be negative, but this one is {value:g}.",
    Cause.CPM_ZERO_TOTAL: "Counts per million need a total above 0, but all of this sample's values are 0.",
    Cause.DEPTH_ZERO_TOTAL: (
        "Counts at equal depth need a total above 0, but all of this sample's values are 0."
    ),
    Cause.HELLINGER_ZERO_TOTAL: (
        "The Hellinger transform needs a total above 0, but all of this sample's values are 0."
    ),
    Cause.SNV_CONSTANT_ROW: (
        "SNV divides by a sample's standard deviation, but all of this one's values are equal."
    ),
    Cause.MSC_ZERO_SLOPE: "MSC divides by a sample's slope against the mean spectrum, but this one's is 0.",
    Cause.WINDOW_TOO_WIDE: "A window of {value} needs as many variables, but there are {columns}.",
    Cause.TOO_FEW_TO_DIFFERENCE: "Differences need at least 2 samples, but there are {rows}.",
    # Measuring distances.
    Cause.CORRELATION_CONSTANT_ROW: (
        "The correlation distance is undefined for a sample whose values are all equal."
    ),
    Cause.BRAY_CURTIS_NEGATIVE: (
        "The Bray–Curtis distance needs values of 0 or more, but this one is {value:g}."
    ),
    Cause.BRAY_CURTIS_ZERO_TOTAL: (
        "The Bray–Curtis distance is undefined for a sample whose values are all 0."
    ),
    # Mapping distances.
    Cause.NOT_SQUARE: "Distances must form a square of 2 items or more, not {rows}×{columns}.",
    Cause.ALL_DISTANCES_ZERO: "All the distances are 0, so there is nothing to map.",
    Cause.DISTANCES_OUT_OF_RANGE: (
        "The distances are too large or too small to square. Express them in other units."
    ),
}
# For numpy's LinAlgError, which no check of the table can foresee.
NUMERICAL_FAILURE = "The computation did not converge, or met a singular matrix."


def refusal(error: DataError) -> str:
    """Return the sentence that says why the core refused a table. It names no sample and no variable."""
    rows, columns = error.shape or (None, None)
    return REFUSALS[error.cause].format(
        row=error.row, column=error.column, value=error.value, rows=rows, columns=columns
    )


@contextmanager
def refusals_worded() -> Iterator[None]:
    """Raise `CannotAnalyse`, with a sentence for users, if the core refuses a table or LAPACK fails on it."""
    try:
        yield
    except DataError as error:
        raise CannotAnalyse(refusal(error)) from None
    except np.linalg.LinAlgError:
        raise CannotAnalyse(NUMERICAL_FAILURE) from None


def rotation_refusal(error: CannotRotate) -> str:
    """Return the sentence that says why an oblique rotation was refused."""
    return (
        f"Under {error.method}, these {error.k} components overlap so much that they have no shares of their "
        "own."
    )


def why_no_intervals(count: int, variables: int, *, of_units: bool) -> str | None:
    """Return why intervals from `count` samples, or units, could not be trusted, or None if they can."""
    obstacle = stability.obstacle_to_intervals(count, variables)
    if obstacle is None:
        return None
    if obstacle is stability.Obstacle.TOO_FEW_SAMPLES:
        if of_units:
            wording = "With {count} units, 95% intervals cannot be trusted: they need {fewest} or more."
        else:
            wording = "With {count} samples, 95% intervals cannot be trusted: they need {fewest} or more."
    elif of_units:
        wording = (
            "With {variables:,} variables and only {count:,} units, 95% intervals cannot be trusted: they "
            "need at most {most} variables per unit."
        )
    else:
        wording = (
            "With {variables:,} variables and only {count:,} samples, 95% intervals cannot be trusted: they "
            "need at most {most} variables per sample."
        )
    return wording.format(
        count=count,
        variables=variables,
        fewest=stability.MIN_SAMPLES,
        most=stability.MAX_VARIABLES_PER_SAMPLE,
    )


def reason_for(suggestion: Suggestion) -> str:
    """Return the sentence that says how the comparison with noise led to the suggested k."""
    k = suggestion.k
    wordings = {
        Verdict.ROOM_FOR_ONE: (
            "This table has room for only one component, so there is no noise to compare it with."
        ),
        Verdict.ONLY_NOISE: (
            "No component stands out from noise: unrelated variables would give much the same scree plot."
        ),
        Verdict.BARELY_ABOVE_NOISE: (
            "No component stands out clearly from noise: the first is only just above what chance gives."
        ),
        Verdict.LEADING_ABOVE_NOISE: plural(
            k,
            "The first component holds more than unrelated variables would give by chance, and the next one "
            "does not.",
            "The first {k} components hold more than unrelated variables would give by chance, and the next "
            "one does not.",
        ),
        Verdict.ALL_ABOVE_NOISE: plural(
            k,
            "The first component holds more than unrelated variables would give by chance.",
            "The first {k} components hold more than unrelated variables would give by chance.",
        ),
        Verdict.CORRECTED: (
            "Component {k} is the last that stands clear of the noise, once the stronger components and each "
            "variable's own spread are allowed for."
        ),
    }
    return wordings[suggestion.verdict].format(k=k)
