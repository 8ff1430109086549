"""Variables as labelled arrows from the origin."""

import numpy as np

from layouts.figures import style
from layouts.figures.style import Trace, texts
from pca_core.arrays import Indices, Matrix, Vector

# Up to ALL_ARROWS variables all get an arrow. Of more, the SOME_ARROWS strongest do.
ALL_ARROWS, SOME_ARROWS = 20, 12
CROWD = 50  # With more variables than this, arrows that nearly coincide are skipped.
LONGEST_NAME = 26  # letters of a label
GUARDS = 200  # hidden markers, shared among all the shafts
# Plotly's positions for a label, for each eighth of a turn anticlockwise from the right.
SIDES = ["middle right", "top right", "top center", "top left", "middle left"]
SIDES += ["bottom left", "bottom center", "bottom right"]


def strongest(tips: Matrix, count: int | None) -> tuple[Indices, str]:
    """Choose at most `count` arrows to draw, the longest first. None gives the default number.

    Return their indices in `tips`, and a caption that is empty unless only some were chosen.
    """
    total = len(tips)
    length = np.hypot(*tips.T)
    if count is None:
        count = total if total <= ALL_ARROWS else SOME_ARROWS
    order = np.argsort(-length, kind="stable")[: np.count_nonzero(length)]
    if count >= total or count == 0 or not len(order):
        return order[:count], ""
    if total <= CROWD:
        return order[:count], f"The {count} strongest of {total} variables."
    # Neighbouring wavelengths or co-expressed genes would all lie on one arrow. So the tips must lie some
    # way apart, and short arrows must not fill the places of those skipped. Both bounds fall as more
    # arrows are asked for.
    apart = length.max() * min(0.22, 2.6 / count)
    weakest = length.max() * min(0.4, 5 / count)
    chosen: list[int] = []
    while len(order) and len(chosen) < count and length[order[0]] >= weakest:
        chosen.append(order[0])
        order = order[np.hypot(*(tips[order] - tips[order[0]]).T) > apart]
    caption = f"The {len(chosen)} strongest of {total:,} variables, skipping those that overlap."
    return np.array(chosen), caption


def arrows(
    tips: Matrix,
    names: list[str],
    details: list[list[str]],
    *,
    colour: str = style.INK,
    light: bool = False,
    guarded: bool = False,
) -> list[Trace]:
    """Draw a labelled arrow to each tip. `details` holds each arrow's lines of hover text.

    `light` arrows are thin and faint. With `guarded`, the samples' labels keep off the shafts.
    """
    if not len(tips):
        return []
    u, v = tips[:, 0].copy(), tips[:, 1].copy()
    look = {
        "color": style.FAINT if light else colour,
        "arrowsize": 0.9,
        "line": {"width": 0.9 if light else 1.3},
    }
    shafts = {"type": "quiver", "x": 0 * u, "y": 0 * v, "u": u, "v": v, "marker": look}
    shafts |= {"lengthmode": "raw", "arrowref": "data", **style.NO_HOVER_OR_LEGEND}
    font = style.font(10) | {"style": "italic"} if light else style.font(12, colour) | {"weight": 600}
    labels = labelled_marks(tips, names, details, {"size": 4, "color": style.CLEAR}, font, shafts=True)
    return [shafts, *([_guards(u, v)] if guarded else []), labels]


def ends(tips: Matrix) -> Matrix:
    """Return the points that the axes must hold to show these arrows whole: their tips and the origin."""
    return np.vstack([tips, np.zeros(2)]) if len(tips) else tips


def labelled_marks(
    at: Matrix, names: list[str], details: list[list[str]], marker: Trace, font: Trace, *, shafts: bool
) -> Trace:
    """Draw a marker and a label at each point, with the label on the side away from the origin.

    The browser then moves each label to where it covers least, and keeps it off the shafts if there are any.
    """
    u, v = at[:, 0].copy(), at[:, 1].copy()
    outwards = np.round(np.arctan2(v, u) / (np.pi / 4)).astype(int)
    return style.markers(u, v, marker, hoverinfo="text", showlegend=False) | style.with_labels(
        texts(names, LONGEST_NAME),
        [SIDES[side] for side in outwards],
        cliponaxis=False,
        textfont={**font, "shadow": "auto"},
        meta={"arrows": True, "shafts": shafts},
        hovertext=[
            "<br>".join([f"<b>{name}</b>", *texts(lines)])
            for name, lines in zip(texts(names), details, strict=True)
        ],
    )


def _guards(u: Vector, v: Vector) -> Trace:
    """Draw hidden markers along each shaft, since Plotly's labels avoid markers but not lines."""
    steps = np.linspace(0.1, 1, min(max(GUARDS // len(u), 5), 20))
    x, y = np.outer(steps, u).ravel(), np.outer(steps, v).ravel()
    return style.markers(x, y, {"size": 1, "color": style.CLEAR}, **style.NO_HOVER_OR_LEGEND)
