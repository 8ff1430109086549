"""Taking the numbers that are no measurements out of the variables, and asking where that is in doubt."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pca_dashboard.reading.decision import Confidence, Proposal, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.roles.codes.proposals import propose_codes
from pca_dashboard.reading.roles.codes.questions import ask_to_set_aside, similar_doubts, word_doubt
from pca_dashboard.reading.roles.column_types import Column, Contents, content_of, take_columns
from pca_dashboard.reading.roles.default_roles import default_roles
from pca_dashboard.reading.structure.frame import Frame

_FEWEST_VARIABLES = 2  # a mere doubt never leaves fewer


def set_codes_aside(frame: Frame, contents: Contents, log: ReadingLog) -> Contents:
    """Return the contents without the columns of numbers that seem to be no measurements.

    The owner's roles change only what is asked, so that setting one column's role never changes another's.
    """
    scored = {name for scale in log.choices.scales for name in scale.columns}
    proposals = [one for one in propose_codes(frame, contents, scored) if one.weight >= Confidence.POSSIBLE]
    if not proposals:
        return contents
    columns = _as_codes(frame, contents, proposals)
    settled = {*log.asked.roles, *(() if log.asked.transpose else log.asked.ignore)}
    low, high = frame.grid.extremes
    left = np.count_nonzero(np.delete(contents.measured & (low < high), list(columns)))
    if left < _FEWEST_VARIABLES:
        kept = [one for one in proposals if not left or one.weight < Confidence.CERTAIN]
        proposals = [one for one in proposals if one not in kept]
        if left:
            roles = default_roles(_with_columns(contents, columns).others.values())
            # Beside one measurement, a design's factor, such as a dose, is all that there is to relate it to.
            doubtful = [one for one in kept if one.subject not in settled and one.reason != "crosses_evenly"]
            ask_to_set_aside(doubtful, roles, log)
    taken = [one for one in proposals if one.subject in settled]
    for similar in similar_doubts([one for one in proposals if one.subject not in settled]):
        taken += decide("codes", similar, word_doubt, log)
    return _with_columns(contents, {one.change: columns[one.change] for one in taken})


def keep_classes(frame: Frame, contents: Contents, classes: Collection[str]) -> Contents:
    """Return the contents with the named columns of numbers as codes, as a first file had them."""
    places = np.flatnonzero(contents.measured & [name in classes for name in frame.names])
    columns = (replace(column, content="code") for column in take_columns(frame, contents, places))
    return _with_columns(contents, dict(zip(places.tolist(), columns, strict=True)))


def _as_codes(frame: Frame, contents: Contents, proposals: list[Proposal[int]]) -> dict[int, Column]:
    """Return, by position, what each of the proposed columns holds if it is no measurement."""
    columns = {}
    places = np.array([one.change for one in proposals])
    for proposal, column in zip(proposals, take_columns(frame, contents, places), strict=True):
        values = frame.grid.values[:, proposal.change].copy()
        content, dates = content_of(proposal, values)
        columns[proposal.change] = replace(column, content=content, dates=dates, values=values)
    return columns


def _with_columns(contents: Contents, columns: dict[int, Column]) -> Contents:
    """Return the contents with these columns, by position, among those that hold no measurements."""
    if not columns:
        return contents
    measured = contents.measured.copy()
    measured[list(columns)] = False
    first = int(np.argmax(measured)) if measured.any() else len(measured)
    others = contents.others | columns
    others = {at: replace(others[at], leading=at < first) for at in sorted(others)}
    return replace(contents, measured=measured, others=others)
