"""The levels of a group, or a selection and the rest, compared on the fitted samples."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from pca_core import groups, variables
from pca_core.arrays import Indices, Matrix, Progress, Vector, no_progress
from pca_data.analysis import Analysis, relations
from pca_data.analysis.caching import cached
from pca_data.analysis.columns import Columns, codes_of, levels_of
from pca_data.analysis.components import Chosen, Components
from pca_data.analysis.fit import Fit
from pca_data.analysis.source import Source
from pca_data.errors import CannotAnalyse
from pca_data.lazy import lazy
from pca_data.messages import listing, quoted

MOST_LEVELS = 100
SAME_DATA = "so they were bound to differ. A p-value would mean nothing, and none is given."


@dataclass(frozen=True)
class Comparison:
    fit: Fit
    name: str
    made_by: tuple[object, ...]  # the settings that make a derived group
    codes: Indices = field(compare=False)  # −1 where a sample's cell is empty
    levels: list[str] = field(compare=False)
    why_untested: str = field(compare=False)  # empty if it gets p-values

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
        found = cls(fit, name, made_by, codes, levels, reasons.get(name, ""))
        if not found.is_removed:
            return found
        why = "" if name == fit.recipe.batch else f"{name} never differs within a {fit.recipe.batch}. "
        return replace(
            found,
            why_untested=f"{why}These groups' differences were removed by adjusting, so they are not tested.",
        )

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
    def smallest_p(self) -> float:
        """That a permutation test could give."""
        return groups.smallest_p(self.known_codes, self.strata)

    @lazy
    def is_removed(self) -> bool:
        """Whether each batch that was adjusted for lies within one level."""
        if not self.fit.recipe.batch:
            return False
        pairs = self.strata * len(self.levels) + self.known_codes
        return len(np.unique(pairs)) == len(np.unique(self.strata))

    @lazy
    def strata(self) -> Indices:
        """The batch of each sample that has a level. Groups are permuted within those."""
        batch, rows = self.fit.recipe.batch, self.fit.prepared.rows[self.codes >= 0]
        return (
            levels_of(Columns(self.source.table)[batch].take(rows))[0]
            if batch
            else np.zeros(len(rows), np.intp)
        )

    def eta_squared(self, components: Components, chosen: Chosen) -> Vector:
        return variables.group_shares(self.codes, components.scores(chosen))

    def anova_p(self, share: float) -> float | None:
        n = int(self.sizes.sum()) - self.fit.prepared.absorbed
        return None if self.why_untested else variables.share_p_value(share, n, len(self.levels))

    def adjusted_p(self) -> Matrix | None:
        """Of each level's v-test on each variable."""
        if self.why_untested:
            return None
        return groups.adjusted_p_values(differences(self), int(self.sizes.sum()), self.fit.prepared.absorbed)

    def means(self) -> tuple[Matrix, str]:
        """A row for each level and one for all, in the file's units if they can be; and what they are."""
        found, p = differences(self), len(self.fit.numbers)
        means = np.vstack([found.means, found.overall])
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

    def coordinates(self) -> Matrix:
        """Z, or the fewer columns of scores that hold the same distances."""
        model, x = self.fit.model, self.fit.x if (self.codes >= 0).all() else self.fit.x[self.codes >= 0]
        return model.scores(x, model.rank) if model.complete and x.shape[1] > len(x) else model.standardize(x)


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
def differences(comparison: Comparison) -> groups.Differences:
    return groups.differences(comparison.fit.x, comparison.codes)


@cached("Comparing groups")
def separation(comparison: Comparison) -> groups.Separation:
    return groups.separation(comparison.coordinates(), comparison.known_codes)


@cached("Permuting the groups", optional=True)
def permanova_p(comparison: Comparison, progress: Progress = no_progress) -> tuple[float, int]:
    """And the number of permutations."""
    codes = comparison.known_codes
    return groups.permanova_p(comparison.coordinates(), codes, comparison.strata, progress=progress)
