"""The longer reading of an analysis, in plain sentences."""

import numpy as np

from pca_core.fit import reconstruction
from pca_core.inference.stability import Stability
from pca_dashboard.advice.description import Description
from pca_dashboard.advice.headline import doubts
from pca_dashboard.messages import count, fixed, listing, percent, small_percent
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.model.variables.quality import communalities

WORDS = "No One Two Three Four Five Six Seven Eight Nine".split()  # noqa: SIM905
MOST_COMPONENTS = 6  # at most this many components are described one by one


def summaries(analysis: Analysis) -> list[str]:
    """Return the one-line summary of the explained variance for each k from 0."""
    kept = 1 - reconstruction.error_curve(analysis.fit.model)
    said = []
    for k, share in enumerate(kept):
        how_many = WORDS[k] if k < len(WORDS) else k
        keep = "component keeps" if k == 1 else "components keep"
        said.append(f"{how_many} {keep} {percent(max(share, 0))} of the {analysis.fit.quantity}.")
    return said


def sentences(analysis: Analysis) -> list[str]:
    """Return sentences on what each kept component contrasts, which groups it separates, and what is lost."""
    components = analysis.components
    shown = min(analysis.k, MOST_COMPONENTS)
    if not shown:
        return [
            f"With no component, every sample is rebuilt as {'the mean' if analysis.fit.center else 'zero'}."
        ]
    said = [Description.of(components, j).long() for j in range(shown)]
    if analysis.k > shown:
        rest = percent(components.shares[shown : analysis.k].sum())
        said.append(f"The other {count(analysis.k - shown, 'kept component')} hold {rest}.")
    return [
        *said,
        *_rotation(analysis),
        *(analysis.if_ready(lambda analysis: doubts(analysis, list(range(shown)))) or []),
        _loss(analysis),
        *stability_sentences(analysis, analysis.shown_stability()),
    ]


def _rotation(analysis: Analysis) -> list[str]:
    """Return the sentences on the rotation, or none if fewer than two components are rotated."""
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
    """Return the sentences that go with the intervals, or the reason why wanted ones cannot be had."""
    if found is None:
        reason = analysis.components.why_no_intervals
        return [reason] if analysis.view.intervals and reason else []
    said = _distinctness(analysis)
    if analysis.k > len(found.ratio_low):
        said.append(f"Intervals are given for the first {len(found.ratio_low)} components only.")
    if units := units_of(analysis.fit):
        said.append(f"Each {units.name} was resampled whole, with all its rows.")
    if analysis.prepared.filled_cells:
        said.append("The intervals are wider for the values that were estimated.")
    return said


def _distinctness(analysis: Analysis) -> list[str]:
    """Return the sentences on whether the kept components can be told from their neighbours."""
    if analysis.k == 0:
        return ["No component is kept, so none was compared with its neighbours."]
    if analysis.components.rank == 1:
        return ["The table has only one component, so there is no other to compare it with."]
    components = analysis.components
    runs = components.interchangeable()
    if not components.rotated:
        distinct = "The kept components are distinct from their neighbours."
        return [_neighbours(components, run) for run in runs] or [distinct]
    if not runs:
        return ["The kept components are distinct from the rest."]
    last, following = components.unrotated.names([components.k - 1, components.k])
    return [
        f"Before rotation, {last} cannot be told from {following}, which is not kept. Other samples may give "
        "other rotated components."
    ]


def _neighbours(components: Components, run: list[int]) -> str:
    """Word a run of close eigenvalues. Only neighbours were tested, so its ends may well differ."""
    names = components.names(run)
    if len(run) == 2:
        said = (
            f"{listing(names)} are interchangeable: their eigenvalues cannot be told apart, so their "
            "separate axes may be chance."
        )
    else:
        said = (
            f"From {names[0]} to {names[-1]}, no eigenvalue can be told from the next, so neighbouring axes "
            "are interchangeable."
        )
    if components.ends_at_a_gap(run):
        shape = "plane" if len(run) == 2 else "space"
        return f"{said} A gap follows {names[-1]}, so the {shape} that they span is well defined."
    return said if run[-1] == components.rank - 1 else f"{said} Later components were not tested."


def _loss(analysis: Analysis) -> str:
    """Return the sentences on what the kept components lose, in all and of the variable that loses most."""
    model, k = analysis.fit.model, analysis.k
    if k == model.rank and model.complete:
        return "Nothing is lost: all the components are kept."
    share = reconstruction.error_curve(model)[k]
    lost = small_percent(share)
    kept = communalities(analysis.components)
    worst = int(np.nanargmin(kept))
    return (
        f"Keeping {count(k, 'component')} loses {lost} of the {analysis.fit.quantity}. "
        f"{analysis.fit.whole_variables[worst]} is rebuilt least well, with {max(1 - kept[worst], 0):.0%} of "
        "its own lost."
    )
