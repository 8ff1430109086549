"""The errors that the core raises about the numbers it is given.

Each is a `ValueError`, and carries its facts as attributes, so that a caller can word it for its own readers.
The messages are for programmers. A wrong argument, such as an unknown scaling, raises a plain `ValueError`.
"""

from enum import Enum, unique


@unique
class Cause(Enum):
    """What is wrong with the numbers. Each value is a message, which the error fills from its attributes."""

    # NotFinite
    NOT_FINITE = (
        "The value at index ({row}, {column}) is {value}, but every value must be finite: no NaN, no inf."
    )

    # CannotDecompose
    TABLE_TOO_SMALL = "PCA needs at least 2 samples and 1 variable, but the table is {shape[0]}×{shape[1]}."
    ALL_CONSTANT = "Every variable is constant, so there is no variation to analyse."
    TOO_LARGE_TO_ADD = "The values are too large to add up. Express them in larger units."
    TOO_LARGE_TO_SQUARE = "The values are too large to square. Scale them, or use larger units."
    TOO_SMALL_TO_SQUARE = "The values are too small to square. Scale them, or use smaller units."

    # CannotTransform
    LOG_DOMAIN = "The logarithm needs values above 0, but this one is {value:g}."
    LOG1P_DOMAIN = "Log(1 + x) needs values above −1, but this one is {value:g}."
    NEGATIVE_COUNT = "Counts and amounts cannot be negative, but this one is {value:g}."
    NEGATIVE_PART = "The parts of a whole cannot be negative, but this one is {value:g}."
    CPM_ZERO_TOTAL = "Counts per million need a total above 0, but all of this sample's values are 0."
    DEPTH_ZERO_TOTAL = "Counts at equal depth need a total above 0, but all of this sample's values are 0."
    HELLINGER_ZERO_TOTAL = (
        "The Hellinger transform needs a total above 0, but all of this sample's values are 0."
    )
    SNV_CONSTANT_ROW = "SNV divides by a sample's standard deviation, but all of this one's values are equal."
    MSC_ZERO_SLOPE = "MSC divides by a sample's slope against the mean spectrum, but this one's is 0."
    WINDOW_TOO_WIDE = "A window of {value} needs as many variables, but there are {shape[1]}."
    TOO_FEW_TO_DIFFERENCE = "Differences need at least 2 samples, but there are {shape[0]}."

    # CannotMeasure
    CORRELATION_CONSTANT_ROW = (
        "The correlation distance is undefined for a sample whose values are all equal."
    )
    BRAY_CURTIS_NEGATIVE = "The Bray–Curtis distance needs values of 0 or more, but this one is {value:g}."
    BRAY_CURTIS_ZERO_TOTAL = "The Bray–Curtis distance is undefined for a sample whose values are all 0."

    # CannotMap
    NOT_SQUARE = "Distances must form a square of 2 items or more, not {shape[0]}×{shape[1]}."
    ALL_DISTANCES_ZERO = "All the distances are 0, so there is nothing to map."
    DISTANCES_OUT_OF_RANGE = (
        "The distances are too large or too small to square. Express them in other units."
    )


class DataError(ValueError):
    """A refusal of a table, with its `cause`.

    `row` and `column` count from 0, `value` is the number that was refused, and `shape` is the table's. Each
    is None if the cause does not involve it.
    """

    def __init__(
        self,
        cause: Cause,
        *,
        row: int | None = None,
        column: int | None = None,
        value: float | None = None,
        shape: tuple[int, ...] | None = None,
    ) -> None:
        # Unpickling calls the class with `args`, and then restores the attributes.
        super().__init__(cause)
        self.cause = cause
        self.row = row
        self.column = column
        self.value = value
        self.shape = shape

    def __str__(self) -> str:
        return self.cause.value.format(row=self.row, column=self.column, value=self.value, shape=self.shape)

    @property
    def reason(self) -> str:
        return str(self)


class NotFinite(DataError):
    """A cell holds NaN or an infinity."""


class CannotDecompose(DataError):
    """The table has no principal components, or none that floating point can hold."""


class CannotTransform(DataError):
    """A transform is undefined for a cell, a row or the whole table."""


class CannotMeasure(DataError):
    """A distance is undefined for a cell or a row."""


class CannotMap(DataError):
    """The distances cannot be mapped by multidimensional scaling."""


class CannotRotate(ValueError):
    """An oblique `method` has made the `k` components collapse into one another."""

    def __init__(self, method: str, k: int) -> None:
        super().__init__(method, k)
        self.method = method
        self.k = k

    def __str__(self) -> str:
        return (
            f"Under {self.method}, these {self.k} components overlap so much "
            "that they have no shares of their own."
        )


class NotNumbers(TypeError, ValueError):
    """The input cannot be converted to numbers.

    It has both base classes because numpy raises either of them, depending on the cell.
    """
