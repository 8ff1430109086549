"""The transforms that a recipe can hold, each with its words for the page and the methods paragraph."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import ClassVar

import numpy as np

from pca_core.arrays import EPSILON, Indices, Mask, Matrix, Progress, Vector
from pca_core.errors import CannotTransform
from pca_core.prepare import rounding, transforms
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.messages import number, plural
from pca_dashboard.notices import Notice, note
from pca_dashboard.prepare.steps import Step
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.view import FitSettings


class Refused(CannotAnalyse):
    """A transform's refusal of a table.

    `instead` has the names of other transforms that could take its place, by the label of their button.
    """

    def __init__(self, text: str, instead: dict[str, list[str]]) -> None:
        super().__init__(text)
        self.instead = instead


class Transform(Step):
    """A step that replaces the values by a function of them. Its fields are that function's parameters."""

    name: ClassVar[str]  # as a link and the exported model write it
    title: ClassVar[str]  # as the page shows it
    use: ClassVar[str]  # what it is for, which continues a menu entry such as "Log, for"
    advice: ClassVar[str] = "Leave that out, or choose another step."  # follows its refusal of a table
    function: ClassVar[Callable[..., Matrix]]
    error_bounds: ClassVar[Callable[..., Matrix]]  # gives bounds on the rounding in the function's results
    inverse: ClassVar[Callable[[Matrix], Matrix] | None] = None  # takes a mean back to its own units
    makes_gaps: ClassVar[bool] = False  # whether it can add missing values

    @classmethod
    def of(cls, settings: FitSettings) -> "Transform":
        """Return the transform, with each field that is named like a setting taking that setting's value."""
        return cls(**settings.model_dump(include={field.name for field in fields(cls)}))

    @property
    def method(self) -> str:
        """The transform's sentence in the methods paragraph."""
        raise NotImplementedError

    @property
    def reach(self) -> int:
        """How many columns apart two results can be, and still share a cell through smoothing."""
        return 0

    def apply(self, part: Subtable) -> Subtable:
        """Return the transformed rows with bounds on their rounding, or raise `Refused`."""
        try:
            values = type(self).function(part.values, **vars(self))
        except CannotTransform as error:
            raise Refused(f"{part.located(error)} {self.advice}", self.alternatives(part)) from None

        def bounds(positions: Indices) -> Matrix:
            before, after = part.values[positions], values[positions]
            return type(self).error_bounds(before, part.errors(positions), after, **vars(self))

        return replace(part, values=values, bounds=bounds)

    def usable(self, part: Subtable) -> Mask:
        """Return the rows for which the function is defined."""
        return ~transforms.undefined_rows(type(self).function, part.values, **vars(self))

    def alternatives(self, part: Subtable) -> dict[str, list[str]]:
        """Return the transforms to offer for rows that this one refuses, by the label of their button."""
        return {}


class Log(Transform):
    """The natural logarithm."""

    name = "log"
    title = "Log"
    use = "skewed values"
    method = "Values were replaced by their natural logarithms."
    unusable = "with a value of 0 or less, which has no logarithm"
    function = transforms.log
    error_bounds = rounding.log
    inverse = transforms.inverse_log

    def alternatives(self, part: Subtable) -> dict[str, list[str]]:
        """Offer two ways around zeros, or none if a value is negative."""
        if np.fmin.reduce(part.values, axis=None) < 0:
            return {}
        return {"Use Log(1 + x)": [Log1p.name], "Treat zeros as missing": [ZerosAsMissing.name, self.name]}


class Log1p(Transform):
    """The natural logarithm of 1 + x."""

    name = "log1p"
    title = "Log(1 + x)"
    use = "skewed values with zeros"
    method = "Each value x was replaced by ln(1 + x)."
    unusable = "with a value of −1 or less"
    function = transforms.log1p
    error_bounds = rounding.log1p


