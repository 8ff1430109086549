"""The search for a column outside the fit that goes with a component more closely than chance would."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Matrix
from pca_core.fit import variables
from pca_core.groups.observations import observations
from pca_dashboard.model.components import Components
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.model.variables import relations
from pca_dashboard.model.variables.quality import Quality
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import Columns, codes_of, is_numeric

SIGNIFICANCE = 0.05  # over all the columns that are tried, by Bonferroni's correction
# These are rules of thumb.
EXPLAINS = 0.4  # the share of a component that a column must explain, beyond what chance gives
# The share of a component that must lie between two sets of groups for it to separate them. Their means then
# lie 2.4 standard deviations apart.
SEPARATES = 0.6
ONE_SPLIT = 0.8  # that split must also hold this share of all that the groups explain


@dataclass(frozen=True)
class Explanation:
    """A group or a measured outcome that explains much of a component."""

    column: str
    share: float  # η² or r²
    levels: list[str]  # from the lowest mean to the highest; none for a measured column
    split: int = 0  # how many levels lie below the one split that sums them up, or 0 if no split does
    r: float = 0  # the correlation, for a measured column


@cached("Comparing groups")
def explanation(components: Components, j: int) -> Explanation | None:
    """Return the group or measured outcome that explains most of component j significantly, or None.

    There is none in a series, where everything that drifts goes together. Nor is there one if a category that
    takes part explains more, since the component's loadings then describe it better.
    """
    fit = components.fit
    columns = Columns(components.source.table)
    rows, inside = fit.prepared.rows, fit.recipe.categories
    names = [name for name in columns.groups if name not in inside][: relations.MOST_COLUMNS]
    if not names or is_series(fit):
        return None
    scores = components.scores([j])
    replicates = units_of(fit)
    unit_name, units = (replicates.name, replicates.codes) if replicates else (None, None)
    found = []
    for name in names:
        cells = columns[name].take(rows)
        if is_numeric(cells):
            r = float(variables.supplementary_correlations(cells.to_numpy(), scores)[0])
            known = cells.notna().to_numpy()
            groups = 2  # a straight line has as many parameters as two groups
            one = Explanation(name, r * r, [], r=r)
        else:
            codes, levels = codes_of(cells)
            known = codes >= 0
            groups = len(levels)
            if not 1 < groups < known.sum():
                continue
            one = _of_groups(name, codes[known], levels, scores[known])
        n = int(known.sum())
        if 2 * n < len(rows) or n <= groups:
            continue
        beyond_chance = 1 - (1 - one.share) * (n - 1) / (n - groups)  # the adjusted R²
        if beyond_chance < EXPLAINS:
            continue
        if one.levels:
            p = observations(codes, units, fit.batch_codes()).anova_p(scores)[0]
        else:
            independent = n if units is None else len(np.unique(units[known]))
            p = variables.share_p_value(one.share, independent, 2)
        if p * len(names) < SIGNIFICANCE:
            # The unit explains whatever the groups around it do, and more. But it tells the reader less,
            # so it is named only if nothing else is.
            found.append((0 if name == unit_name else beyond_chance, one))
    if not found:
        return None
    best = max(found, key=lambda pair: pair[0])[1]
    of_categories = Quality.of(components, [j]).squares[len(fit.numbers) :] if inside else np.zeros(1)
    return best if best.share > of_categories.max() else None


def _of_groups(name: str, codes: Indices, levels: list[str], scores: Matrix) -> Explanation:
    """Return how much of the n×1 scores a group explains, with its levels in order and their best split."""
    share = float(variables.eta_squared(codes, scores)[0])
    centred = scores[:, 0] - scores.mean()
    sizes, sums = np.bincount(codes), np.bincount(codes, centred)
    order = np.argsort(sums / sizes, kind="stable")
    # For each cut between two levels in that order, find the share that lies between its two sides.
    n = len(codes)
    below = sizes[order].cumsum()[:-1]
    between = sums[order].cumsum()[:-1] ** 2 * n / (below * (n - below)) / (centred @ centred or 1)
    split = int(between.argmax()) + 1 if between.max() >= max(SEPARATES, ONE_SPLIT * share) else 0
    return Explanation(name, share, [levels[i] for i in order], split)
