"""A comparison in words: whether the groups differ, what to beware of, and what sets each apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Vector
from pca_dashboard.messages import listing, number, p_value, percent, plural
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import METRIC_NAMES
from pca_dashboard.model.groups.comparison import Comparison, permanova_p, separation, spreads, variable_tests
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.notices import Notice, Value, check, note, texts

SIGNIFICANCE = 0.05
# These three are rules of thumb.
SPREADS_SIGNIFICANCE = 0.01  # spreads are said to differ only under this p-value
SPREADS_RATIO = 1.2  # and only if the widest is more than this many times the narrowest
SMALLEST_V = 1.5  # a v-test under this size says nothing

# What PERMANOVA permutes: rows or the means of units, either freely or within the batch or the unit.
Scheme = Literal["rows", "rows_in_batch", "means", "means_in_batch", "paired_means"]
PERMUTED: dict[Scheme, str] = {
    "rows": "",
    "rows_in_batch": " within {batch}",
    "means": " of {means:,} means by {unit}",
    "means_in_batch": " of {means:,} means by {unit}, within {batch}",
    "paired_means": " of the groups' means within each {unit}",
}
TOO_FEW_PERMUTATIONS: dict[Scheme, str] = {
    "rows": (
        "The groups are too small for any p under {significance}: there are so few permutations that {p:.3f} "
        "is the lowest possible."
    ),
    "rows_in_batch": (
        "The groups are too small for any p under {significance}: there are so few permutations within "
        "{batch} that {p:.3f} is the lowest possible."
    ),
    "means": (
        "The groups are too small for any p under {significance}: there are so few permutations of {means:,} "
        "means by {unit} that {p:.3f} is the lowest possible."
    ),
    "means_in_batch": (
        "The groups are too small for any p under {significance}: there are so few permutations of {means:,} "
        "means by {unit}, within {batch} that {p:.3f} is the lowest possible."
    ),
    "paired_means": (
        "The groups are too small for any p under {significance}: there are so few permutations of the "
        "groups' means within each {unit} that {p:.3f} is the lowest possible."
    ),
}


@dataclass(frozen=True)
class Trait:
    """A variable in which a group stands out."""

    variable: str
    mean: str  # the group's mean, as it is shown
    overall: str  # the mean of all the groups, as it is shown
    v: float  # the v-test, which is positive if the group is higher
    p: float | None  # the adjusted p-value, or None if the comparison is not tested


def verdict(analysis: Analysis, comparison: Comparison) -> str:
    """Return the sentences that say how much the groups explain, and whether chance could give that."""
    if comparison.is_removed:
        return comparison.why_untested
    found = separation(comparison)
    batch = comparison.fit.recipe.batch
    adjusted = f", once {batch} is adjusted for" if batch else ""
    share = f"{comparison.name} accounts for {percent(found.r2)} of all the variation{adjusted}."
    if comparison.why_untested:
        return f"{share} {comparison.why_untested}"
    if not (tested := analysis.if_ready(lambda _: permanova_p(comparison))):
        return f"{share} Testing that…"
    p, permutations = tested
    # Adjusting and replicates both inflate the F of the rows.
    f = "" if found.f is None or batch or comparison.observed.are_means else f"F = {number(found.f, 3)}, "
    if comparison.smallest_p > SIGNIFICANCE:
        finding = "The test cannot tell whether that is chance"
    elif p <= SIGNIFICANCE:
        finding = "The groups differ"
    else:
        finding = "Chance could give that"
    return (
        f"{share} {finding} (PERMANOVA: {f}p = {p:.3f}, {permutations} permutations{permuted(comparison)})."
    )


def permuted(comparison: Comparison) -> str:
    """Return the words that follow "permutations", such as " within site", or none if the rows are free."""
    scheme, values = _permutation_scheme(comparison)
    return PERMUTED[scheme].format_map(values)


def _permutation_scheme(comparison: Comparison) -> tuple[Scheme, dict[str, Value]]:
    """Return what the test permutes, and the names and the count with which to say so."""
    observed = comparison.observed
    units = units_of(comparison.fit)
    batch = comparison.fit.recipe.batch
    has_strata = observed.strata.any()
    if not (units and observed.are_means):
        return ("rows_in_batch", {"batch": batch}) if has_strata else ("rows", {})
    if observed.are_paired:
        return "paired_means", {"unit": units.name}
    if has_strata:
        return "means_in_batch", {"means": len(observed.codes), "unit": units.name, "batch": batch}
    return "means", {"means": len(observed.codes), "unit": units.name}


def notices(analysis: Analysis, comparison: Comparison) -> list[Notice]:
    """Return what a reader must know beside the verdict."""
    found = [] if comparison.why_untested else [*_too_small(comparison), *_unequal_spreads(comparison)]
    if analysis.view.distance != "euclidean" and not comparison.is_removed:
        wording = (
            "Groups are compared by Euclidean distances. {metric} distances apply to the Distances tab alone."
        )
        found.append(note("euclidean_comparison", wording, metric=METRIC_NAMES[analysis.view.distance]))
    if blank := int(np.sum(comparison.codes < 0)):
        wording = plural(
            blank,
            "Not compared: 1 sample with no {name}.",
            "Not compared: {count:,} samples with no {name}.",
        )
        found.append(note("not_compared", wording, count=blank, name=comparison.name))
    return found


def cautions(analysis: Analysis, comparison: Comparison) -> list[str]:
    """Return the texts of the notices that stand beside the verdict."""
    return texts(notices(analysis, comparison))


def _too_small(comparison: Comparison) -> Iterator[Notice]:
    """Yield a check if there are so few permutations that no result could be significant."""
    if comparison.smallest_p <= SIGNIFICANCE:
        return
    scheme, values = _permutation_scheme(comparison)
    wording = TOO_FEW_PERMUTATIONS[scheme] + " The tests below can go lower, since they assume normal values."
    smallest_p = float(comparison.smallest_p)
    yield check("few_permutations", wording, significance=SIGNIFICANCE, p=smallest_p, **values)


def _unequal_spreads(comparison: Comparison) -> Iterator[Notice]:
    """Yield a check if the widest group is clearly wider than the narrowest."""
    found = spreads(comparison)
    if found.p >= SPREADS_SIGNIFICANCE:
        return
    least, most = int(np.nanargmin(found.sizes)), int(np.nanargmax(found.sizes))
    if found.sizes[most] > SPREADS_RATIO * found.sizes[least]:
        yield check(
            "unequal_spreads",
            "The spreads differ: {widest} is wider than {narrowest} ({most} against {least}, {p}). The tests "
            "allow for that, and compare the groups' centres.",
            widest=comparison.levels[most],
            narrowest=comparison.levels[least],
            most=number(found.sizes[most], 2),
            least=number(found.sizes[least], 2),
            p=p_value(found.p),
        )


def traits(comparison: Comparison, most: int) -> list[list[Trait]]:
    """Return, for each level, up to `most` variables in which it stands out, by the size of their v-tests."""
    fit = comparison.fit
    found = variable_tests(comparison)
    adjusted = comparison.adjusted_p()
    means = comparison.means()[0]

    def shown(row: int, column: int) -> str:
        mean = means[row, column]
        return f"{mean:z.0%}" if column >= fit.model.n_numbers else number(mean, _digits(means[:, column]))

    # A category that is compared would stand out in its own levels' columns, which says nothing.
    own = np.isin(fit.model.variable_of, np.flatnonzero(np.array(fit.whole_variables) == comparison.name))
    sizes = np.where(own, 0, np.abs(found.v))
    if len(sizes) == 2:  # two levels' sizes differ only by rounding, which must not change their order
        sizes[1] = sizes[0]
    return [
        [
            Trait(
                fit.variables[j],
                shown(level, j),
                shown(-1, j),
                found.v[level, j],
                None if adjusted is None else adjusted[level, j],
            )
            for j in np.argsort(-row, kind="stable")[:most].tolist()
            if row[j] >= SMALLEST_V
        ]
        for level, row in enumerate(sizes)
    ]


def _digits(means: Vector) -> int:
    """Return enough significant digits to tell the groups' means apart."""
    means = means[~np.isnan(means)]
    largest = np.abs(means).max()
    span = np.ptp(means) or largest
    return int(np.clip(2 + np.log10(largest / span), 3, 12))


def in_a_sentence(found: list[Trait]) -> str:
    """Write a group's traits in words, such as "higher in a (5.1; all 3.2), and lower in b (…)"."""
    sides = {"higher": [one for one in found if one.v > 0], "lower": [one for one in found if one.v < 0]}
    parts = [
        f"{side} in {listing(f'{one.variable} ({one.mean}; all {one.overall})' for one in some)}"
        for side, some in sides.items()
        if some
    ]
    return ", and ".join(parts) or "much like the rest in every variable"
