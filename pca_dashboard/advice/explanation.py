"""The column outside the fit that goes with a component, if chance would hardly give that."""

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

LEVEL = 0.05  # over all the columns that are tried
# Rules of thumb.
EXPLAINS = 0.4  # of a component, beyond what chance gives
SEPARATES = 0.6  # of a component, between two sets of groups: their means then lie 2.4 deviations apart
ONE_SPLIT = 0.8  # of what the groups explain, for one split to tell their story


@dataclass(frozen=True)
class Explanation:
    column: str
    share: float  # η² or r²
    levels: list[str]  # from the lowest mean to the highest; none for a measured column
    split: int = 0  # how many of them lie apart from the higher ones, if that tells their story
    r: float = 0


@cached("Comparing groups")
def explanation(components: Components, j: int) -> Explanation | None:
    """Return the group or measured outcome that explains most of a component, by a test that holds.

    There is none in a series, where all that drifts goes together. Nor is there if a category explains more:
    then that is the story, and the component's make-up tells it.
    """
    fit, columns = components.fit, Columns(components.source.table)
    rows, inside = fit.prepared.rows, fit.recipe.categories
    names = [name for name in columns.groups if name not in inside][: relations.MOST_COLUMNS]
    if not names or is_series(fit):
        return None
    scores, replicates, found = components.scores([j]), units_of(fit), []
    unit_name, units = (replicates.name, replicates.codes) if replicates else (None, None)
    for name in names:
        cells = columns[name].take(rows)
        if is_numeric(cells):
            r = float(variables.supplementary_correlations(cells.to_numpy(), scores)[0])
            known, groups, one = cells.notna().to_numpy(), 2, Explanation(name, r * r, [], r=r)
        else:
            codes, levels = codes_of(cells)
            known, groups = codes >= 0, len(levels)
            if not 1 < groups < known.sum():
                continue
            one = _of_groups(name, codes[known], levels, scores[known])
        n = int(known.sum())
        if 2 * n < len(rows) or n <= groups:
            continue
        if (beyond_chance := 1 - (1 - one.share) * (n - 1) / (n - groups)) < EXPLAINS:
            continue
        if one.levels:
            p = observations(codes, units, fit.batch_codes()).anova_p(scores)[0]
        else:
            p = variables.share_p_value(one.share, n if units is None else len(np.unique(units[known])), 2)
        if p * len(names) < LEVEL:
            # The unit explains whatever the groups around it do, and more, but tells less.
            found.append((0 if name == unit_name else beyond_chance, one))
    if not found:
        return None
    best = max(found, key=lambda pair: pair[0])[1]
    of_categories = Quality.of(components, [j]).squares[len(fit.numbers) :] if inside else np.zeros(1)
    return best if best.share > of_categories.max() else None


def _of_groups(name: str, codes: Indices, levels: list[str], scores: Matrix) -> Explanation:
    share, centred = float(variables.eta_squared(codes, scores)[0]), scores[:, 0] - scores.mean()
    sizes, sums = np.bincount(codes), np.bincount(codes, centred)
    order = np.argsort(sums / sizes, kind="stable")
    below, n = sizes[order].cumsum()[:-1], len(codes)
    between = sums[order].cumsum()[:-1] ** 2 * n / (below * (n - below)) / (centred @ centred or 1)
    split = int(between.argmax()) + 1 if between.max() >= max(SEPARATES, ONE_SPLIT * share) else 0
    return Explanation(name, share, [levels[i] for i in order], split)
