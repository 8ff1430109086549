"""The sentences of the methods paragraph that report what the recipe's steps did unasked.

Each is written from the kind and the values of the step's notice.
"""

from collections.abc import Iterable

from pca_dashboard.messages import plural
from pca_dashboard.notices import Notice

# For each kind of notice that has a count: the wording for one thing, and that for several.
COUNTED = {
    "sparse_variables": (
        "We set aside 1 variable with more than half of the cells empty: {names}.",
        "We set aside {count:,} variables with more than half of the cells empty: {names}.",
    ),
    "empty_samples": (
        "We set aside 1 sample with no value: {names}.",
        "We set aside {count:,} samples with no value: {names}.",
    ),
    "undated_samples": (
        "We left out 1 sample with no date: {names}.",
        "We left out {count:,} samples with no date: {names}.",
    ),
    "zeros_replaced": (
        "We set 1 zero to {value}, half the smallest positive value, for the log-ratios.",
        "We set {count:,} zeros to {value}, half the smallest positive value, for the log-ratios.",
    ),
    "differences_across_left_out": (
        "We took the differences across 1 left-out sample {reason}: {names}.",
        "We took the differences across {count:,} left-out samples {reason}: {names}.",
    ),
    "differences_before_leaving_out": (
        "We took the differences before leaving out 1 sample, so every other sample keeps its own change.",
        "We took the differences before leaving out {count:,} samples, so every other sample keeps its own "
        "change.",
    ),
}
# The kinds that have one wording, whatever their values.
UNCOUNTED = {
    "incomplete_samples": "We left out {count:,} of {total:,} samples for missing cells: {names}.",
    "blank_level": "We took the empty cells of {names} for a level of their own, {level}.",
}
# For each way of imputing: the wording for one cell, for several in one sample, and for several samples.
IMPUTED = {
    "filled_with_means": (
        "We filled 1 missing cell ({percent}) in 1 sample with each variable's mean, which weakens "
        "correlations.",
        "We filled {cells:,} missing cells ({percent}) in 1 sample with each variable's mean, which weakens "
        "correlations.",
        "We filled {cells:,} missing cells ({percent}) in {samples:,} samples with each variable's mean, "
        "which weakens correlations.",
    ),
    "filled_iteratively": (
        "We filled 1 missing cell ({percent}) in 1 sample by iterative PCA of rank {rank}.",
        "We filled {cells:,} missing cells ({percent}) in 1 sample by iterative PCA of rank {rank}.",
        "We filled {cells:,} missing cells ({percent}) in {samples:,} samples by iterative PCA of rank "
        "{rank}.",
    ),
}
NOT_CONVERGED = "It had not fully settled when it was stopped."


def step_sentences(notices: Iterable[Notice]) -> list[str]:
    """Return the sentences for those of a prepared table's notices that belong in the methods paragraph."""
    sentences = []
    for notice in notices:
        if wording := _wording(notice):
            sentences.append(wording.format_map(notice.values))
        if notice.kind == "filled_iteratively" and not notice.values["converged"]:
            sentences.append(NOT_CONVERGED)
    return sentences


def _wording(notice: Notice) -> str | None:
    """Return the wording that reports a notice, or None if the paragraph leaves that kind out."""
    kind, values = notice.kind, notice.values
    if kind in COUNTED:
        return plural(int(values["count"]), *COUNTED[kind])
    if kind in IMPUTED:
        one_cell, one_sample, several_samples = IMPUTED[kind]
        if values["cells"] == 1:
            return one_cell
        return plural(int(values["samples"]), one_sample, several_samples)
    return UNCOUNTED.get(kind)
