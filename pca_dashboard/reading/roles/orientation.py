"""Noticing that a table which is read with its samples in rows may have them in columns."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_dashboard.limits import Limits
from pca_dashboard.notices import Notice, check, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask, Strings, matches
from pca_dashboard.reading.cells import orientation_words as words
from pca_dashboard.reading.cells import vocabulary
from pca_dashboard.reading.cells.dates import parse_dates
from pca_dashboard.reading.cells.numbers import NUMBER, WORD
from pca_dashboard.reading.cells.vocabulary import is_called, plain_names
from pca_dashboard.reading.decision import Confidence, Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.column_types import Contents, is_counter
from pca_dashboard.reading.roles.descriptors import likeness, propose_descriptors, series_of, spaced
from pca_dashboard.reading.roles.transpose import has_axis_heading, is_ordered_axis, sample_columns
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.reading.structure.header_search import UNIT_CELL
from pca_dashboard.reading.structure.numeric_header import EARLIEST_YEAR, LATEST_YEAR

_GLANCE_ROWS = 500  # the numbers of rows and of columns, evenly spaced, that are looked at
_GLANCE_COLUMNS = 100
_TOP_ROWS = 30  # the number of first rows that are searched for annotations
_NAME_COLUMNS = 6  # the number of columns of text or ids that are searched for the names of features
_FEWEST = 3  # a swap is offered only if it gives this many samples, and this many variables that vary
_MOST = 0.7  # names or cells are of a kind if this share of them is
_ALIKE_SHARE = 0.6  # columns are of one kind if one of them is like this share of them

# A word such as "control" must be in this many names, and this share of them. One "Wt" is a weight.
_FEWEST_CALLED = 2
_CALLED_SHARE = 0.3
# Repeated measurements are numbered too, as "bp1" to "bp4" are. So a single series of names counts only above
# `_MANY_ROWS` rows, or if the largest `_TAIL` of the rows are `_MAGNITUDE` times the smallest.
_MANY_ROWS = 1000
_TAIL = 0.1
_MAGNITUDE = 15

# The rows differ as variables do if they explain this share of the variance, in logarithms, that the columns
# leave. Repeated measurements of people seldom reach it.
_ROW_SHARE = 0.8
# The smaller share is enough if the largest row is `_ROW_SIZES` times the smallest, as in Hald's cement.
_ROW_SHARE_IF_SIZED = 0.5
_ROW_SIZES = 4
_LOG_OFFSET = 0.05  # this quantile of the positive values is added, so that zeros have a logarithm
# Firms by years have such rows too. So they are a sign only in a table with at least `_WIDE_COLUMNS` columns,
# and `_WIDE_RATIO` for each row, whose rows vary `_ROW_VARIANCE_RATIO` times as much as its columns.
_WIDE_COLUMNS = 10
_WIDE_RATIO = 2
_ROW_VARIANCE_RATIO = 10
# They are also a sign in a table shaped like counts of genes: thousands of rows, some of them mostly zero.
_FEWEST_GENES = 2000
_GENES_PER_SAMPLE = 20
_ZERO_GENES = 0.05

_REASONS = {
    "declared": "The file's format has a column for each sample.",
    "axis": "The first column runs like a scale, such as wavelengths.",
    "features": "The rows are named like things that were measured.",
    "annotations": "A row of text sorts the columns into groups.",
    "sample_names": "The columns are named like samples.",
    "unlike_rows": "The columns look alike, while the rows differ as variables do.",
}


def offer_swap(frame: Frame, contents: Contents, limits: Limits, log: ReadingLog) -> None:
    """Ask whether the samples are in the columns, if the table looks that way and can be swapped."""
    if not log.is_open("transpose") or frame.height < _FEWEST:
        return
    ignored = {*log.asked.ignore, *(name for name, role in log.asked.roles.items() if role == "ignored")}
    numeric = sample_columns(frame, contents)
    samples = numeric.copy()
    if not frame.gct:
        if is_ordered_axis(frame):
            numeric[0] = samples[0] = False
        for descriptor in propose_descriptors(frame, numeric):
            samples[descriptor.change] = descriptor.weight < Confidence.POSSIBLE
    n_descriptors = int(numeric.sum() - samples.sum())
    if ignored:
        samples &= [name not in ignored for name in frame.names]
    columns = spaced(np.flatnonzero(samples), _GLANCE_COLUMNS)
    values = frame.grid.values[np.ix_(spaced(np.arange(frame.height), _GLANCE_ROWS), columns)]
    if len(columns) < _FEWEST or (np.fmax.reduce(values, 1) > np.fmin.reduce(values, 1)).sum() < _FEWEST:
        return
    if frame.gct:
        evidence = [Evidence("declared", Weight.PROOF)]
    elif (likeness(values) > 0).mean(axis=0).max() < _ALIKE_SHARE and not _is_annotated(frame, columns):
        # Unlike columns are variables, unless a row groups them: samples of centred markers differ too.
        return
    else:
        evidence = [
            *_about_rows(frame, contents, samples, columns),
            *_about_names(frame, columns, values),
            *_about_values(values, frame.height, int(samples.sum())),
        ]
        if n_descriptors >= samples.sum():
            evidence.append(Evidence("unlike_columns", Weight.AGAINST))
    proposal = Proposal(None, evidence)
    if max(frame.height, len(frame.grid.lengths)) <= limits.columns:
        decide("transpose", [proposal], _word, log)
    elif proposal.weight >= Confidence.CERTAIN:
        wording = (
            "The samples seem to be in the columns, but each row is read as one: a table can be swapped only "
            "if it has at most {limit:,} rows. Leave out some rows and upload it again."
        )
        log.share(check("too_long_to_swap", wording, limit=limits.columns))


def _word(proposals: list[Proposal[None]], _in_force: bool) -> Notice:
    """Return the question that offers the swap, with the strongest reason for it."""
    reason = _REASONS[proposals[0].reason]
    wording = " ".join(["Each row is read as a sample.", reason, "Are the samples in the columns?"])
    return question("samples_in_columns", wording).with_reading("Samples are in columns", transpose=True)


def _about_rows(frame: Frame, contents: Contents, samples: Mask, columns: Indices) -> Iterator[Evidence]:
    """Yield the evidence in what names and describes the rows. `columns` are some of the `samples`."""
    is_annotated = _is_annotated(frame, columns)
    if is_annotated:
        yield Evidence("annotations", Weight.SIGN)
    leading = [column for column in contents.others.values() if column.leading][:_NAME_COLUMNS]
    if any(column.dates for column in leading) or _is_time(frame.typed[0]):
        yield Evidence("times_down", Weight.AGAINST)
    elif is_ordered_axis(frame):
        if has_axis_heading(frame):
            yield Evidence("axis", Weight.SIGN)
        elif not (np.abs(np.diff(frame.grid.values[:, 0])) == 1).all() or _is_long_scale(frame):
            yield Evidence("axis", Weight.HINT)
    if _lists_features(frame, contents, samples):
        yield Evidence("features", Weight.SIGN)
    elif is_called(frame.typed[0], words.SAMPLE_HEADING) and not is_annotated:
        yield Evidence("samples_down", Weight.AGAINST)


def _is_time(heading: str) -> bool:
    """Return True for a heading such as "Time (s)", but not for "Retention time"."""
    return is_called(heading, words.TIME) and not is_called(heading, words.FEATURE)


def _is_long_scale(frame: Frame) -> bool:
    """Return True if a first column that goes in steps of one is a scale, such as 400 to 700, not a count."""
    first = frame.grid.values[:, 0]
    return not is_counter(first) and not EARLIEST_YEAR <= first.min() <= first.max() <= LATEST_YEAR


def _lists_features(frame: Frame, contents: Contents, samples: Mask) -> bool:
    """Return True if a column beside the samples lists features, by its heading or by its cells."""
    rows = spaced(np.arange(frame.height), _GLANCE_ROWS)
    for at in np.flatnonzero(~samples)[:_NAME_COLUMNS].tolist():
        heading = frame.typed[at]
        cells = frame.grid.text(rows, at).to_pylist()
        is_number = frame.grid.numbers[at] > frame.grid.words[at]
        if len(set(cells)) < _MOST * len(cells):
            # Only variables differ in their units of measurement.
            if is_called(heading, vocabulary.UNITS) and len(set(cells)) > 1:
                return True
        elif is_called(heading, words.FEATURE):
            # A food's "Protein" is a measurement, and a peak's "m/z" is its name.
            if not contents.measured[at] or at == 0 or is_called(heading, words.DESCRIPTOR):
                return True
        elif not is_number:
            names = plain_names(cells)
            if _are_mostly(names, words.FEATURE_ID, words.ELEMENT) or len(_units(cells)) >= _FEWEST:
                return True
    return False


def _is_annotated(frame: Frame, columns: Indices) -> bool:
    """Return True if a row of text, in the header or under it, sorts these columns into groups."""
    top = frame.grid.top(_TOP_ROWS, columns)
    places = frame.grid.columns[columns]
    # Where the names repeat, the further rows tell variables apart, as in "Spring low" and "Autumn low".
    has_names = bool(frame.header) and len({frame.header[0][at] for at in places}) == len(places)
    rows = [[row[at] for at in places] for row in frame.header[1:] if has_names]
    worded = (top.has(WORD).mean(axis=1) >= _MOST) & ~top.has(NUMBER).any(axis=1)
    rows += [top.row_text(row) for row in np.flatnonzero(worded).tolist()]
    for row in rows:
        cells = [cell for cell in row if cell]
        levels = set(cells)
        is_groups = len(cells) >= _MOST * len(row) and 1 < len(levels) <= len(cells) / 2
        n_units = sum(bool(UNIT_CELL.fullmatch(level)) for level in levels)
        if is_groups and n_units <= len(levels) / 2:  # beside "f", "m" is no metre
            return True
    return False


def _about_names(frame: Frame, columns: Indices, values: Floats) -> Iterator[Evidence]:
    """Yield the evidence in the names of these columns. `values` are some of their rows."""
    typed = [frame.typed[at] for at in columns]
    names = plain_names(typed)
    n_called = matches(names, words.SAMPLE).sum()
    n_series = _count_series(names)
    if _are_mostly(names, words.SAMPLE_FILE) or n_called >= max(_FEWEST_CALLED, _CALLED_SHARE * len(names)):
        yield Evidence("sample_names", Weight.SIGN)
    elif _are_times(typed, names):
        yield Evidence("times_across", Weight.AGAINST)
    elif len(_units(typed)) > 1 or _are_mostly(names, words.FEATURE_ID, words.ELEMENT):
        yield Evidence("variables_across", Weight.AGAINST)
    elif n_series > 1 or (n_series == 1 and (frame.height >= _MANY_ROWS or _span_magnitudes(values))):
        yield Evidence("sample_names", Weight.HINT)


def _are_mostly(names: Strings, *patterns: str) -> bool:
    """Return True if most of the names fit one of the patterns."""
    return bool(matches(names, "|".join(patterns)).mean() >= _MOST)


def _units(names: list[str]) -> set[str]:
    """Return the different units of measurement that end the names, as in "Ca (mg/L)"."""
    ends = (re.search(r"[(\[]([^()\[\]]+)[)\]]$", name) for name in names)
    return {end[1] for end in ends if end and UNIT_CELL.fullmatch(end[1])}


def _are_times(typed: list[str], names: Strings) -> bool:
    """Return True if the columns are named after years, dates or stages, such as "2021" or "week 3"."""
    if _are_mostly(names, r"(?:.*\D)?(?:19|20)\d\d(?:\D.*)?", words.TIME):
        return True
    cells = pa.array(typed, pa.large_string())
    return _are_mostly(cells, r"\d\d?:\d\d.*") or parse_dates(cells, None) is not None


def _count_series(names: Strings) -> int:
    """Return the number of series, such as "dry1" and "dry2", or 0 unless most names belong to one.

    The usual names of variables, such as "Q1" and "Q2", do not count.
    """
    shapes = Counter(series_of(name) for name in names.to_pylist())
    variables = rf"{words.VARIABLE_STEM} ?9[9 ]*[a-z]?|[9 ]*"
    series = [
        n for shape, n in shapes.items() if n > 1 and "9" in shape and not re.fullmatch(variables, shape)
    ]
    return len(series) if sum(series) >= _MOST * len(names) else 0


def _span_magnitudes(values: Floats) -> bool:
    """Return True if the larger rows are an order of magnitude above the smaller, as abundances are."""
    sizes = pd.DataFrame(values).abs().mean(axis=1)
    return bool(sizes.quantile(1 - _TAIL) > _MAGNITUDE * sizes.quantile(_TAIL))


def _about_values(values: Floats, n_rows: int, n_columns: int) -> Iterator[Evidence]:
    """Yield the evidence that the rows differ as variables do. `values` are part of a table of this size."""
    values = values[np.isfinite(values).mean(axis=1) > 1 / 2]
    sizes = np.abs(values)
    if len(values) < _FEWEST or not (sizes > 0).any():
        return
    logs = np.log(sizes + np.quantile(sizes[sizes > 0], _LOG_OFFSET))
    # Zeros may be small counts, or peaks that were missed whatever their size.
    share, by_row, by_column = max(_split_variance(logs), _split_variance(np.where(sizes > 0, logs, np.nan)))
    medians = np.nanmedian(sizes, axis=1)
    is_sized = share > _ROW_SHARE_IF_SIZED and medians.max() > _ROW_SIZES * medians.min()
    is_wide = n_columns >= max(_WIDE_COLUMNS, _WIDE_RATIO * n_rows)
    is_tall = n_rows >= max(_FEWEST_GENES, _GENES_PER_SAMPLE * n_columns)
    like_genes = is_tall and np.mean(medians == 0) > _ZERO_GENES and not (values < 0).any()
    if is_sized and (is_wide or like_genes) and by_row > _ROW_VARIANCE_RATIO * by_column:
        yield Evidence("unlike_rows", Weight.SIGN)
    elif (is_sized or share > _ROW_SHARE) and by_row > by_column:
        yield Evidence("unlike_rows", Weight.HINT)


def _split_variance(logs: Floats) -> tuple[float, float, float]:
    """Return the rows' share of the variance that the columns leave, and the variance between each."""
    table = pd.DataFrame(logs)
    by_row, by_column = table.mean(axis=1).var(ddof=0), table.mean().var(ddof=0)
    return by_row / (np.nanvar(logs) - by_column), by_row, by_column
