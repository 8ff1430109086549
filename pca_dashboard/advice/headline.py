"""A line for each plotted component, and the doubts that go with those lines."""

from pca_core.arrays import Vector
from pca_dashboard.advice.description import Description
from pca_dashboard.limits import SMALL_CELLS
from pca_dashboard.messages import count, listing
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.source.caching import cached

# Among a dozen samples the test cannot separate even eigenvalues four times apart. That is said beside the
# intervals. The headline speaks up where the smaller one is at least this share of the larger.
CLOSE = 0.5


def _lines(components: Components, plane: list[int]) -> list[str]:
    return [Description.of(components, j).short() for j in plane]


_at_once = cached("Interpreting")(_lines)
_after_the_plot = cached("Interpreting", optional=True)(_lines)


def headline(analysis: Analysis) -> list[str]:
    """Return a line for each plotted component. For a large table, the plot does not wait for them."""
    lines = _at_once if analysis.table.cells <= SMALL_CELLS else _after_the_plot
    return lines(analysis.components, analysis.plane)


def doubts(analysis: Analysis, chosen: list[int]) -> list[str]:
    """Return sentences on the chosen components that may be noise, or cannot be told from a neighbour."""
    components = analysis.components
    suggested = analysis.suggestion().k
    unrotated = sorted(j for j in chosen if j >= components.rotated)
    said = []
    if len(unrotated) < len(chosen) and suggested < components.k:
        standing = {0: "none stands", 1: "only 1 stands"}.get(suggested, f"only {suggested} stand")
        said.append(f"The rotation mixes {count(components.k, 'component')}, but {standing} out from noise.")
    if weak := [j for j in unrotated if j >= suggested]:
        names = listing(components.names(weak), most=len(weak))
        said.append(f"{names} {'does' if len(weak) == 1 else 'do'} not stand out from noise.")
    return said + _too_close(components, [j for j in unrotated if j < suggested], weak)


def _too_close(components: Components, chosen: list[int], weak: list[int]) -> list[str]:
    """Return a sentence on chosen components that are close to a neighbour, unless that was called weak."""
    runs = components.runs(max(chosen) + 1) if chosen else []
    eigenvalues = components.fit.model.eigenvalues
    pairs = [
        (j, j + 1)
        for run in runs
        for j in run[:-1]
        if (j in chosen or j + 1 in chosen) and j + 1 not in weak and _is_close(eigenvalues[j : j + 2])
    ]
    if not pairs:
        return []
    (first, second), *others = (components.unrotated.names(pair) for pair in pairs)
    more = "".join(f", nor {one} from {other}" for one, other in others)
    return [f"{first} cannot be told from {second}{more}: other samples may mix them."]


def _is_close(pair: Vector) -> bool:
    """Return True if the smaller of two eigenvalues is close to the larger, or was not computed."""
    return bool(pair[-1] >= CLOSE * pair[0])
