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
from pca_dashboard.messages import count, listing, quoted
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Chosen, Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import unit_codes
from pca_dashboard.model.variables import relations
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import codes_of
from pca_dashboard.source.source import Source

MOST_LEVELS = 100  # a group with more levels is not compared
SAME_DATA = "so they were bound to differ. A p-value would mean nothing, and none is given."
SERIES = (
    "The rows are a series in time, and each resembles the one before. Such rows are not independent, so no "
    "p-value is given."
)


@dataclass(frozen=True)
class VariableTests:
    """How each level differs from the others in each variable, by the cells that were measured."""

    means: Matrix  # a row for each level, and one for all; NaN where a level has no measured cell
    v: Matrix  # levels × variables: the v-tests
    adjusted_p: Matrix  # levels × variables: p-values, adjusted for the false discovery rate


@dataclass(frozen=True)
class Comparison:
    """The fitted samples divided into levels, which can be described and, where that is valid, tested."""

    fit: Fit
    name: str
    made_by: tuple[object, ...]  # the settings that make a derived group, for the cache's key
    codes: Indices = field(compare=False)  # −1 where a sample's cell is empty
    levels: list[str] = field(compare=False)
    why_untested: str = field(compare=False)  # empty if it gets p-values
    is_outside: bool = field(default=False, compare=False)  # whether the group was known before the fit

    @classmethod
    def of(cls, analysis: Analysis, name: str) -> "Comparison":
        """Return the comparison of a group's levels, or raise `CannotAnalyse` if it cannot be made."""
        columns, view, fit = analysis.columns, analysis.view, analysis.fit
        columns.require_group(name, "be compared")
        if name not in columns.categorical:
            raise CannotAnalyse(f"{quoted(name)} is measured, and has no levels to compare.")
        codes, levels = codes_of(columns[name].take(fit.prepared.rows))
        if not 1 < len(levels) <= min(MOST_LEVELS, int(np.sum(codes >= 0)) - 1):
            raise CannotAnalyse(
                f"{quoted(name)} has {count(len(levels), 'level')} among the fitted samples. A comparison "
                f"needs from 2 to {MOST_LEVELS}, and one at least with several samples."
            )
        clusters, selections = analysis.derived_names
        reasons = {
            **dict.fromkeys(analysis.categories, f"These groups took part in the fit, {SAME_DATA}"),
            clusters: f"These clusters were found in the same data, {SAME_DATA}",
            selections: f"These samples were picked from a plot of the same data, {SAME_DATA}",
        }
        made_by = {clusters: (view.k, view.clusters), selections: view.selections}.get(name, ())
        found = cls(fit, name, made_by, codes, levels, reasons.get(name, ""), is_outside=name not in reasons)
        if found.is_removed:
            why = "" if name == fit.recipe.batch else f"{name} never differs within a {fit.recipe.batch}. "
            removed = f"{why}These groups' differences were removed by adjusting, so they are not tested."
            return replace(found, why_untested=removed)
        return replace(found, why_untested=SERIES) if found.is_outside and is_series(fit) else found

    @classmethod
    def of_selection(cls, analysis: Analysis) -> "Comparison | None":
        """Return the comparison of the selected samples with the rest.

        The result is None unless several fitted samples are selected and at least one is not.
        """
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
        """The source of the fit, with whose dataset cached results are kept."""
        return self.fit.source

    @lazy
    def known_codes(self) -> Indices:
        """The level of each sample that has one."""
        return self.codes[self.codes >= 0]

    @lazy
    def sizes(self) -> Indices:
        """The number of samples in each level."""
        return np.bincount(self.known_codes)

    @lazy
    def observed(self) -> Observations:
        """The observations that the tests count, which are rows or the means of units.

        A group that was made from the data is only described, row by row.
        """
        if not self.is_outside:
            return observations(self.codes, None, None)
        return observations(self.codes, unit_codes(self.fit), self.fit.batch_codes())

    @lazy
    def smallest_p(self) -> float:
        """The lowest p-value that a permutation test could give."""
        return between_groups.smallest_p(self.observed.codes, self.observed.strata)

    @lazy
    def is_removed(self) -> bool:
        """Whether adjusting has removed the levels' differences, as each batch lies within one level."""
        batches = self.fit.batch_codes()
        return batches is not None and is_nested(batches, self.codes)

    def eta_squared(self, components: Components, chosen: Chosen) -> Vector:
        """Return the share of each chosen component that lies between the levels (η²)."""
        return variables.eta_squared(self.codes, components.scores(chosen))

    def anova_p(self, components: Components, chosen: Chosen) -> Vector | None:
        """Return each chosen component's p-value for equal means of the levels, or None if untested."""
        return None if self.why_untested else self.observed.anova_p(components.scores(chosen))

    def adjusted_p(self) -> Matrix | None:
        """Return the p-value of each level against the rest in each variable, or None if untested.

        The p-values are adjusted over the variables.
        """
        return None if self.why_untested else variable_tests(self).adjusted_p

    def means(self) -> tuple[Matrix, str]:
        """Return the means of each level and of all, and a sentence that says what kind of means they are.

        They are in each variable's own units if the transforms can be undone.
        """
        means = variable_tests(self).means.copy()
        recipe = self.fit.recipe
        transforms = [type(step) for step in recipe.transforms]
        adjusted = f", adjusted for {recipe.batch}" if recipe.batch else ""
        inverses = [one.inverse for one in reversed(transforms) if one.inverse]
        if len(inverses) < len(transforms):
            titles = listing(one.title for one in transforms)
            return means, f"Means are after the transform ({titles}){adjusted}."
        if not inverses:
            return means, f"Means are in each variable's own units{adjusted}."
        p = len(self.fit.numbers)
        for inverse in inverses:
            means[:, :p] = inverse(means[:, :p])
        # Only the logarithm has an inverse, so these means are geometric.
        return means, f"Means are geometric, in each variable's own units{adjusted}."


