"""Telling the samples' columns from descriptors, the columns of numbers that describe each variable.

A table of peaks has each peak's mass and retention time beside its areas in the samples. The samples' columns
resemble each other, so a descriptor is known by how it differs from them.
"""

import re
from collections import Counter

import numpy as np
import pandas as pd

from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.arrays import Floats, Indices, Mask, is_sorted, matches
from pca_dashboard.reading.cells import orientation_words
from pca_dashboard.reading.cells.vocabulary import plain_names
from pca_dashboard.reading.decision import Confidence, Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

_GLANCE = 500  # the number of rows, evenly spaced, that are looked at
_EDGE = 100  # descriptors stand beside the samples, so only this many columns at each end are looked at
_FEWEST_ALIKE = 3  # fewer columns than this do not show what a sample looks like
_FEWEST_ROWS = 8  # with fewer rows, samples differ by chance in any of the ways below
_MOST_HINTS = 3  # more would settle the matter, and no column is to be left out without a question

# Two columns are alike if their rank correlation is above `_CORRELATED`, or their distributions are nearer
# than `_NEAR`. That distance is the mean gap between their quantiles, as a share of all the table's values.
_CORRELATED = 0.7
_NEAR = 0.12
_QUANTILES = np.linspace(0.05, 0.95, 10)
# A column has other values beyond this distance, which a library of three times the depth stays within. It
# must also be `_TIMES_USUAL` times as far as the samples usually are.
_FAR = 0.22
_TIMES_USUAL = 2.5
# Where samples follow the rows' medians with this correlation, a column with under half of it is unrelated.
_SHARED_PROFILE = 0.6
_NEARLY_ALL = 0.8  # what this share of the samples have in common, such as a word, is a trait of them all

# How much a column counts when the largest set of alike columns is sought. So six columns such as "leaf_01"
# outweigh ten scores that all run from 0 to 100.
_NUMBERED_VOTE = 2
_DESCRIPTOR_VOTE = 0.25
_NUMBERED = "9"  # the trait of a name with a number in it, such as "leaf_01" but not "log2FC"


def find_descriptors(frame: Frame, numeric: Mask, ignored: Mask, log: ReadingLog) -> list[int]:
    """Return the positions of the descriptors among the `numeric` columns, and ask the owner about them.

    The `ignored` columns are judged too, so that ignoring one changes nothing for another.
    """

    def word(proposals: list[Proposal[int]], _in_force: bool) -> Notice:
        wording = plural(
            len(proposals),
            "{columns} is unlike the samples' columns, so it is taken to describe the variables. "
            "Is it a sample?",
            "{columns} are unlike the samples' columns, so they are taken to describe the variables. "
            "Are they samples?",
        )
        columns = quote_list([frame.names[one.change] for one in proposals])
        label = plural(len(proposals), "It is a sample", "They are samples")
        return question("descriptors", wording, columns=columns).with_reading(label, descriptors=[])

    proposals = propose_descriptors(frame, numeric)
    settled = [one.change for one in proposals if ignored[one.change] and one.weight >= Confidence.POSSIBLE]
    unsettled = [one for one in proposals if not ignored[one.change]]
    return settled + [one.change for one in decide("descriptors", unsettled, word, log)]


def propose_descriptors(frame: Frame, numeric: Mask) -> list[Proposal[int]]:
    """Return a proposal, with its position, for each of the `numeric` columns that is unlike most others."""
    columns = np.flatnonzero(numeric)
    if len(columns) <= _FEWEST_ALIKE:
        return []
    columns = np.union1d(columns[:_EDGE], columns[-_EDGE:])
    values = frame.grid.values[np.ix_(spaced(np.arange(frame.height), _GLANCE), columns)]
    names = plain_names([frame.typed[at] for at in columns])
    traits = [_traits(name) for name in names.to_pylist()]
    described = matches(names, orientation_words.DESCRIPTOR) & ~matches(names, orientation_words.SAMPLE_FILE)
    votes = np.where([_NUMBERED in one for one in traits], _NUMBERED_VOTE, 1.0)
    block = _largest_block(values, np.where(described, _DESCRIPTOR_VOTE * votes, votes))
    if block.sum() < _FEWEST_ALIKE:
        return []
    if described[block].mean() >= _NEARLY_ALL:  # as where every sample's column is called "Mean area …"
        described[:] = False
    named_alike, named_otherwise = _compare_names(traits, block)
    hints = {
        "called_a_descriptor": described,
        "named_otherwise": named_otherwise | _lacks_annotations(frame, columns, block),
    }
    if len(values) >= _FEWEST_ROWS:
        hints |= _compare_values(values, block)
    # A blank or a failed run has odd values too, but it is named like a sample, or stands among them.
    plain = ~np.any(list(hints.values()), axis=0)
    among = np.logical_or.accumulate(plain) & np.logical_or.accumulate(plain[::-1])[::-1]
    is_sample = (named_alike | among | matches(names, orientation_words.SAMPLE)) & ~described
    proposals = []
    for at in np.flatnonzero(~plain & ~is_sample).tolist():
        evidence = [Evidence(kind, Weight.HINT) for kind, found in hints.items() if found[at]]
        proposals.append(Proposal(int(columns[at]), evidence[:_MOST_HINTS]))
    return proposals if len(columns) - len(proposals) >= _FEWEST_ALIKE else []


