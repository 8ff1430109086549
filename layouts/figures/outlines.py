"""The outline of each group: a prediction ellipse or, for a small group, its convex hull."""

from layouts.figures import style
from layouts.figures.cloud import Cloud
from layouts.figures.points import group_colour
from layouts.figures.style import Trace
from pca_core.arrays import Matrix
from pca_core.groups.outlines import FEWEST_FOR_ELLIPSE, convex_hull, prediction_ellipse
from pca_dashboard.messages import listing

FEW = 6  # More outlines than this are drawn as faint lines, and the axes are not widened for them.
# The legend's entries. Each is broken into two lines, since a legend does not wrap on a narrow screen.
MEANINGS = {
    prediction_ellipse: "Ellipse: holds 95% of a group's<br>new samples, if normal",
    convex_hull: f"Polygon: the extent of a group<br>of under {FEWEST_FOR_ELLIPSE} samples",
}


def outlines(cloud: Cloud, points: Matrix) -> tuple[list[Trace], list[Matrix], str]:
    """Draw an outline around each visible group's points.

    Return the traces, the outlines that the axes must hold, and a caption that names any group without one.
    """
    groups = cloud.colour
    found = {}  # each outline, by its group's code
    kinds = set()  # the functions that made them
    without = []  # the levels that can have no outline
    for code, level in enumerate(groups.levels if groups else ["all samples"]):
        if level in cloud.hide or (groups and level == groups.others):
            continue
        members = points[groups.codes == code] if groups else points
        kind = prediction_ellipse if len(members) >= FEWEST_FOR_ELLIPSE else convex_hull
        if (outline := kind(members)) is None:
            without.append(level)
        else:
            found[code] = outline
            kinds.add(kind)
    are_few = len(found) <= FEW
    traces = []
    for code, outline in found.items():
        colour = group_colour(cloud, code)
        look = {"fill": "toself", "fillcolor": style.tint(colour, 0.07)} if are_few else {"opacity": 0.4}
        traces.append(
            style.path(outline, colour, 1.2 if are_few else 0.7, legendgroup=f"colour {code}", **look)
        )
    traces += [
        style.line([None], [None], style.MUTED, 1.2, name=name, showlegend=True, legend="legend3")
        for kind, name in MEANINGS.items()
        if kind in kinds
    ]
    lacking = f"No outline for {listing(without)}: under 3 samples, or all in a line." if without else ""
    to_hold = list(found.values()) if are_few else []
    return traces, to_hold, lacking
