"""The transforms that a recipe can hold, each with its words for the page and the methods paragraph."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from pca_core import transforms
from pca_core.arrays import Mask, Matrix, Progress
from pca_data.analysis.steps import Step
from pca_data.analysis.subtable import Subtable
from pca_data.errors import CannotAnalyse
from pca_data.messages import count


class Transform(Step):
    title: ClassVar[str]
    method: ClassVar[str]
    function: ClassVar[Callable[[Matrix], Matrix]]
    inverse: ClassVar[Callable[[Matrix], Matrix] | None] = None  # takes a mean back to the file's units

    def apply(self, part: Subtable) -> Subtable:
        try:
            return replace(part, values=type(self).function(part.values))
        except transforms.CannotTransform as error:
            raise CannotAnalyse(
                f"{part.located(error)} Leave that out, or choose another transform."
            ) from None

    def usable(self, part: Subtable) -> Mask:
        return ~transforms.undefined_rows(type(self).function, part.values)


class Log(Transform):
    title = "Log"
    method = "Values were replaced by their natural logarithms."
    unusable = "with a value of 0 or less, which has no logarithm"
    function = transforms.log
    inverse = transforms.inverse_log


class LogCpm(Transform):
    title = "Log counts per million"
    method = "Counts were converted to log2(counts per million + 1)."
    unusable = "with a negative count, or with no counts at all"
    function = transforms.log_cpm
    across_variables = True


class Snv(Transform):
    title = "SNV, for spectra"
    method = "Each sample was standardised across its variables (standard normal variate)."
    unusable = "whose values are all equal, which SNV cannot scale"
    function = transforms.snv
    across_variables = True


class Differences(Transform):
    title = "Row differences"
    method = "Each sample was replaced by its change from the one before."
    unusable = "with no date, or with no earlier row to take a difference from"
    across_rows = True

    def fit(self, part: Subtable, notes: list[str], progress: Progress) -> tuple[Step, Subtable]:
        if (undated := ~self.usable(part)).any():
            notes.append(
                f"Left out {count(undated.sum(), 'sample')} with no date: {part.sample_names(undated)}."
            )
        order = "file" if part.table.dates is None else "date"
        notes.append(
            f"Each sample is its change from the one before, in {order} order, so the first has none."
        )
        return self, self.apply(part).require_enough("after taking differences")

    def apply(self, part: Subtable) -> Subtable:
        part = part.keep_rows(self.usable(part))
        if part.table.dates is not None:
            part = part.keep_rows(np.argsort(part.table.dates[part.rows], kind="stable"))
        if len(part.rows) < 2:
            return part.keep_rows(np.arange(0))
        return replace(part, values=transforms.differences(part.values), rows=part.rows[1:])

    def usable(self, part: Subtable) -> Mask:
        dates = part.table.dates
        return np.ones(len(part.rows), bool) if dates is None else ~np.isnat(dates[part.rows])


TRANSFORMS: dict[str, Transform] = {
    "log": Log(),
    "logcpm": LogCpm(),
    "snv": Snv(),
    "differences": Differences(),
}
