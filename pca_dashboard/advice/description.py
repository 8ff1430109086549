"""What a component means, in a short form for the headline and a long one that agrees with it."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Vector
from pca_dashboard.advice.explanation import Explanation, explanation
from pca_dashboard.messages import listing, number
from pca_dashboard.model.components import Components
from pca_dashboard.model.variables.variable_order import is_ordered

# These are rules of thumb.
STRONG = 0.5  # a loading is named if it is at least this share of the component's largest
MOSTLY = 0.9  # a component is "mostly the mean" if the mean holds more than this share of it
NEGLIGIBLE = 0.0005  # explained variance under this share prints as 0.0%
NEARLY_ALL = 0.8  # more than this share of the variables are "nearly all"
MOST_NAMED = 4  # variables on one side of a contrast
LONGEST_SIDE = 45  # letters, in the headline's list of names
SHORTEST_WORD = 5  # letters; a shorter level, such as "Yes" or "B12", says nothing without its column


@dataclass(frozen=True)
class Description:
    """What one component is made of, and the column outside the fit that it goes with."""

    components: Components
    index: int
    triviality: str  # why the component means nothing, or empty if it does mean something
    loadings: Vector
    goes_with: Explanation | None

    @classmethod
    def of(cls, components: Components, index: int) -> "Description":
        """Return the description of the component with this index."""
        triviality = _triviality(components, index)
        loadings = components.loadings([index])[:, 0]
        goes_with = None if triviality else explanation(components, index)
        return cls(components, index, triviality, loadings, goes_with)

    def short(self) -> str:
        """Return one line: what the component goes with outside the fit, or else what it is made of."""
        said = _goes_with(self.goes_with) if self.goes_with else self._made_of(with_loadings=False)
        return f"{self.components.title(self.index)} {self.triviality or said}."

    def long(self) -> str:
        """Return what the component is made of and what it goes with, with the numbers behind both."""
        said = f"{self.components.title(self.index)} {self.triviality or self._made_of(with_loadings=True)}."
        if not (found := self.goes_with):
            return said
        if not found.levels:
            return f"{said} It {_goes_with(found)}."
        return (
            f"{said} It {_goes_with(found)}. The differences in {found.column} hold {found.share:.0%} of "
            f"it, with {found.levels[-1]} highest and {found.levels[0]} lowest."
        )

    def _made_of(self, with_loadings: bool) -> str:
        """Return the words that follow the component's title and say which variables make it."""
        high, low = strong_sides(self.loadings)
        if len(high) and len(low):
            return f"contrasts {self._named(high, with_loadings)} with {self._named(low, with_loadings)}"
        side, moves = (high, "rises") if len(high) else (low, "falls")
        total = len(self.loadings)
        named = self._named(side, with_loadings)
        if len(side) == 1:
            return f"is mostly {named}" if len(high) else f"falls with {named}"
        if len(side) <= max(MOST_NAMED, NEARLY_ALL * total):
            return f"{moves} with {named}"
        how_many = "all" if len(side) == total else "nearly all"
        together = f"{moves} with {how_many} {total:,} variables together"
        return f"{together}, most of all with {self._named(side[:3], True)}" if with_loadings else together

    def _named(self, side: Indices, with_loadings: bool) -> str:
        """List the variables of one side, or name the stretch of an ordered axis on which they lie."""
        names = self.components.fit.short_names

        def name(i: int) -> str:
            return f"{names[i]} ({number(self.loadings[i], 2)})" if with_loadings else names[i]

        if len(side) >= MOST_NAMED and is_ordered(self.components.fit):
            # On an ordered axis, naming the strongest variable's neighbours would add nothing.
            return "most of the range" if 2 * len(side) > len(names) else f"the range around {name(side[0])}"
        # "And 1 more" is no shorter than the name that it stands for. The headline takes the first list that
        # is short enough.
        most = MOST_NAMED if len(side) == MOST_NAMED else MOST_NAMED - 1
        lists = [listing(map(name, side), len(side), count) for count in (most, 2, 1)]
        return next((words for words in lists if with_loadings or len(words) <= LONGEST_SIDE), lists[-1])


def strong_sides(loadings: Vector) -> tuple[Indices, Indices]:
    """Return the variables with large positive loadings and those with large negative ones, largest first."""
    strong = np.flatnonzero(np.abs(loadings) >= STRONG * np.abs(loadings).max())
    strong = strong[np.argsort(-np.abs(loadings[strong]), kind="stable")]
    return strong[loadings[strong] > 0], strong[loadings[strong] < 0]


def _triviality(components: Components, index: int) -> str:
    """Return the words that say why a component means nothing, or an empty text if it means something."""
    if components.shares[index] < NEGLIGIBLE:
        return "holds next to nothing"
    if components.fit.width == 1:
        return f"only repeats {components.fit.variables[0]}, since no other variable takes part"
    if components.fit.center:
        return ""
    scores = components.scores([index])
    is_mean = scores.mean() ** 2 > MOSTLY * (scores**2).mean()
    return "is mostly the mean, since Centre is off" if is_mean else ""


def _goes_with(found: Explanation) -> str:
    """Return the words for how a component goes with a column. They imply no order among the levels."""
    if not found.levels:
        return f"follows {found.column} (r = {number(found.r, 2)})"
    low, high = found.levels[: found.split], found.levels[found.split :][::-1]
    few, others = sorted([high, low], key=len)
    if not found.split or len(few) > 1:
        return f"differs by {found.column}"
    rest = listing(others)
    can_name_them = len(others) == 1 or (len(others) == 2 and len(rest) <= LONGEST_SIDE)
    if not can_name_them:
        rest = "the rest"
    separates = f"separates {few[0]} from {rest}"
    are_codes = any(len(level) < SHORTEST_WORD or any(map(str.isdigit, level)) for level in found.levels)
    return f"differs by {found.column}: it {separates}" if are_codes else separates