class ZerosAsMissing(Transform):
    """The transform that turns zeros into missing values."""

    name = "zeros_as_missing"
    title = "Zeros as missing"
    use = "what was not detected"
    method = "Zeros were treated as missing."
    function = transforms.zeros_as_missing
    error_bounds = rounding.unchanged
    makes_gaps = True


class LogCpm(Transform):
    """The logarithm of counts per million of each sample's total."""

    name = "logcpm"
    title = "Log counts per million"
    use = "sequencing"
    method = "Counts were converted to log2(counts per million + 1)."
    unusable = "with a negative count, or with no counts at all"
    function = transforms.log_cpm
    error_bounds = rounding.log_cpm
    across_variables = True


@dataclass(frozen=True)
class LogDepth(Transform):
    """The logarithm of counts, once every sample has been brought to the same total."""

    depth: float = 1.0  # the smallest positive total among the fitted samples

    name = "logdepth"
    title = "Log counts at equal depth"
    use = "shallow or uneven sequencing"
    method = "Counts were scaled to the smallest sample total, and converted to log2(count + 2)."
    unusable = LogCpm.unusable
    function = transforms.log_depth
    error_bounds = rounding.log_depth
    across_variables = True

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Learn the smallest total, and return the fitted step and the transformed rows."""
        totals = np.sum(part.values, axis=1, where=~np.isnan(part.values))
        if not (totals > 0).any():
            return self, self.apply(part)
        step = LogDepth(float(totals[totals > 0].min()))
        notices.append(
            note(
                "equal_depth",
                "Scaled each sample's counts to a total of {depth}, the smallest, which is that of {names}.",
                depth=number(step.depth),
                names=part.sample_names(totals == step.depth),
            )
        )
        return step, step.apply(part)


class Hellinger(Transform):
    """The square root of each value's share of its sample's total."""

    name = "hellinger"
    title = "Hellinger"
    use = "species counts"
    method = "Each value was replaced by the root of its share of the sample's total (Hellinger)."
    unusable = "with a negative value, or with zeros alone"
    function = transforms.hellinger
    error_bounds = rounding.hellinger
    across_variables = True


@dataclass(frozen=True)
class Clr(Transform):
    """The centred log-ratio: the logarithm of each value over its sample's geometric mean."""

    zero: float = 1.0  # what zeros are replaced by: half the smallest positive fitted value

    name = "clr"
    title = "Centred log-ratio"
    use = "parts of a whole"
    method = "Values were replaced by their centred log-ratios."
    unusable = "with a negative value"
    function = transforms.clr
    error_bounds = rounding.clr
    across_variables = True

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Learn what to replace zeros by, and return the fitted step and the transformed rows."""
        smallest = np.min(part.values, where=part.values > 0, initial=np.inf)
        step = Clr(float(smallest) / 2) if smallest < np.inf else self
        if zeros := int(np.count_nonzero(part.values == 0)):
            wording = plural(
                zeros,
                "Set 1 zero to {value}, half the smallest positive value, for the log-ratios.",
                "Set {count:,} zeros to {value}, half the smallest positive value, for the log-ratios.",
            )
            notices.append(note("zeros_replaced", wording, count=zeros, value=number(step.zero)))
        return step, step.apply(part)


class Snv(Transform):
    """The standard normal variate, which standardises each sample across its variables."""

    name = "snv"
    title = "SNV"
    use = "scatter in spectra"
    method = "Each sample was standardised across its variables (standard normal variate)."
    unusable = "whose values are all equal, which SNV cannot scale"
    function = transforms.snv
    error_bounds = rounding.snv
    across_variables = True


@dataclass(frozen=True)
class Msc(Transform):
    """Multiplicative scatter correction, which removes each sample's offset and slope against a reference."""

    reference: Vector | None = None  # the mean spectrum of the fitted samples

    name = "msc"
    title = "MSC"
    use = "scatter in spectra"
    method = "Each sample was corrected against the mean spectrum (multiplicative scatter correction)."
    unusable = "with no slope against the mean spectrum, which MSC divides by"
    function = transforms.msc
    error_bounds = rounding.msc
    across_variables = True

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Learn the mean spectrum, and return the fitted step and the corrected rows."""
        step = Msc(transforms.observed_means(part.values)[0])
        return step, step.apply(part)


@dataclass(frozen=True)
class Savgol(Transform):
    """The Savitzky–Golay filter, which smooths or differentiates each sample along its variables."""

    window: int
    derivative: int

    name = "savgol"
    title = "Savitzky–Golay"
    use = "derivatives and smoothing"
    advice = "Choose a smaller one."  # its only refusal is of a window that is too wide
    function = transforms.savgol
    error_bounds = rounding.savgol
    across_variables = True

    @property
    def method(self) -> str:
        """The sentence for the methods paragraph, with the derivative and the window."""
        done = ["smoothed", "replaced by its first derivative", "replaced by its second derivative"]
        return f"Each sample was {done[self.derivative]} (Savitzky–Golay, degree 2, window {self.window})."

    @property
    def reach(self) -> int:
        """How many columns apart two results can be, and still share a cell."""
        return 3 * (self.window // 2)  # at either end, half a window of results shares the first window

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return this step and the filtered rows, with a note if the filter crosses left-out variables."""
        after_gap = np.diff(part.columns, prepend=part.columns[0]) > 1
        if after_gap.any():
            wording = (
                "Savitzky–Golay ran across the variables that are left out before {names}, so the values "
                "near there mix both sides."
            )
            notices.append(note("smoothed_across_gap", wording, names=part.variable_names(after_gap)))
        return self, self.apply(part)


