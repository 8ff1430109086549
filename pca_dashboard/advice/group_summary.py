"""A comparison in words: whether the groups differ, what to beware of, and what sets each apart."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Vector
from pca_dashboard.messages import count, listing, number, p_value, percent
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import METRIC_NAMES
from pca_dashboard.model.groups.comparison import Comparison, differences, permanova_p, separation, spreads
from pca_dashboard.model.inference.units import units_of

LEVEL = 0.05
# Rules of thumb: spreads are said to differ from this p and ratio; a v-test under this size says nothing.
SPREADS_LEVEL, SPREADS_RATIO, SMALLEST_V = 0.01, 1.2, 1.5


@dataclass(frozen=True)
class Trait:
    """A variable in which a group stands out."""

    variable: str
    mean: str
    overall: str
    v: float
    p: float | None


def verdict(analysis: Analysis, comparison: Comparison) -> str:
    if comparison.is_removed:
        return comparison.why_untested
    found, name, batch = separation(comparison), comparison.name, comparison.fit.recipe.batch
    adjusted = f", once {batch} is adjusted for" if batch else ""
    share = f"{name} accounts for {percent(found.r2)} of all the variation{adjusted}."
    if comparison.why_untested:
        return f"{share} {comparison.why_untested}"
    if not (tested := analysis.if_ready(lambda _: permanova_p(comparison))):
        return f"{share} Testing that…"
    p, permutations = tested
    # Adjusting and replicates both inflate the F of the rows.
    f = "" if found.f is None or batch or comparison.observed.are_means else f"F = {number(found.f, 3)}, "
    finding = "The groups differ" if p <= LEVEL else "Chance could give that"
    if comparison.smallest_p > LEVEL:
        finding = "The test cannot tell whether that is chance"
    return (
        f"{share} {finding} (PERMANOVA: {f}p = {p:.3f}, {permutations} permutations{permuted(comparison)})."
    )


def permuted(comparison: Comparison) -> str:
    """Return the words that follow "permutations", such as " within site", or none if the rows are free."""
    observed, units = comparison.observed, units_of(comparison.fit)
    within = f" within {comparison.fit.recipe.batch}" if observed.strata.any() else ""
    if not (units and observed.are_means):
        return within
    if observed.are_paired:
        return f" of the groups' means within each {units.name}"
    return f" of {len(observed.codes):,} means by {units.name}{within and f',{within}'}"


def cautions(analysis: Analysis, comparison: Comparison) -> list[str]:
    """Return what a reader must know beside the verdict."""
    said = [] if comparison.why_untested else [*_too_small(comparison), *_unequal_spreads(comparison)]
    if analysis.view.distance != "euclidean" and not comparison.is_removed:
        said.append(
            f"Groups are compared by Euclidean distances. {METRIC_NAMES[analysis.view.distance]} distances "
            "apply to the Distances tab alone."
        )
    if blank := int(np.sum(comparison.codes < 0)):
        said.append(f"Not compared: {count(blank, 'sample')} with no {comparison.name}.")
    return said


def _too_small(comparison: Comparison) -> Iterator[str]:
    if comparison.smallest_p > LEVEL:
        yield (
            f"The groups are too small for any p under {LEVEL}: there are so few permutations"
            f"{permuted(comparison)} that {comparison.smallest_p:.3f} is the lowest possible. The tests "
            "below can go lower, since they assume normal values."
        )


def _unequal_spreads(comparison: Comparison) -> Iterator[str]:
    found = spreads(comparison)
    if found.p >= SPREADS_LEVEL:
        return
    least, most = int(np.nanargmin(found.sizes)), int(np.nanargmax(found.sizes))
    if found.sizes[most] > SPREADS_RATIO * found.sizes[least]:
        yield (
            f"The spreads differ: {comparison.levels[most]} is wider than {comparison.levels[least]} "
            f"({number(found.sizes[most], 2)} against {number(found.sizes[least], 2)}, {p_value(found.p)}). "
            "The tests allow for that, and compare the groups' centres."
        )


def traits(comparison: Comparison, most: int) -> list[list[Trait]]:
    """For each level, the variables with the largest v-tests."""
    found, adjusted, fit = differences(comparison), comparison.adjusted_p(), comparison.fit
    means = comparison.means()[0]

    def shown(row: int, column: int) -> str:
        mean = means[row, column]
        return f"{mean:z.0%}" if column >= fit.model.n_numbers else number(mean, _digits(means[:, column]))

    own = np.isin(fit.model.variable_of, np.flatnonzero(np.array(fit.whole_variables) == comparison.name))
    sizes = np.where(own, 0, np.abs(found.v))
    if len(sizes) == 2:  # they are equal but for rounding, which must not order them differently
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
    return int(np.clip(2 + np.log10(np.abs(means).max() / (np.ptp(means) or np.abs(means).max())), 3, 12))


def in_a_sentence(found: list[Trait]) -> str:
    """Such as "higher in a (5.1; all 3.2), and lower in b (…)"."""
    sides = {"higher": [one for one in found if one.v > 0], "lower": [one for one in found if one.v < 0]}
    parts = [
        f"{side} in {listing(f'{one.variable} ({one.mean}; all {one.overall})' for one in some)}"
        for side, some in sides.items()
        if some
    ]
    return ", and ".join(parts) or "much like the rest in every variable"
