"""The one place that decides what becomes of a doubt about a file: to act on it, to ask, or to do nothing.

A detector looks at the values and makes proposals, each with its evidence. It neither weighs that evidence
nor asks a question itself.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, Literal, TypeVar

from pca_dashboard.notices import Notice
from pca_dashboard.reading.reading_log import ReadingLog

Change = TypeVar("Change")
Doubt = Literal[
    "second_table",
    "transpose",
    "descriptors",
    "kind",
    "breakdown",
    "absent",
    "codes",
    "annotations",
    "totals",
    "far_values",
    "gaps",
    "ticks",
    "scale",
    "boxes",
]


class Weight(IntEnum):
    """How much one piece of evidence counts. A proposal's weights are added up."""

    AGAINST = -2  # it speaks against the proposal as much as a sign speaks for it
    HINT = 1  # tidy tables often have it too, so alone it raises no doubt
    SIGN = 2  # tidy tables seldom have it, so alone it is worth a question
    PROOF = 4  # it settles the matter


class Confidence(IntEnum):
    """How sure the reader is of a proposal, as the least sum of weights that makes it so."""

    POSSIBLE = 2
    LIKELY = 3
    CERTAIN = 4


# The confidence from which a proposal is in force without the owner's word, or None if it never is. Where the
# change is the safer way, that is as soon as there is a doubt.
_IN_FORCE_FROM: dict[Doubt, Confidence | None] = {
    "second_table": Confidence.POSSIBLE,  # the rows under a gap belong to another table
    "transpose": None,  # the samples are in columns
    "descriptors": Confidence.POSSIBLE,  # beside samples in columns, a column describes the variables
    "kind": Confidence.LIKELY,  # the table is long
    "breakdown": Confidence.POSSIBLE,  # a long table's further dimension is cut to its total
    "codes": Confidence.POSSIBLE,  # a column of numbers holds no measurement
    "annotations": Confidence.POSSIBLE,  # a row of numbers describes the samples in the columns
    "totals": Confidence.POSSIBLE,  # a row sums up others
    "far_values": Confidence.POSSIBLE,  # a number stands for a missing value
    "gaps": None,  # a cell without a number stands for zero
    "ticks": Confidence.POSSIBLE,  # columns hold ticks, and so their blanks are zeros
    "scale": Confidence.LIKELY,  # columns' answers get other scores than the cells show
    "boxes": Confidence.POSSIBLE,  # a cell such as 1,3 lists ticked boxes
    "absent": None,  # a value without a row in a long table is zero
}


@dataclass(frozen=True)
class Evidence:
    """One thing that a detector saw, such as that a column "counts_the_rows", and how much it counts."""

    kind: str
    weight: Weight


@dataclass(frozen=True)
class Proposal(Generic[Change]):
    """A change to how a file is read, with the evidence for and against it."""

    change: Change  # what the detector needs in order to make the change, such as a column's position
    evidence: list[Evidence]
    # What the proposal is about, such as a column's name, if the owner can settle it apart from the others.
    subject: str = ""

    @property
    def weight(self) -> int:
        """The sum of the evidence's weights."""
        return sum(one.weight for one in self.evidence)

    @property
    def reason(self) -> str:
        """The kind of the strongest evidence, or of the first among equally strong ones."""
        return max(self.evidence, key=lambda one: one.weight).kind


def decide(
    doubt: Doubt,
    proposals: Iterable[Proposal[Change]],
    word: Callable[[list[Proposal[Change]], bool], Notice],
    log: ReadingLog,
) -> list[Proposal[Change]]:
    """Return the proposals that are to be in force, and ask the owner about all that are in doubt.

    Similar proposals share one question. `word` makes it from those proposals and from whether they are in
    force, with a button for the other way. An answer that keeps the reading ends only the question.
    """
    threshold = _IN_FORCE_FROM[doubt]
    in_force: list[Proposal[Change]] = []
    doubtful: dict[bool, list[Proposal[Change]]] = {True: [], False: []}
    for proposal in proposals:
        if proposal.weight < Confidence.POSSIBLE:
            continue
        is_taken = threshold is not None and proposal.weight >= threshold
        if is_taken:
            in_force.append(proposal)
        is_settled = is_taken and proposal.weight >= Confidence.CERTAIN
        if not is_settled and log.is_open(_topic(doubt, proposal)):
            doubtful[is_taken].append(proposal)
    for is_taken, alike in doubtful.items():
        if alike:
            topics = list(dict.fromkeys(_topic(doubt, proposal) for proposal in alike))
            log.ask_about(topics, word(alike, is_taken))
    return in_force


def _topic(doubt: Doubt, proposal: Proposal[Change]) -> str:
    """Return the topic under which an answer about this proposal is stored."""
    if doubt == "boxes":  # stored readings spell this one topic differently
        return f"boxes in {proposal.subject}"
    return f"{doubt} of {proposal.subject}" if proposal.subject else doubt
