"""The levels of a group, or a selection and the rest, compared on the fitted samples."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress, ratio, row_blocks
from pca_core.fit import variables
from pca_core.groups import between_groups, group_tests
from pca_core.groups.group_means import counts_and_means, group_means
from pca_core.groups.observations import Observations, observations
from pca_core.groups.replicates import is_nested
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.lazy import lazy
from pca_dashboard.messages import listing, quoted
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Chosen, Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import unit_codes
from pca_dashboard.model.variables import relations
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import codes_of
from pca_dashboard.source.source import Source

MOST_LEVELS = 100
SAME_DATA = "so they were bound to differ. A p-value would mean nothing, and none is given."
SERIES = (
    "The rows are a series in time, and each resembles the one before. Such rows are not independent, so no "
    "p-value is given."
)


@dataclass(frozen=True)
class VariableTests:
    """How each level differs from the others in each variable, by the cells that were measured."""

    means: Matrix  # a row for each level, and one for all; NaN where a level has no measured cell
    v: Matrix
    adjusted_p: Matrix


@dataclass(frozen=True)
class Comparison:
    fit: Fit
    name: str
    made_by: tuple[object, ...]  # the settings that make a derived group
    codes: Indices = field(compare=False)  # −1 where a sample's cell is empty
    levels: list[str] = field(compare=False)
    why_untested: str = field(compare=False)  # empty if it gets p-values
    is_outside: bool = field(default=False, compare=False)  # whether the group was known before the fit

    @classmethod
    def of(cls, analysis: Analysis, name: str) -> "Comparison":
        columns, view, fit = analysis.columns, analysis.view, analysis.fit
        columns.require_group(name, "be compared")
        if name not in columns.categorical:
            raise CannotAnalyse(f"{quoted(name)} is measured, and has no levels to compare.")
        codes, levels = codes_of(columns[name].take(fit.prepared.rows))
        if not 1 < len(levels) <= min(MOST_LEVELS, int(np.sum(codes >= 0)) - 1):
            raise CannotAnalyse(
                f"{quoted(name)} has {len(levels):,} level{'s' * (len(levels) != 1)} among the fitted "
                f"samples. A comparison needs from 2 to {MOST_LEVELS}, and one at least with several samples."
            )
        clusters, selections = analysis.derived_names
        reasons = {
            **dict.fromkeys(analysis.categories, f"These groups took part in the fit, {SAME_DATA}"),
            clusters: f"These clusters were found in the same data, {SAME_DATA}",
            selections: f"These samples were picked from a plot of the same data, {SAME_DATA}",
        }
        made_by = {clusters: (view.k, view.clusters), selections: view.selections}.get(name, ())
        found = cls(fit, name, made_by, codes, levels, reasons.get(name, ""), name not in reasons)
        if found.is_removed:
            why = "" if name == fit.recipe.batch else f"{name} never differs within a {fit.recipe.batch}. "
            removed = f"{why}These groups' differences were removed by adjusting, so they are not tested."
            return replace(found, why_untested=removed)
        return replace(found, why_untested=SERIES) if found.is_outside and is_series(fit) else found

    @classmethod
    def of_selection(cls, analysis: Analysis) -> "Comparison | None":
        """The selected samples and the rest, if there are several of the first and any of the second."""
        selected = analysis.row_mask(analysis.view.selected)[analysis.prepared.rows]
        if not 1 < selected.sum() < len(selected):
            return None
        return cls(
            analysis.fit,
            "",
            (analysis.view.selected,),
            np.where(selected, 0, 1),
            ["Selected", "Rest"],
            SAME_DATA,
        )

    @property
    def source(self) -> Source:
        return self.fit.source

    @lazy
    def known_codes(self) -> Indices:
        """Of the samples that have a level."""
        return self.codes[self.codes >= 0]

    @lazy
    def sizes(self) -> Indices:
        return np.bincount(self.known_codes)

    @lazy
    def observed(self) -> Observations:
        """What the tests count. A group that was made from the data is only described, row by row."""
        if not self.is_outside:
            return observations(self.codes, None, None)
        return observations(self.codes, unit_codes(self.fit), self.fit.batch_codes())

    @lazy
    def smallest_p(self) -> float:
        """The lowest p-value that a permutation test could give."""
        return between_groups.smallest_p(self.observed.codes, self.observed.strata)

    @lazy
    def is_removed(self) -> bool:
        """Whether each batch that was adjusted for lies within one level."""
        batches = self.fit.batch_codes()
        return batches is not None and is_nested(batches, self.codes)

    def eta_squared(self, components: Components, chosen: Chosen) -> Vector:
        return variables.eta_squared(self.codes, components.scores(chosen))

    def anova_p(self, components: Components, chosen: Chosen) -> Vector | None:
        """Return each chosen component's p-value that the levels have one mean."""
        return None if self.why_untested else self.observed.anova_p(components.scores(chosen))

    def adjusted_p(self) -> Matrix | None:
        """Return the p-value of each level against the rest in each variable, adjusted over the variables."""
        return None if self.why_untested else differences(self).adjusted_p

    def means(self) -> tuple[Matrix, str]:
        """Return the means of each level and of all, in the file's units if possible, and what they are."""
        means, p = differences(self).means.copy(), len(self.fit.numbers)
        transforms = [type(step) for step in self.fit.recipe.transforms]
        adjusted = f", adjusted for {self.fit.recipe.batch}" * bool(self.fit.recipe.batch)
        inverses = [one.inverse for one in reversed(transforms) if one.inverse]
        if len(inverses) < len(transforms):
            return (
                means,
                f"Means are after the transform ({listing(one.title for one in transforms)}){adjusted}.",
            )
        for inverse in inverses:
            means[:, :p] = inverse(means[:, :p])
        return means, f"Means are {'geometric, ' * bool(inverses)}in each variable's own units{adjusted}."


