"""Recognising a long table, which has several rows for each sample, and having it pivoted."""

from collections.abc import Callable
from typing import Any

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.messages import plural
from pca_dashboard.notices import note
from pca_dashboard.reading.arrays import Mask
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.shapes.breakdown import rows_of_totals
from pca_dashboard.reading.shapes.dimensions import Dimensions
from pca_dashboard.reading.shapes.glance import Glance
from pca_dashboard.reading.shapes.long_columns import LongColumns, chosen_columns, find_long_columns
from pca_dashboard.reading.shapes.long_evidence import OF_BLOCKS, evidence_of_long
from pca_dashboard.reading.shapes.long_questions import LongLayout
from pca_dashboard.reading.shapes.packed_column import find_packed_column, try_split
from pca_dashboard.reading.shapes.pivot import pivot
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import Reading

_WIDEST = 1000  # the most columns that a long table may have, which allows one for each month of 80 years
_NARROWEST = 3  # a long table has columns for the sample, the variable and the value
_FEWEST_ROWS = 6  # unless the owner says that a table is long, it needs three samples with two variables each


def pivot_if_long(
    frame: Frame, reading: Reading, limits: Limits, score: Callable[[Frame], None], log: ReadingLog
) -> Frame:
    """Return a long table pivoted, and any other as it is.

    If the table has repeats to combine, `score` is first called to score its answers.
    """
    if reading.is_long:
        log.choices.columns = frame.names[:_WIDEST]
        layout = LongLayout(*_as_the_owner_says(frame, reading), limits)
    elif not reading.kind and not reading.transpose and (detected := _detect(frame, reading, limits, log)):
        log.choices.columns = frame.names
        layout = detected
    else:
        return frame
    dimensions, found = layout.dimensions, layout.found
    log.used |= {
        "kind": "long",
        "sample_columns": tuple(layout.names(found.samples)),
        "variable_columns": tuple(layout.names(found.variables)),
        "value_columns": tuple(layout.names(found.values)),
    }
    log.share(note("pivoted", "The file has a row for each value, and was pivoted to a row for each sample."))
    wording = "Pivoted with {samples} as samples, {variables} as variables and {values} as values."
    log.tell_owner(note("pivoted_listed", wording, **layout.quoted_parts()))
    wanted = _cut_to_totals(layout, log)
    layout.ask_about_parts(log)
    return pivot(dimensions, found, wanted, reading, limits, score, log)


def _as_the_owner_says(frame: Frame, reading: Reading) -> tuple[Dimensions, LongColumns]:
    """Return the dimensions and parts of a table that is said to be long, or raise `Unreadable`."""
    if not _NARROWEST <= len(frame.names) <= _WIDEST or not frame.height:
        raise Unreadable(
            f"A long table has columns of samples, variables and values, and at most {_WIDEST:,} in all. "
            "Split a column that holds several of those, or read the file as an ordinary table."
        )
    dimensions = Dimensions(frame, Glance(frame), reading)
    found = find_long_columns(dimensions, chosen_columns(frame, reading), certain=True)
    if not found.values:
        raise Unreadable("No column is left for the values. Choose one for them.")
    if not found.variables:
        raise Unreadable("No column is left to name the variables. Choose one for them.")
    if not found.samples:
        raise Unreadable("No column is left to name the samples. Choose one for them.")
    return dimensions, found


def _detect(frame: Frame, reading: Reading, limits: Limits, log: ReadingLog) -> LongLayout | None:
    """Return the layout of a table that is to be pivoted unasked, or None. Ask about any doubt."""
    if not _NARROWEST <= len(frame.names) <= _WIDEST or frame.height < _FEWEST_ROWS:
        return None
    glance = Glance(frame)
    may_be_stacked = glance.may_be_stacked()
    if glance.may_be_long() or (may_be_stacked and glance.shows_blocks()):
        layout, evidence = _examine(frame, glance, reading, limits)
        if evidence:
            proposal = Proposal[dict[str, Any]]({}, evidence)
            return layout if decide("kind", [proposal], layout.about_kind, log) else None
    if may_be_stacked and log.is_open("kind"):
        _ask_about_packed_column(frame, glance, reading, limits, log)
    return None


def _ask_about_packed_column(
    frame: Frame, glance: Glance, reading: Reading, limits: Limits, log: ReadingLog
) -> None:
    """Offer to split a column and pivot the table, if that shows blocks of different quantities."""
    split = find_packed_column(glance, reading)
    unpacked = try_split(frame, split, reading, limits) if split else None
    if unpacked and len(unpacked.names) <= _WIDEST:
        layout, evidence = _examine(unpacked, Glance(unpacked), reading, limits)
        of_blocks = [one for one in evidence if one.kind in OF_BLOCKS]
        decide("kind", [Proposal({"split": reading.split | split}, of_blocks)], layout.about_kind, log)


def _examine(
    frame: Frame, glance: Glance, reading: Reading, limits: Limits
) -> tuple[LongLayout, list[Evidence]]:
    """Return the likeliest layout of a table, and the evidence that it is long."""
    dimensions = Dimensions(frame, glance, reading)
    found = find_long_columns(dimensions, LongColumns((), (), ()), certain=False)
    layout = LongLayout(dimensions, found, limits)
    if not (found.samples and found.variables):
        return layout, []
    evidence = evidence_of_long(dimensions, found)
    # Where the headings prove the table long, a refusal says why it cannot be pivoted. An offer must work.
    if sum(one.weight for one in evidence) < Weight.PROOF and not layout.fits(found):
        return layout, []
    return layout, evidence


def _cut_to_totals(layout: LongLayout, log: ReadingLog) -> Mask:
    """Return a mask of the rows to pivot, which lacks the parts of each breakdown whose total is read."""
    found = layout.found
    totals = [one.change for one in decide("breakdown", found.totals, layout.about_totals, log)]
    wanted = rows_of_totals(layout.dimensions.keys, totals, found.variables)
    if n_left_out := int((~wanted).sum()):
        wording = plural(
            n_left_out,
            "{count} row that breaks a total down was left out.",
            "{count:,} rows that break totals down were left out.",
        )
        log.share(note("breakdown_left_out", wording, count=n_left_out))
    return wanted
