"""From a table to the matrix that is decomposed: leave out, transform, keep the most variable, fill."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core import missing, transforms
from pca_core.arrays import CellError, Indices, Mask, Matrix, Progress
from pca_data.errors import CannotAnalyse
from pca_data.messages import count, listing
from pca_data.table import Table
from pca_data.view import Fit, Transform

TRANSFORM_NAMES: dict[Transform, str] = {
    "none": "None",
    "log": "Log",
    "logcpm": "Log counts per million",
    "snv": "SNV, for spectra",
    "differences": "Row differences",
}
ROW_TRANSFORMS = {"log": transforms.log, "logcpm": transforms.log_cpm, "snv": transforms.snv}


@dataclass(frozen=True)
class Prepared:
    values: Matrix | None  # None when they are the table's own, which need no copy
    rows: Indices  # the table's row behind each row here
    columns: Indices  # the table's variable behind each column here
    transformed: Indices  # the variables that went into the transform
    filled_rows: Mask
    filled_cells: int
    notes: list[str]


@dataclass(frozen=True)
class Subtable:
    """Part of a table, and where it came from."""

    table: Table
    values: Matrix
    rows: Indices
    columns: Indices

    @classmethod
    def whole(cls, table: Table) -> "Subtable":
        n, p = table.values.shape
        return cls(table, table.values, np.arange(n), np.arange(p))

    def keep_rows(self, keep: Mask | Indices) -> "Subtable":
        if keep.dtype == bool and keep.all():
            return self
        return replace(self, values=self.values[keep], rows=self.rows[keep])

    def keep_columns(self, keep: Mask | Indices) -> "Subtable":
        if keep.dtype == bool and keep.all():
            return self
        chosen = np.arange(len(self.columns))[keep]
        return replace(self, values=self.values.take(chosen, axis=1), columns=self.columns[chosen])

    def sample_names(self, which: Mask) -> str:
        return sample_names(self.table, self.rows[which])

    def variable_names(self, which: Mask) -> str:
        columns = self.columns[which]
        return listing((self.table.variables[column] for column in columns), len(columns))


def sample_name(table: Table, row: int | np.intp) -> str:
    """As it reads in a sentence."""
    name = table.labels.iloc[int(row), 0] if len(table.labels.columns) else ""
    return str(name) or f"row {row + 1}"


def sample_names(table: Table, rows: Indices) -> str:
    return listing((sample_name(table, row) for row in rows), len(rows))


def prepare(
    table: Table, fit: Fit, without_rows: Mask, without_variables: Mask, progress: Progress
) -> Prepared:
    notes: list[str] = []
    block = Subtable.whole(table).keep_rows(~without_rows).keep_columns(~without_variables)
    _require_table(block, "after those that you left out")
    block = _set_aside_empty(block, notes)
    transformed = block.columns
    block = transform(block, fit.transform, notes)
    if fit.transform == "differences":
        _require_table(block, "after taking differences")
        block = _set_aside_empty(block, notes)  # a gap now spoils two rows
    if 0 < fit.top < len(block.columns):
        block = block.keep_columns(transforms.most_variable(block.values, fit.top))
    block, gaps = _handle_missing(block, fit, notes, progress)
    return Prepared(
        values=None if block.values is table.values else block.values,
        rows=block.rows,
        columns=block.columns,
        transformed=transformed,
        filled_rows=gaps > 0,
        filled_cells=int(gaps.sum()),
        notes=notes,
    )


def transform(block: Subtable, name: Transform, notes: list[str]) -> Subtable:
    if name == "none":
        return block
    if name == "differences":
        return _differences(block, notes)
    try:
        return replace(block, values=ROW_TRANSFORMS[name](block.values))
    except transforms.CannotTransform as error:
        where = place(block.table, block.rows, block.columns, error)
        raise CannotAnalyse(f"{where} Leave that out, or choose another transform.") from None


def place(table: Table, rows: Indices, columns: Indices, error: CellError) -> str:
    """The error's reason, after the names of its column and sample."""
    parts = (
        "" if error.column is None else f"column “{table.variables[columns[error.column]]}”",
        "" if error.row is None else f"sample “{sample_name(table, rows[error.row])}”",
    )
    where = ", ".join(filter(None, parts))
    return f"In {where}: {error.reason}" if where else error.reason


def _differences(block: Subtable, notes: list[str]) -> Subtable:
    dates = block.table.dates
    if dates is not None:
        undated = np.isnat(dates[block.rows])
        if undated.any():
            notes.append(
                f"Left out {count(undated.sum(), 'sample')} with no date: {block.sample_names(undated)}."
            )
            block = block.keep_rows(~undated)
        block = block.keep_rows(np.argsort(dates[block.rows], kind="stable"))
    if len(block.rows) < 2:
        return block.keep_rows(np.arange(0))
    order = "file" if dates is None else "date"
    notes.append(f"Each sample is its change from the one before, in {order} order, so the first has none.")
    return replace(block, values=transforms.differences(block.values), rows=block.rows[1:])


def _set_aside_empty(block: Subtable, notes: list[str]) -> Subtable:
    gaps = np.isnan(block.values)
    if not gaps.any():
        _require_table(block, "")
        return block
    blank = np.asarray(gaps.all(axis=1))  # these say nothing about how empty a variable is
    sparse = 2 * (gaps.sum(axis=0) - blank.sum()) > len(gaps) - blank.sum()
    if sparse.any():
        notes.append(
            f"Set aside {count(sparse.sum(), 'variable')} with more than half of the cells empty: "
            f"{block.variable_names(sparse)}."
        )
        blank = np.asarray(gaps[:, ~sparse].all(axis=1))
    if blank.any():
        notes.append(f"Set aside {count(blank.sum(), 'sample')} with no value: {block.sample_names(blank)}.")
    block = block.keep_columns(~sparse).keep_rows(~blank)
    _require_table(block, "once the mostly empty ones are set aside")
    return block


def _handle_missing(
    block: Subtable, fit: Fit, notes: list[str], progress: Progress
) -> tuple[Subtable, Indices]:
    """The block without gaps, and the number of cells filled in each of its rows."""
    gaps = np.isnan(block.values).sum(axis=1)
    cells, incomplete = int(gaps.sum()), gaps > 0
    if not cells:
        return block, gaps
    if fit.missing == "drop":
        notes.append(
            f"Left out {incomplete.sum():,} of {count(len(gaps), 'sample')} for missing cells: "
            f"{block.sample_names(incomplete)}."
        )
        block = block.keep_rows(~incomplete)
        _require_table(block, "once incomplete samples are dropped; fill the missing values instead")
        return block, gaps[~incomplete]
    share = cells / block.values.size
    amount = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    filled = f"Filled {count(cells, 'missing cell')} ({amount}) in {count(incomplete.sum(), 'sample')}"
    if fit.missing == "mean":
        notes.append(f"{filled} with each variable's mean, which weakens correlations.")
        return replace(block, values=missing.fill_mean(block.values)), gaps
    result = missing.fill_iterative(block.values, scaling=fit.scaling, progress=progress)
    unsettled = "" if result.converged else " It had not fully settled when it was stopped."
    notes.append(f"{filled} by iterative PCA of rank {result.rank}.{unsettled}")
    return replace(block, values=result.values), gaps


def _require_table(block: Subtable, when: str) -> None:
    n, p = block.values.shape
    if p == 0:
        raise CannotAnalyse(f"No variable is left {when}".rstrip() + ".")
    if n < 2:
        raise CannotAnalyse(f"PCA needs at least 2 samples, and has {n} {when}".rstrip() + ".")
