"""The levels of categories, as labelled points at the mean of their samples."""

import numpy as np

from layouts.figures import style
from layouts.figures.arrows import labelled_marks
from layouts.figures.style import Trace, flat
from pca_core.arrays import Vector
from pca_dashboard.messages import count, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.variables import quality

# Up to ALL_LEVELS levels are all drawn. Of more, the SOME_LEVELS strongest are.
ALL_LEVELS, SOME_LEVELS = 20, 14
LEVELS = "Each star is a level, at the mean of its samples."


def level_marks(
    analysis: Analysis, divisors: Vector | float, most: int | None, *, alone: bool = False
) -> tuple[list[Trace], str]:
    """Draw stars for the levels that contribute most to the plotted components.

    Return the traces, and a caption that is empty unless only some are drawn. The levels' mean scores are
    divided by `divisors`, as the samples' scores are. `most` is the largest number to draw, and None gives
    the default. Unless the levels are `alone` in their chart, they are drawn to stand out from the samples.
    """
    components, plane, model = analysis.components, analysis.plane, analysis.fit.model
    found = quality.levels(components, plane)
    total = len(found.names)
    strength = np.sum(components.structure(plane)[model.n_numbers :] ** 2, axis=1)
    if most is None:
        most = total if total <= ALL_LEVELS else SOME_LEVELS
    if not len(chosen := np.argsort(-strength, kind="stable")[:most]):
        return [], ""
    at = (found.means / divisors)[chosen]
    labels = analysis.fit.short_names[model.n_numbers :]
    names = components.names(plane)
    details = [
        [f"{found.categories[i]}, {count(int(found.sizes[i]), 'sample')}"]
        + [f"{name}: {number(mean)}" for name, mean in zip(names, row, strict=True)]
        for i, row in zip(chosen, at, strict=True)
    ]
    colour = style.ACCENT if alone and not analysis.view.grey else style.INK
    marker = {"symbol": "star", "size": 11, "color": colour, "line": {"color": "white", "width": 0.5}}
    font = style.font(11, style.INK) | {"weight": 400 if alone else 600}
    marks = labelled_marks(flat(at), [labels[i] for i in chosen], details, marker, font, shafts=False)
    return [marks], f"The {len(chosen)} strongest of {total:,} levels." if len(chosen) < total else ""
