"""Variables as labelled arrows from the origin."""

from typing import Any

import numpy as np

from layouts.figures import style
from layouts.figures.style import Trace, texts
from pca_core.arrays import Indices, Matrix

ALL_ARROWS, SOME_ARROWS = 20, 12
CROWD = 50
LONGEST_NAME = 26
PLOT_SIZES = ((540, 520), (420, 380), (285, 270))  # in pixels: a desktop, a laptop, a phone
SIDES = {
    f"{vertical} {horizontal}": np.array([across, up])
    for vertical, up in (("top", 1), ("middle", 0), ("bottom", -1))
    for horizontal, across in (("left", -1), ("center", 0), ("right", 1))
    if up or across
}


def strongest(tips: Matrix, count: int | None) -> tuple[Indices, str]:
    """Which arrows to draw, and a caption if that is not all of them."""
    total, length = len(tips), np.hypot(*tips.T)
    count = (total if total <= ALL_ARROWS else SOME_ARROWS) if count is None else count
    order = np.argsort(-length, kind="stable")[: np.count_nonzero(length)]
    if count >= total or count == 0 or not len(order):
        return order[:count], ""
    if total <= CROWD:
        return order[:count], f"The {count} strongest of {total} variables."
    # Neighbouring wavelengths or co-expressed genes would all lie on one arrow.
    chosen: list[int] = []
    apart, weakest = length.max() * min(0.22, 2.6 / count), length.max() * min(0.4, 5 / count)
    while len(order) and len(chosen) < count and length[order[0]] >= weakest:
        chosen.append(order[0])
        order = order[np.hypot(*(tips[order] - tips[order[0]]).T) > apart]
    return np.array(chosen), f"The {len(chosen)} strongest of {total:,} variables, skipping near twins."


def label_sides(
    tips: Matrix, names: list[str], among: Matrix, size: tuple[int, int], font: int = 12
) -> list[str]:
    """A side of its tip for each label, on a plot of at least `size` pixels with the points `among`.

    Left to Plotly, a label inside a cloud of points finds no free place and is hidden. So each takes the
    side that covers least, and only one that would meet another label or the edge is left to Plotly.
    """
    among = among[:: 1 + len(among) // 500]
    everything = np.vstack([tips, among, [[0, 0]]])
    scale = 1 / (1.11 * np.ptp(everything, axis=0) / size).max()
    centre = scale * (everything.min(axis=0) + everything.max(axis=0)) / 2
    ends, dots = tips * scale, among * scale
    shafts = (np.linspace(0.05, 1, 40)[:, None, None] * ends).reshape(-1, 2)
    steps, taken = np.array(list(SIDES.values())), np.empty((0, 2, 2))
    sides = []
    for end, name in zip(ends, names, strict=True):
        half = np.array([style.text_width(name[:LONGEST_NAME], font) / 2, 0.62 * font])
        middles = end + steps * (half + 3)
        costs = (
            _count_near(dots, middles, half + 3) * min(1, 150 / len(dots))
            + 2 * _count_near(shafts, middles, half)
            - steps @ end / np.hypot(*steps.T) / (np.hypot(*end) or 1)  # outwards is best
        )
        costs[_count_near(taken[:, 0], middles, half + taken[:, 1]) > 0] = np.inf
        costs[(np.abs(middles - centre) + half > np.array(size) / 2).any(axis=1)] = np.inf  # off the plot
        best = int(costs.argmin())
        sides.append(list(SIDES)[best] if costs[best] < np.inf else "auto")
        if costs[best] < np.inf:
            taken = np.concatenate([taken, [[middles[best], half]]])
    return sides


def _count_near(points: Matrix, middles: Matrix, reach: Matrix) -> Indices:
    """How many of the points lie within reach of each middle."""
    near = [np.abs(points[:, axis] - middles[:, axis, None]) < reach[..., axis] for axis in (0, 1)]
    return np.asarray((near[0] & near[1]).sum(axis=1))


def arrows(
    tips: Matrix,
    names: list[str],
    details: list[str],
    *,
    among: Matrix | None = None,
    sizes: tuple[tuple[int, int], ...] = PLOT_SIZES,
    colour: str = style.INK,
) -> list[Trace]:
    """`among` are the points that the arrows lie over, on a plot of one of these `sizes`."""
    if not len(tips):
        return []
    u, v = tips[:, 0].copy(), tips[:, 1].copy()
    look = {"color": colour, "arrowsize": 0.9, "line": {"width": 1.3}}
    shafts = {"type": "quiver", "x": 0 * u, "y": 0 * v, "u": u, "v": v, "marker": look}
    shafts |= {"lengthmode": "raw", "arrowref": "data", **style.NO_HOVER_OR_LEGEND}
    # Labels avoid markers but not lines, so unseen markers stand guard along each shaft.
    steps = np.linspace(0.3, 0.6 if among is None else 0.84, 7)
    x, y = np.outer(steps, u).ravel(), np.outer(steps, v).ravel()
    guards = style.markers(x, y, {"size": 1, "color": style.CLEAR}, **style.NO_HOVER_OR_LEGEND)
    placements: list[dict[str, Any]] = [
        {"size": size, "font": font, "sides": label_sides(tips, names, among, size, font)}
        for size, font in zip(sizes, (12, 11, 10), strict=False)
        if among is not None
    ]
    labels = style.markers(u, v, {"size": 4, "color": style.CLEAR}, hoverinfo="text", showlegend=False)
    labels |= style.with_labels(
        texts(names, LONGEST_NAME),
        placements[0]["sides"] if placements else "auto",
        cliponaxis=False,
        textrank=list(range(len(names))),
        textfont={"color": colour, "size": 12, "weight": 600, "shadow": "auto"},
        meta={"placements": placements or None},  # assets/js/charts.js takes the one that fits
        hovertext=[f"<b>{name}</b><br>{more}" for name, more in zip(texts(names), details, strict=True)],
    )
    return [shafts, guards, labels]
