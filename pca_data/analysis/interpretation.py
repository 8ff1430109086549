"""The picture in plain sentences."""

import numpy as np

from pca_core import reconstruction
from pca_core.arrays import Vector
from pca_core.stability import Stability
from pca_data.analysis import Analysis
from pca_data.analysis.headline import explanation, strong_sides
from pca_data.analysis.quality import communalities
from pca_data.messages import count, fixed, listing, number, percent

WORDS = "No One Two Three Four Five Six Seven Eight Nine".split()  # noqa: SIM905
MOST_COMPONENTS = 6


def summaries(analysis: Analysis) -> list[str]:
    """The one-line summary for each k from 0."""
    kept = 1 - reconstruction.error_curve(analysis.fit.model)
    return [
        f"{WORDS[k] if k < len(WORDS) else k} {'component keeps' if k == 1 else 'components keep'} "
        f"{percent(max(share, 0))} of the {analysis.fit.quantity}."
        for k, share in enumerate(kept)
    ]


def sentences(analysis: Analysis) -> list[str]:
    """What each kept component contrasts, which groups it separates, and what is lost."""
    components, shown = analysis.components, min(analysis.k, MOST_COMPONENTS)
    if not shown:
        return [
            f"With no component, every sample is rebuilt as {'the mean' if analysis.fit.center else 'zero'}."
        ]
    loadings = components.loadings(range(shown))
    said = [
        f"{components.title(j)} {_contrast(analysis.variables, loadings[:, j])}{_separation(analysis, j)}"
        for j in range(shown)
    ]
    if analysis.k > shown:
        rest = percent(components.shares[shown : analysis.k].sum())
        said.append(f"The other {count(analysis.k - shown, 'kept component')} hold {rest}.")
    return [
        *said,
        *_rotation(analysis),
        _loss(analysis),
        *stability_sentences(analysis, analysis.shown_stability()),
    ]


def _rotation(analysis: Analysis) -> list[str]:
    components = analysis.components
    if components.rotated < 2:
        return []
    said = f"The {components.k} kept components are rotated by {components.method}"
    if not components.is_oblique:
        return [f"{said}, and stay uncorrelated."]
    between = np.triu(components.intercorrelations(components.kept), 1)
    pair = divmod(int(np.abs(between).argmax()), components.k)
    return [f"{said}. {listing(components.names(pair))} go together most (r = {fixed(between[pair], 2)})."]


def stability_sentences(analysis: Analysis, found: Stability | None) -> list[str]:
    if found is None:
        reason = analysis.components.why_no_intervals
        return [reason] if analysis.view.intervals and reason else []
    said = _distinctness(analysis)
    if analysis.k > len(found.ratio_low):
        said.append(f"Intervals are given for the first {len(found.ratio_low)} components only.")
    if analysis.prepared.filled_cells:
        said.append("Estimated values count as measured here, so the components look steadier than they are.")
    return said


def _distinctness(analysis: Analysis) -> list[str]:
    if analysis.k == 0:
        return ["No component is kept, so none was compared with its neighbours."]
    if analysis.components.rank == 1:
        return ["The table has only one component, so there is no other to compare it with."]
    runs = list(map(analysis.components.unrotated.names, analysis.components.interchangeable()))
    if analysis.components.rotated:
        return [
            f"Before rotation, {_run(names)} cannot be told apart, and only some of them are kept. Other "
            "samples may give other rotated components."
            for names in runs
        ] or ["The kept components are distinct from the rest."]
    return [
        f"{_run(names)} are interchangeable: their eigenvalues cannot be told apart, so "
        f"the {'plane' if len(names) == 2 else 'space'} that they span means something, and their separate "
        "axes do not."
        for names in runs
    ] or ["The kept components are distinct from their neighbours."]


def _run(names: list[str]) -> str:
    return listing(names) if len(names) < 4 else f"{names[0]} to {names[-1]}"


def _contrast(names: list[str], loadings: Vector) -> str:
    def named(side: np.ndarray) -> str:
        return listing((f"{names[i]} ({number(loadings[i], 2)})" for i in side.tolist()), len(side), most=3)

    high, low = strong_sides(loadings)
    strong = high if len(high) else low
    if len(high) and len(low):
        return f"contrasts {named(high)} with {named(low)}."
    if len(strong) == 1:
        return f"is mostly {named(strong)}."
    return f"{'rises' if len(high) else 'falls'} with {named(strong)} together."


def _separation(analysis: Analysis, j: int) -> str:
    if not (found := explanation(analysis.components, j)):
        return ""
    if not found.levels:
        return f" It follows {found.column} (r = {number(found.r, 2)})."
    return (
        f" It separates {found.levels[-1]} (high) from {found.levels[0]} (low): "
        f"{found.column} explains {found.share:.0%} of it."
    )


def _loss(analysis: Analysis) -> str:
    model, k = analysis.fit.model, analysis.k
    if k == model.rank and model.complete:
        return "Nothing is lost: all the components are kept."
    share = reconstruction.error_curve(model)[k]
    lost = percent(share) if share >= 0.001 else "under 0.1%"
    kept = communalities(analysis.components)
    worst = int(np.nanargmin(kept))
    return (
        f"Keeping {count(k, 'component')} loses {lost} of the {analysis.fit.quantity}. "
        f"{analysis.fit.whole_variables[worst]} is rebuilt least well, with {max(1 - kept[worst], 0):.0%} of "
        "its own lost."
    )