def compared(analysis: Analysis) -> Comparison | None:
    """Return the comparison of the group that colours the samples, or else of the first that allows one.

    The result is None if no group can be compared.
    """
    if analysis.view.colour in analysis.columns.categorical:
        return Comparison.of(analysis, analysis.colour)
    for name in [analysis.colour, *relations.outside_first(analysis)]:
        if name in analysis.columns.categorical:
            with suppress(CannotAnalyse):
                return Comparison.of(analysis, name)
    return None


@cached("Comparing groups")
def variable_tests(comparison: Comparison) -> VariableTests:
    """Return the means, v-tests and adjusted p-values of each level in each variable."""
    fit, observed = comparison.fit, comparison.observed
    # Once the first row is subtracted, a constant is exactly 0, and a large offset costs no digits.
    found = group_means(observed.of(fit.measured() - fit.x[0]), observed.codes, observed.strata)
    p = group_tests.level_p_values(found)
    varies = np.sum(found.squares + found.between, axis=0) > 0
    p[:, varies] = [group_tests.false_discovery_rates(of_level) for of_level in p[:, varies]]
    means = np.vstack([np.where(found.counts > 0, found.means, np.nan), found.overall]) + fit.x[0]
    return VariableTests(means, group_tests.v_tests(found), p)


@cached("Comparing groups")
def separation(comparison: Comparison) -> between_groups.Separation:
    """Return how far apart the levels lie in the picture: row by row, and with imputed cells."""
    fit = comparison.fit
    known = comparison.codes >= 0
    x = fit.x if known.all() else fit.x[known]
    return between_groups.separation(fit.model.standardize(x), comparison.known_codes)


@cached("Comparing groups")
def spreads(comparison: Comparison) -> between_groups.Spreads:
    """Return each level's spread about its centre, and the test that the spreads are equal."""
    z = _evidence(comparison)
    codes = comparison.observed.codes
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
    z = _evidence(comparison)
    observed = comparison.observed
    # A cell that was not measured takes its stratum's mean, which speaks for no group.
    centres = counts_and_means(z, observed.strata)[1]
    for rows in row_blocks(*z.shape):
        z[rows] = np.nan_to_num(z[rows] - centres[observed.strata[rows]])
    if comparison.fit.model.complete and z.shape[1] > len(z):
        # A wide table is replaced by a square one with the same distances, which is quicker to permute.
        squares, directions = np.linalg.eigh(z @ z.T)
        z = directions * np.sqrt(np.maximum(squares, 0))
    return between_groups.permanova_p(z, observed.codes, observed.strata, progress=progress)


def _evidence(comparison: Comparison) -> Matrix:
    """Return a new array of the observations in Z, with NaN for what was not measured."""
    return comparison.observed.of(comparison.fit.model.standardize(comparison.fit.measured()))