def compared(analysis: Analysis) -> Comparison | None:
    """The group that colours the samples or, if none does, the first that can be compared."""
    if analysis.view.colour in analysis.columns.categorical:
        return Comparison.of(analysis, analysis.colour)
    for name in [analysis.colour, *relations.outside_first(analysis)]:
        if name in analysis.columns.categorical:
            with suppress(CannotAnalyse):
                return Comparison.of(analysis, name)
    return None


@cached("Comparing groups")
def differences(comparison: Comparison) -> VariableTests:
    fit, observed = comparison.fit, comparison.observed
    # Less its first value, a constant variable is exactly 0, and a large offset costs no digits.
    found = group_means(observed.of(fit.measured() - fit.x[0]), observed.codes, observed.strata)
    p, varies = group_tests.level_p_values(found), np.sum(found.squares + found.between, axis=0) > 0
    p[:, varies] = [group_tests.false_discovery_rates(of_level) for of_level in p[:, varies]]
    means = np.vstack([np.where(found.counts > 0, found.means, np.nan), found.overall]) + fit.x[0]
    return VariableTests(means, group_tests.v_tests(found), p)


@cached("Comparing groups")
def separation(comparison: Comparison) -> between_groups.Separation:
    """Return how far apart the levels lie in the picture: row by row, and with estimated cells."""
    fit, known = comparison.fit, comparison.codes >= 0
    return between_groups.separation(
        fit.model.standardize(fit.x if known.all() else fit.x[known]), comparison.known_codes
    )


@cached("Comparing groups")
def spreads(comparison: Comparison) -> between_groups.Spreads:
    z, codes = _evidence(comparison), comparison.observed.codes
    if comparison.fit.prepared.filled_cells:
        # A sample lies nearer the centre for each cell that it lacks, which is no sign of a narrow group.
        centres = counts_and_means(z, codes)[1]
        for rows in row_blocks(*z.shape):
            measured = np.mean(~np.isnan(z[rows]), axis=1, keepdims=True)
            z[rows] = ratio(np.nan_to_num(z[rows] - centres[codes[rows]]), np.sqrt(measured))
    return between_groups.spreads(z, codes)


@cached("Permuting the groups", optional=True)
def permanova_p(comparison: Comparison, progress: Progress = no_progress) -> tuple[float, int]:
    """Return PERMANOVA's p-value, and the number of permutations that gave it."""
    z, observed = _evidence(comparison), comparison.observed
    # A cell that was not measured takes its stratum's mean, which speaks for no group.
    centres = counts_and_means(z, observed.strata)[1]
    for rows in row_blocks(*z.shape):
        z[rows] = np.nan_to_num(z[rows] - centres[observed.strata[rows]])
    if comparison.fit.model.complete and z.shape[1] > len(z):  # fewer columns hold the same distances
        squares, directions = np.linalg.eigh(z @ z.T)
        z = directions * np.sqrt(np.maximum(squares, 0))
    return between_groups.permanova_p(z, observed.codes, observed.strata, progress=progress)


def _evidence(comparison: Comparison) -> Matrix:
    """Return a new array of the observations in Z, with NaN for what was not measured."""
    return comparison.observed.of(comparison.fit.model.standardize(comparison.fit.measured()))