def spaced(positions: Indices, most: int) -> Indices:
    """Return at most so many of the positions, evenly spaced."""
    return positions[np.linspace(0, len(positions) - 1, min(len(positions), most)).astype(np.intp)]


def likeness(values: Floats) -> Indices:
    """Return, for each pair of columns, in how many of two ways they are alike.

    They may have similar values, and they may rise and fall together.
    """
    quantiles = _quantiles(values, values)
    is_near = np.abs(quantiles[:, :, None] - quantiles[:, None, :]).mean(axis=0) < _NEAR
    ranks = _unit_ranks(values)
    is_correlated = (ranks.T @ ranks > _CORRELATED) & (len(values) >= _FEWEST_ROWS)
    return np.asarray(is_near.astype(np.intp) + is_correlated)


def _largest_block(values: Floats, votes: Floats) -> Mask:
    """Return a mask of the largest set of columns that are like one of them. Of equal sets, the last wins."""
    ways = likeness(values)
    totals = ways @ votes
    return np.asarray(ways[np.flatnonzero(totals == totals.max())[-1]] > 0)


def _quantiles(values: Floats, pool: Floats) -> Floats:
    """Return each column's quantiles, each as the share of the pool's values that lie below it."""
    ordered = np.sort(pool[np.isfinite(pool)])
    last = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
    own = np.take_along_axis(np.sort(values, axis=0), np.rint(np.outer(_QUANTILES, last)).astype(np.intp), 0)
    below = np.searchsorted(ordered, own, "left") + np.searchsorted(ordered, own, "right")
    return np.asarray(below / (2 * max(len(ordered), 1)))


def _unit_ranks(values: Floats) -> Floats:
    """Return each column's ranks, centred and of length 1, so that their products are rank correlations."""
    ranks = pd.DataFrame(values).rank()
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    return np.nan_to_num(centred / np.linalg.norm(centred, axis=0))


def _compare_values(values: Floats, block: Mask) -> dict[str, Mask]:
    """Return, for each way in which values can differ from the block's, a mask of the columns that do."""
    quantiles = _quantiles(values, values[:, block])
    distance = np.abs(quantiles - np.median(quantiles[:, block], axis=1, keepdims=True)).mean(axis=0)
    profile = pd.DataFrame(values[:, block]).median(axis=1).to_numpy()
    correlation = _unit_ranks(values).T @ _unit_ranks(profile[:, None])[:, 0]
    usual = np.median(correlation[block])
    whole = ~np.asarray((values % 1 > 0).any(axis=0))
    ordered = np.array([is_sorted(column[np.isfinite(column)]) for column in values.T])
    return {
        "other_values": distance > max(_FAR, _TIMES_USUAL * np.median(distance[block])),
        "unrelated": (correlation < usual / 2) & (usual >= _SHARED_PROFILE),
        "other_form": _breaks_rule(whole, block)
        | _breaks_rule(~whole, block)
        | _breaks_rule(~ordered, block),
    }


def _breaks_rule(has_trait: Mask, block: Mask) -> Mask:
    """Return a mask of the columns that lack a trait, if nearly all of the block's columns have it."""
    return ~has_trait & bool(has_trait[block].mean() >= _NEARLY_ALL)


def _traits(name: str) -> set[str]:
    """Return what a name may share with others of its series: its words, and that it is numbered."""
    return set(re.findall(r"[^\W\d]+|\d\b", series_of(name)))


def series_of(name: str) -> str:
    """Return what the plain names of one series share: "leaf 1", "leaf 12" and "leaf b" all give "leaf 9"."""
    return re.sub(r"\d+|(?<=[^a-z\d])[a-h]$", _NUMBERED, name)


def _compare_names(traits: list[set[str]], block: Mask) -> tuple[Mask, Mask]:
    """Return masks of the columns that are named like the block's, and otherwise.

    Both are empty if the block's names have nothing in common, as with "Liver", "Heart" and "Brain".
    """
    counts = Counter(trait for at in np.flatnonzero(block) for trait in traits[at])
    common = {trait for trait, count in counts.items() if count >= _NEARLY_ALL * block.sum()}
    if not common:
        return np.zeros(len(traits), bool), np.zeros(len(traits), bool)
    alike = np.array([2 * len(one & common) >= len(common) for one in traits])
    return alike, ~alike


def _lacks_annotations(frame: Frame, columns: Indices, block: Mask) -> Mask:
    """Return a mask of the columns that are empty in a further header row which describes the block."""
    lacking = np.zeros(len(columns), bool)
    for row in frame.header[1:]:
        lacking |= _breaks_rule(np.array([bool(row[at]) for at in frame.grid.columns[columns]]), block)
    return lacking
