"""A line for each plotted component: what it separates or follows, else which variables it contrasts."""

from dataclasses import dataclass

import numpy as np

from pca_core import variables
from pca_core.arrays import Indices, Vector
from pca_data.analysis import Analysis, relations
from pca_data.analysis.caching import cached
from pca_data.analysis.columns import Columns, codes_of, is_numeric
from pca_data.analysis.components import Components
from pca_data.analysis.quality import Quality
from pca_data.analysis.variable_order import is_ordered
from pca_data.jobs.concurrency import SMALL_CELLS
from pca_data.messages import listing, number

# Rules of thumb.
EXPLAINS = 0.4  # of a component, beyond what chance gives
SEPARATES = 0.6  # of a component, between two sets of groups: their means then lie 2.4 deviations apart
ONE_SPLIT = 0.8  # of what the groups explain, for one split to tell their story
STRONG = 0.5  # of the largest loading
MOSTLY, NEGLIGIBLE = 0.9, 0.0005  # of a component; of the whole, which prints as 0.0%
LONGEST_SIDE = 45  # letters, in a list of names


@dataclass(frozen=True)
class Explanation:
    """A column outside the fit that goes with a component."""

    column: str
    share: float  # η² or r²
    levels: list[str]  # from the lowest mean to the highest; none for a measured column
    split: int = 0  # how many of them lie apart from the higher ones, if that tells their story
    r: float = 0


@cached("Comparing groups")
def explanation(components: Components, j: int) -> Explanation | None:
    """The group or measured outcome that explains most of a component, if chance would hardly give that.

    None if a category explains more: then that is the story, and the component's make-up tells it.
    """
    columns, rows = Columns(components.source.table), components.fit.prepared.rows
    inside = components.fit.recipe.categories
    if not (names := [name for name in columns.groups if name not in inside][: relations.MOST_COLUMNS]):
        return None
    scores, found = components.scores([j]), []
    for name in names:
        cells = columns[name].take(rows)
        if is_numeric(cells):
            r = float(variables.supplementary_correlations(cells.to_numpy(), scores)[0])
            n, groups, one = int(cells.notna().sum()), 2, Explanation(name, r * r, [], r=r)
        else:
            codes, levels = codes_of(cells)
            n, groups = int((codes >= 0).sum()), len(levels)
            if not 1 < groups < n:
                continue
            one = _of_groups(name, codes[codes >= 0], levels, scores[codes >= 0])
        if 2 * n >= len(rows) and variables.share_p_value(one.share, n, groups) * len(names) < 0.05:
            found.append((1 - (1 - one.share) * (n - 1) / (n - groups), one))
    adjusted, best = max(found, key=lambda pair: pair[0], default=(0, None))
    if not best or adjusted < EXPLAINS:
        return None
    of_categories = (
        Quality.of(components, [j]).squares[len(components.fit.numbers) :] if inside else np.zeros(1)
    )
    return best if best.share > of_categories.max() else None


def _of_groups(name: str, codes: Indices, levels: list[str], scores: np.ndarray) -> Explanation:
    share, centred = float(variables.group_shares(codes, scores)[0]), scores[:, 0] - scores.mean()
    sizes, sums = np.bincount(codes), np.bincount(codes, centred)
    order = np.argsort(sums / sizes, kind="stable")
    below, n = sizes[order].cumsum()[:-1], len(codes)
    between = sums[order].cumsum()[:-1] ** 2 * n / (below * (n - below)) / (centred @ centred or 1)
    split = int(between.argmax()) + 1 if between.max() >= max(SEPARATES, ONE_SPLIT * share) else 0
    return Explanation(name, share, [levels[i] for i in order], split)


def strong_sides(loadings: Vector) -> tuple[Indices, Indices]:
    """The variables with large positive loadings and those with large negative ones, the largest first."""
    strong = np.flatnonzero(np.abs(loadings) >= STRONG * np.abs(loadings).max())
    strong = strong[np.argsort(-np.abs(loadings[strong]), kind="stable")]
    return strong[loadings[strong] > 0], strong[loadings[strong] < 0]


def _lines(components: Components, plane: list[int]) -> list[str]:
    ways = _is_trivial, _goes_with, _made_of
    return [
        f"{components.title(j)} {next(filter(None, (way(components, j) for way in ways)))}." for j in plane
    ]


_at_once, _after_the_plot = (cached("Interpreting", optional=late)(_lines) for late in (False, True))


def headline(analysis: Analysis) -> list[str]:
    lines = _at_once if analysis.table.cells <= SMALL_CELLS else _after_the_plot
    return lines(analysis.components, analysis.plane)


def _is_trivial(components: Components, j: int) -> str:
    if components.shares[j] < NEGLIGIBLE:
        return "holds next to nothing"
    if components.fit.center:
        return ""
    scores = components.scores([j])
    is_mean = scores.mean() ** 2 > MOSTLY * (scores**2).mean()
    return "is mostly the mean, since Centre is off" if is_mean else ""


def _goes_with(components: Components, j: int) -> str:
    if not (found := explanation(components, j)):
        return ""
    if not found.levels:
        return f"follows {found.column} (r = {number(found.r, 2)})"
    low, high = found.levels[: found.split], found.levels[found.split :][::-1]
    few, others = sorted([high, low], key=len)
    if not found.split or len(few) > 1:
        return f"follows {found.column}, from {found.levels[0]} to {found.levels[-1]}"
    rest = listing(others)
    rest = rest if len(others) == 1 or (len(others) == 2 and len(rest) <= LONGEST_SIDE) else "the rest"
    separates = f"separates {few[0]} from {rest}"
    # "Yes" or "B12" says nothing without its column.
    are_codes = any(len(level) <= 4 or any(map(str.isdigit, level)) for level in found.levels)
    return f"follows {found.column}: it {separates}" if are_codes else separates


def _made_of(components: Components, j: int) -> str:
    names, (high, low) = components.fit.short_names, strong_sides(components.loadings([j])[:, 0])
    along_a_scale = is_ordered(components.fit)

    def named(side: Indices) -> str:
        if along_a_scale and len(side) > 3:  # its neighbours would add nothing
            return "most of the range" if 2 * len(side) > len(names) else f"the range around {names[side[0]]}"
        lists = [
            listing((names[i] for i in side), len(side), most) for most in (4 if len(side) == 4 else 3, 2, 1)
        ]
        return next((words for words in lists if len(words) <= LONGEST_SIDE), lists[-1])

    if len(high) and len(low):
        return f"contrasts {named(high)} with {named(low)}"
    side, moves = (high, "rises") if len(high) else (low, "falls")
    if len(side) == 1:
        return f"is mostly {names[side[0]]}" if len(high) else f"falls with {names[side[0]]}"
    if len(side) > max(4, 0.8 * len(names)):
        how_many = "all" if len(side) == len(names) else "nearly all"
        return f"{moves} with {how_many} {len(names):,} variables together"
    return f"{moves} with {named(side)}"
