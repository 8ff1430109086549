"""Numbers that stand for a missing value, such as −200 among temperatures or 9999 among weights."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from pca_dashboard.messages import listing, number, plural, quote_list
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask
from pca_dashboard.reading.cells.numbers import MISSING
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

# Numbers that people and instruments write for a missing value: 99 and −999.9, 888 and 9998, a well log's
# −999.25, the limits of 16 and 32 bits, and sizes that nothing measures.
_CUSTOMARY = re.compile(
    r"-?99+(?:\.9+)?|-9(?:\.9+)?|-?(?:777+|888+|99+[78])|-(?:66+|77|88|9[78]|999\.25|3276[78]|214748364[78])"
    r"|32767|65535|2147483647|-?(?:1|1\.7\d*|3\.40\d*|9\.9\d*)e\+(?:2\d|3\d+)"
)
_MOST_CODES = 3  # so many codes are peeled from each end, as −999 for "not asked" may lie beyond −888
_MOST_CANDIDATES = 20  # the number of extreme values that are examined, the most shared first
_EXAMINED_COLUMNS = 300  # the number of columns that show whether one of them is a code
_EXAMINED_ROWS = 5000  # the number of rows, evenly spaced, that show how a column's other values lie
# With fewer different values, as among 0s and 1s, any other is far from them by chance.
_FEWEST_OTHERS = 5
# A value is far if the gap to the others exceeds their range so many times. A long tail of incomes or counts
# reaches about as far as this.
_FAR = 1.0
# A negative value under values that are not is apart if the gap is so many times the usual step between them.
# So −1 is apart from ages of 18 to 80, but not from a goal difference of 0, 1, 2.
_STEPS_APART = 3
_LARGE_CODE = 50  # a smaller number, such as −1 or 3, may well be a point of a short scale or a class
# It speaks against a code, once for each of these, if so many times as many columns have another far value.
_OUTLIERS_PER_CODE = (2, 6)
_COLUMNS_PER_APART = 4  # a code lies apart in one in so many of its columns, but a top mark of 100 does not
_REPEATED = 3  # a measurement seldom has its far extreme this often
# Among thousands of skewed columns, such as genes, two share a far maximum by chance, and one ends at 999.
# Of more than `_FEW_COLUMNS` columns, a positive code must be the extreme of one in `_COLUMNS_PER_CODE`.
_FEW_COLUMNS = 100
_COLUMNS_PER_CODE = 20

# By a column's name, the lowest and the highest value that are known to be measured in it.
Ranges = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class _Code:
    """A number that may stand for a missing value, and the columns in which it is an extreme."""

    value: float
    columns: Indices


def read_far_values(frame: Frame, free: Mask, measured: Ranges, log: ReadingLog) -> None:
    """Make the numbers missing that stand for a missing value, in the columns that are marked `free`."""
    if log.asked.far_values == "read":
        return

    def ask(proposals: list[Proposal[_Code]], _: bool) -> Notice:
        columns = np.unique(np.concatenate([one.change.columns for one in proposals]))
        wording = plural(
            len(proposals),
            "{values} is read as missing, since it lies far from the other values of {columns}.",
            "{values} are read as missing, since they lie far from the other values of {columns}.",
        )
        values = listing([number(one.change.value, 10) for one in proposals])
        doubt = question(
            "far_values", wording, values=values, columns=quote_list([frame.names[at] for at in columns])
        )
        return doubt.with_reading("Use as measured", far_values="read")

    for _ in range(_MOST_CODES):
        known = [*log.asked.far_codes, *log.used.get("far_codes", ())]
        proposals = _proposals(frame, free, known, measured)
        codes = [one.change for one in decide("far_values", proposals, ask, log)]
        if not codes:
            return
        for code in codes:
            rows, places = np.nonzero(frame.grid.values[:, code.columns] == code.value)
            frame.grid.write(rows, code.columns[places], np.nan, MISSING)
        log.used["far_values"] = "missing"
        log.used["far_codes"] = tuple(sorted({*known, *(code.value for code in codes)}))


def columns_with_code(values: Floats, code: float) -> Indices:
    """Return the columns of a finished table in which a later row's `code` would be a missing value."""
    examined = values[:: -(-len(values) // _EXAMINED_ROWS)]
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    columns = (np.unique(column[np.isfinite(column)]) for column in np.vstack([examined, *ends]).T)
    return np.flatnonzero([code not in others and _may_be_code(others, code) for others in columns])


def _proposals(frame: Frame, free: Mask, known: list[float], measured: Ranges) -> Iterator[Proposal[_Code]]:
    """Yield a proposal for each extreme value that may be a code. Those that are `known` need no evidence."""
    low, high = (np.where(free, extreme, np.nan) for extreme in frame.grid.extremes)
    extremes = np.concatenate([low, high[high > low]])
    values, counts = np.unique(extremes[np.isfinite(extremes) & (extremes != 0)], return_counts=True)
    customary = np.array([_is_customary(value) for value in values.tolist()], bool)
    is_known = np.isin(values, known)
    is_common = counts * _COLUMNS_PER_CODE >= free.sum()
    suspect = is_known | (
        (customary | ((values % 1 == 0) & (((counts > 1) & (values >= _LARGE_CODE)) | (values < 0))))
        & ((values < 0) | is_common | (free.sum() <= _FEW_COLUMNS))
    )
    order = np.lexsort([-counts, ~customary, ~is_known])
    for value in values[order[suspect[order]][:_MOST_CANDIDATES]].tolist():
        columns = np.flatnonzero((low == value) | (high == value))
        if measured:
            ends = np.array([measured.get(frame.names[at], (np.nan, np.nan)) for at in columns])
            columns = columns[~((ends[:, 0] <= value) & (value <= ends[:, 1]))]
        evidence = [Evidence("known", Weight.PROOF)] if value in known else _evidence(frame, columns, value)
        if evidence:
            coded = [at for at in columns.tolist() if _may_be_code(_others(frame, at, value), value)]
            if coded:
                yield Proposal(_Code(value, np.array(coded)), evidence)


def _evidence(frame: Frame, columns: Indices, value: float) -> list[Evidence]:
    """Return the evidence that a value, which is an extreme of these columns, stands for a missing value."""
    others = {at: _others(frame, at, value) for at in columns[:_EXAMINED_COLUMNS].tolist()}
    others = {at: rest for at, rest in others.items() if len(rest) >= _FEWEST_OTHERS}
    far = [at for at, rest in others.items() if _is_far(rest, value)]
    below_zero = [at for at, rest in others.items() if _is_lone_negative(rest, value)]
    apart = sorted({*far, *below_zero})
    evidence = []
    if apart and _is_customary(value):
        evidence.append(Evidence("customary", Weight.SIGN))
    # One very large sample may have the same count in two columns, such as "asked" and "answered".
    rows = np.flatnonzero((frame.grid.values[:, apart] == value).any(axis=1))
    if len(apart) > 1 and (len(rows) > 1 or value < 0 or _is_customary(value)):
        evidence.append(Evidence("in_several_columns", Weight.SIGN))
    if below_zero:
        evidence.append(Evidence("only_negative_value", Weight.HINT))
    if any(np.count_nonzero(frame.grid.values[:, at] == value) >= _REPEATED for at in apart):
        evidence.append(Evidence("repeated", Weight.HINT))
    if apart:
        evidence += _by_chance(frame, value, len(apart) * len(columns) / min(len(columns), _EXAMINED_COLUMNS))
    return evidence


def _by_chance(frame: Frame, value: float, n_apart: float) -> Iterator[Evidence]:
    """Yield the evidence that chance sets a value apart in so many columns, as among few rows."""
    across = -(-len(frame.names) // _EXAMINED_COLUMNS)
    sample = frame.grid.values[:: -(-frame.height // _EXAMINED_ROWS), ::across]
    low, high = np.fmin.reduce(sample), np.fmax.reduce(sample)
    occurs = (sample == value).any(axis=0)
    is_inside = occurs & (low < value) & (value < high)
    if across * is_inside.sum() >= n_apart or across * occurs.sum() > _COLUMNS_PER_APART * n_apart:
        yield Evidence("measured_elsewhere", Weight.AGAINST)
    inner = np.where((sample == low) | (sample == high), np.nan, sample)
    inner_low, inner_high = np.fmin.reduce(inner), np.fmax.reduce(inner)
    if (low == value).any() or value < 0:
        has_outlier = (inner_low - low > _FAR * (high - inner_low)) & (low != value)
    else:
        has_outlier = (high - inner_high > _FAR * (inner_high - low)) & (high != value)
    for times in _OUTLIERS_PER_CODE:
        if across * has_outlier.sum() > times * n_apart:
            yield Evidence("other_outliers", Weight.AGAINST)


def _others(frame: Frame, column: int, value: float) -> Floats:
    """Return a column's different values in rising order, without this one and any that may be codes too."""
    step = -(-frame.height // _EXAMINED_ROWS)
    low, high = frame.grid.extremes
    found = np.unique([*frame.grid.values[::step, column], low[column], high[column]])
    found = found[np.isfinite(found) & (found != value)]
    for _ in range(_MOST_CODES - 1):
        end = 0 if value == low[column] else -1
        if len(found) > _FEWEST_OTHERS and _is_customary(found[end]):
            found = np.delete(found, end)
    return found


def _is_customary(value: float) -> bool:
    return bool(_CUSTOMARY.fullmatch(f"{value:.12g}"))


def _is_far(others: Floats, value: float) -> bool:
    """Return True if the gap between a value and the others, in rising order, exceeds their range."""
    return bool(max(others[0] - value, value - others[-1]) > _FAR * (others[-1] - others[0]))


def _is_lone_negative(others: Floats, value: float) -> bool:
    """Return True if the value is the only negative one, and does not continue the others' steps."""
    return bool(value < 0 <= others[0]) and _skips_steps(others, value)


def _skips_steps(others: Floats, value: float) -> bool:
    """Return True if the value is several steps from the others. A single other value has a step of 1."""
    step = np.median(np.diff(others)) if len(others) > 1 else 1
    return bool(max(others[0] - value, value - others[-1]) > _STEPS_APART * step)


def _may_be_code(others: Floats, code: float) -> bool:
    """Return True unless a code could just as well be measured in this column, as 999 among 600 to 990."""
    if not len(others):
        return True
    if abs(code) < _LARGE_CODE and not _skips_steps(others, code):
        return False
    return bool(code < 0 <= others[0]) or _is_far(others, code)