class RowDifferences(Transform):
    """The change of each row from the one before, in date order or else in file order."""

    name = "differences"
    title = "Row differences"
    use = "series"
    method = "Each sample was replaced by its change from the one before."
    unusable = "with no date, or with no earlier row to take a difference from"
    across_rows = True
    makes_gaps = True  # one missing value spoils two differences

    def fit(self, part: Subtable, notices: list[Notice], progress: Progress) -> tuple[Step, Subtable]:
        """Return this step and the differences, with notes on the order and on rows without a date."""
        undated = ~self.usable(part)
        if count := int(undated.sum()):
            wording = plural(
                count,
                "Left out 1 sample with no date: {names}.",
                "Left out {count:,} samples with no date: {names}.",
            )
            notices.append(note("undated_samples", wording, count=count, names=part.sample_names(undated)))
        if part.table.dates is None:
            wording = "Each sample is its change from the one before, in file order, so the first has none."
        else:
            wording = "Each sample is its change from the one before, in date order, so the first has none."
        notices.append(note("row_differences", wording))
        return self, self.apply(part).require_enough("after taking differences")

    def apply(self, part: Subtable) -> Subtable:
        """Return the differences. Each belongs to the later of its two rows, so the first row has none."""
        part = part.keep_rows(self.usable(part))
        if part.table.dates is not None:
            part = part.keep_rows(np.argsort(part.table.dates[part.rows], kind="stable"))
        if len(part.rows) < 2:
            return part.keep_rows(np.arange(0))
        values = transforms.differences(part.values)

        def bounds(positions: Indices) -> Matrix:
            return part.errors(positions) + part.errors(positions + 1) + EPSILON * np.abs(values[positions])

        return replace(part, values=values, rows=part.rows[1:], bounds=bounds)

    def usable(self, part: Subtable) -> Mask:
        """Return which rows have a date, or all rows if the table has no dates."""
        dates = part.table.dates
        return np.ones(len(part.rows), bool) if dates is None else ~np.isnat(dates[part.rows])


TRANSFORMS: dict[str, type[Transform]] = {
    kind.name: kind
    for kind in (
        Log,
        Log1p,
        ZerosAsMissing,
        LogCpm,
        LogDepth,
        Hellinger,
        Clr,
        Snv,
        Msc,
        Savgol,
        RowDifferences,
    )
}
