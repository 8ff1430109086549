"""A comparison in words: whether the groups differ, what to beware of, and what sets each apart."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Vector
from pca_data.analysis import Analysis
from pca_data.analysis.comparison import Comparison, differences, permanova_p, separation
from pca_data.messages import count, listing, number, p_value, percent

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
    f = f"F = {number(found.f, 3)}, " if found.f is not None and not batch else ""  # adjusting inflates it
    finding = "The groups differ" if p <= LEVEL else "Chance could give that"
    if comparison.smallest_p > LEVEL:
        finding = "The test cannot tell whether that is chance"
    within = f" within {batch}" if batch else ""
    return f"{share} {finding} (PERMANOVA: {f}p = {p:.3f}, {permutations} permutations{within})."


def cautions(comparison: Comparison) -> list[str]:
    said, blank = [], int(np.sum(comparison.codes < 0))
    if not comparison.why_untested:
        found, batch = separation(comparison), comparison.fit.recipe.batch
        if (smallest := comparison.smallest_p) > LEVEL:
            said.append(
                f"The groups are too small for any p under {LEVEL}: there are so few ways to rearrange them"
                f"{f' within {batch}' if batch else ''} that {smallest:.3f} is the lowest possible. The "
                "tests below can go lower, since they assume normal values."
            )
        least, most = (int(pick(found.spreads)) for pick in (np.nanargmin, np.nanargmax))
        if found.spreads_p < SPREADS_LEVEL and found.spreads[most] > SPREADS_RATIO * found.spreads[least]:
            said.append(
                f"The spreads differ: {comparison.levels[most]} is wider than {comparison.levels[least]} "
                f"({number(found.spreads[most], 2)} against {number(found.spreads[least], 2)}, "
                f"{p_value(found.spreads_p)}). PERMANOVA reacts to that too, and not only to their centres."
            )
    return said + [f"Not compared: {count(blank, 'sample')} with no {comparison.name}."] * bool(blank)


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
    """Enough to tell the groups' means apart."""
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
