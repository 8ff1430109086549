"""The groups of a column as a chart shows them: their order, colours and shapes."""

from dataclasses import dataclass, replace

import numpy as np

from layouts.figures import style
from pca_core.arrays import Indices
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.source.columns import is_numeric, levels_of

MOST_GROUPS = 24
DARKEST, LIGHTEST = 0x11, 0xB0  # of the greys


@dataclass(frozen=True)
class Grouping:
    name: str
    codes: Indices  # of the rows that it was made for
    levels: list[str]  # in the legend's order
    colours: list[str]
    symbols: list[str]
    others: str | None  # the level that the smallest groups share


def colour_groups(analysis: Analysis, rows: Indices) -> Grouping | None:
    """None if the samples are coloured by a number, or by nothing."""
    name = analysis.colour
    if not name or is_numeric(analysis.columns[name]):
        return None
    return coloured(analysis, name, rows)


def coloured(analysis: Analysis, name: str, rows: Indices) -> Grouping:
    """A `grouping` in the view's own colours, or in grey."""
    groups = grouping(analysis, name, rows)
    if analysis.view.grey:
        shades = np.linspace(DARKEST, LIGHTEST, len(groups.levels)).astype(int)
        return replace(groups, colours=[f"#{f'{shade:02x}' * 3}" for shade in shades])
    chosen = analysis.view.group_colours
    return replace(groups, colours=list(map(chosen.get, groups.levels, groups.colours)))


def grouping(analysis: Analysis, name: str, rows: Indices, most: int = MOST_GROUPS) -> Grouping:
    """Past `most` groups, the smallest share one. A group keeps its look when others move or are left out."""
    codes, levels = levels_of(analysis.columns[name])
    sizes = np.bincount(codes[rows], minlength=len(levels))
    present = np.count_nonzero(sizes)
    kept = sorted(np.argsort(-sizes, kind="stable")[: present if present <= most else most - 1].tolist())
    looks = {code: code if len(levels) <= most else place for place, code in enumerate(kept)}
    wanted = {level: place for place, level in enumerate(analysis.view.order)}
    kept.sort(key=lambda code: wanted.get(levels[code], len(wanted)))
    renumbered = np.full(len(levels), len(kept))
    renumbered[kept] = np.arange(len(kept))
    others = [f"({present - len(kept):,} others)"] * bool(present > most)
    places = [looks[code] for code in kept] + [most - 1] * len(others)
    return Grouping(
        name,
        renumbered[codes[rows]],
        [levels[code] for code in kept] + others,
        [style.PALETTE[place % len(style.PALETTE)] for place in places],
        [style.SHAPES[place % len(style.SHAPES)] for place in places],
        next(iter(others), None),
    )
