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
    TABLE_TOO_SMALL = "The table has the shape {shape}, but needs at least 2 samples and 1 variable."
    ALL_CONSTANT = "Every column is constant, so the total variance is 0."
    TOO_LARGE_TO_ADD = "The values are too large to add up in float64. Divide them by a constant."
    TOO_LARGE_TO_SQUARE = (
        "The values are too large to square in float64. Scale them, or divide by a constant."
    )
    TOO_SMALL_TO_SQUARE = (
        "The values are too small to square in float64. Scale them, or multiply by a constant."
    )

    # CannotTransform
    LOG_DOMAIN = "log needs values above 0, but got {value} at index ({row}, {column})."
    LOG1P_DOMAIN = "log1p needs values above -1, but got {value} at index ({row}, {column})."
    NEGATIVE_COUNT = "Counts must not be negative, but got {value} at index ({row}, {column})."
    NEGATIVE_PART = "clr takes no negative values, but got {value} at index ({row}, {column})."
    CPM_ZERO_TOTAL = "log_cpm divides by each row's total, which is 0 in row {row}."
    DEPTH_ZERO_TOTAL = "log_depth divides by each row's total, which is 0 in row {row}."
    HELLINGER_ZERO_TOTAL = "hellinger divides by each row's total, which is 0 in row {row}."
    SNV_CONSTANT_ROW = "snv divides by each row's standard deviation, but the values in row {row} are equal."
    MSC_ZERO_SLOPE = "msc divides by each row's slope against the reference, which is 0 in row {row}."
    WINDOW_TOO_WIDE = "A window of {value} is wider than the table, which has the shape {shape}."
    TOO_FEW_TO_DIFFERENCE = "differences needs at least 2 rows, but the table has the shape {shape}."

    # CannotMeasure
    CORRELATION_CONSTANT_ROW = "The correlation distance is undefined for row {row}, which is constant."
    BRAY_CURTIS_NEGATIVE = "braycurtis takes no negative values, but got {value} at index ({row}, {column})."
    BRAY_CURTIS_ZERO_TOTAL = "braycurtis is undefined for row {row}, whose total is 0."

    # CannotMap
    NOT_SQUARE = "The distances have the shape {shape}, but must be a square matrix of at least 2 rows."
    ALL_DISTANCES_ZERO = "All the distances are 0, so no eigenvalue is positive."
    DISTANCES_OUT_OF_RANGE = "The distances are too large or too small to square in float64."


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
        return f"The {self.method} rotation of {self.k} components is singular, or leaves one no variance."


class NotNumbers(TypeError, ValueError):
    """The input cannot be converted to numbers.

    It has both base classes because numpy raises either of them, depending on the cell.
    """
