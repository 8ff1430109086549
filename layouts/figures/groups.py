"""The groups of a column as a chart shows them: their order, colours and shapes."""

from dataclasses import dataclass, replace

import numpy as np

from layouts.figures import style
from pca_core.arrays import Indices
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.columns import is_numeric, levels_of

MOST_GROUPS = 24  # entries of a legend
DARKEST, LIGHTEST = 0x11, 0xB0  # the ends of the range of greys


@dataclass(frozen=True)
class Grouping:
    """The levels of one column among a chart's rows, each with its colour and its symbol."""

    name: str
    codes: Indices  # for each of the chart's rows, the index of its level
    levels: list[str]  # in the legend's order
    colours: list[str]
    symbols: list[str]
    others: str | None  # the level that the smallest groups share, if there are too many to tell apart


def colour_groups(analysis: Analysis, rows: Indices) -> Grouping | None:
    """Return the groups that colour these rows, or None if a number or nothing colours them."""
    name = analysis.colour
    if not name or is_numeric(analysis.columns[name]):
        return None
    return coloured(analysis, name, rows)


def coloured(analysis: Analysis, name: str, rows: Indices) -> Grouping:
    """Return the named column's `grouping`, in the colours that the view chooses or in grey."""
    groups = grouping(analysis, name, rows)
    if analysis.view.grey:
        shades = np.linspace(DARKEST, LIGHTEST, len(groups.levels)).astype(int)
        return replace(groups, colours=[f"#{f'{shade:02x}' * 3}" for shade in shades])
    chosen = analysis.view.group_colours
    return replace(groups, colours=list(map(chosen.get, groups.levels, groups.colours)))


def grouping(analysis: Analysis, name: str, rows: Indices, most: int = MOST_GROUPS) -> Grouping:
    """Return the named column's groups among these rows, in the default colours.

    If there are more than `most`, the smallest share one level. A group keeps its colour and its shape when
    others are moved in the legend or left out.
    """
    codes, levels = levels_of(analysis.columns[name])
    sizes = np.bincount(codes[rows], minlength=len(levels))
    present = np.count_nonzero(sizes)
    n_kept = present if present <= most else most - 1
    kept = sorted(np.argsort(-sizes, kind="stable")[:n_kept].tolist())
    # A level's colour and shape follow from its place among all the column's levels, if those are few enough.
    looks = {code: code if len(levels) <= most else place for place, code in enumerate(kept)}
    wanted = {level: place for place, level in enumerate(analysis.view.order)}
    kept.sort(key=lambda code: wanted.get(levels[code], len(wanted)))
    renumbered = np.full(len(levels), len(kept))
    renumbered[kept] = np.arange(len(kept))
    names = [levels[code] for code in kept]
    places = [looks[code] for code in kept]
    others = None
    if present > most:
        others = f"({present - len(kept):,} others)"
        names.append(others)
        places.append(most - 1)
    return Grouping(
        name,
        renumbered[codes[rows]],
        names,
        [style.PALETTE[place % len(style.PALETTE)] for place in places],
        [style.SHAPES[place % len(style.SHAPES)] for place in places],
        others,
    )
