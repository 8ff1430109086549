"""The groups of a column as a chart shows them: their order, colours and shapes."""

from dataclasses import dataclass, replace

import numpy as np

from layouts.figures import style
from pca_core.arrays import Indices
from pca_data.analysis import Analysis
from pca_data.analysis.columns import BLANK, codes_of, is_numeric

MOST_GROUPS, FEW_CATEGORIES = 24, 5
DARKEST, LIGHTEST = 0x11, 0xB0  # of the greys


@dataclass(frozen=True)
class Grouping:
    name: str
    codes: Indices  # of the rows that it was made for
    levels: list[str]  # in the legend's order
    colours: list[str]
    symbols: list[str]
    others: str | None  # the level that the smallest groups share


def colour_of(analysis: Analysis) -> str:
    """The column that colours the samples: by default, the first group that is not one of many categories."""
    if analysis.view.colour is not None:
        return analysis.view.colour
    among_many = analysis.categories if len(analysis.categories) > FEW_CATEGORIES else ()
    return next((name for name in analysis.columns.groups if name not in among_many), "")


def colour_groups(analysis: Analysis, rows: Indices) -> Grouping | None:
    """None if the samples are coloured by a number, or by nothing."""
    name = colour_of(analysis)
    if not name or is_numeric(analysis.columns[name]):
        return None
    groups = grouping(analysis, name, rows)
    if analysis.view.grey:
        shades = np.linspace(DARKEST, LIGHTEST, len(groups.levels)).astype(int)
        return replace(groups, colours=[f"#{f'{shade:02x}' * 3}" for shade in shades])
    chosen = analysis.view.group_colours
    return replace(groups, colours=list(map(chosen.get, groups.levels, groups.colours)))


def grouping(analysis: Analysis, name: str, rows: Indices, most: int = MOST_GROUPS) -> Grouping:
    """Past `most` groups, the smallest share one. A group keeps its look when others move or are left out."""
    codes, levels = codes_of(analysis.columns[name])
    if (codes < 0).any():
        codes, levels = np.where(codes < 0, len(levels), codes), [*levels, BLANK]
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
