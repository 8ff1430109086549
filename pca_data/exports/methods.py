"""What was done, for a reader who was not there: the settings, the notes and a methods paragraph."""

import numpy as np

from pca_core.variables import Adequacy
from pca_data.analysis import Analysis, projection, relations
from pca_data.analysis.distance_map import distance_map
from pca_data.analysis.subtable import sample_names
from pca_data.analysis.transforms import Transform
from pca_data.messages import component, count, listing, number, percent

SCALED = {"none": "not scaled", "unit": "scaled to unit variance", "pareto": "Pareto-scaled"}


def settings(analysis: Analysis) -> list[tuple[str, str]]:
    """An id is all that viewing a file or a finding needs, so none is listed."""
    get, view = analysis.services.store.get, analysis.view
    shown = [
        (name, get(value).upload.name if name == "rows" else value)
        for name, value in view.changed(finding="").settings()
    ]
    return [("dataset", analysis.dataset.upload.name), *shown]


def all_notes(analysis: Analysis) -> list[str]:
    if analysis.table.is_distances:
        return list(distance_map(analysis).notes)
    return [*analysis.notes, *projection.notes(analysis)]


def paragraph(analysis: Analysis) -> str:
    if analysis.table.is_distances:
        found = distance_map(analysis)
        absolute, positive = found.goodness_of_fit
        return (
            f"Classical multidimensional scaling was applied to the distances between {len(found.rows):,} "
            f"items, using the positive eigenvalues only. {count(found.k, 'dimension')} had a goodness of "
            f"fit of {absolute:.3f} (over the absolute eigenvalues) and {positive:.3f} (over the positive)."
        )
    view, components, k = analysis.view, analysis.components, analysis.k
    n, p = analysis.x.shape
    shares = listing((f"{component(j)} {percent(components.shares[j])}" for j in range(k)), most=6)
    flips = listing(components.names(components.flipped))
    said = [
        f"Principal component analysis was applied to {count(n, 'sample')} and {count(p, 'variable')}.",
        *preparation(analysis),
        f"Variables were {'centred' if view.center else 'not centred'} and {SCALED[view.scaling]}, "
        f"with the divisor {'n − 1' if view.ddof else 'n'}.",
        *_adequacy(analysis),
        f"We kept {count(k, 'component')}, holding {percent(components.shares[:k].sum())} of the "
        f"{analysis.fit.quantity}{f' ({shares})' if k > 1 else ''}.",
        "Each axis was signed so that its largest weight is "
        f"positive{f'; then {flips} was flipped' if flips else ''}.",
    ]
    if components.named:
        said.append(
            f"We named {listing([f'{component(j)} “{name}”' for j, name in components.named], most=50)}."
        )
    if view.varimax:
        said.append("Their loadings were rotated by varimax with Kaiser normalisation.")
    if stability := analysis.shown_stability():
        said.append(f"95% intervals come from {stability.replicates:,} bootstrap resamples of the samples.")
    return " ".join(said)


def _adequacy(analysis: Analysis) -> list[str]:
    if not (found := relations.adequacy(analysis.prepared_table)):
        return []
    return [
        f"The Kaiser–Meyer–Olkin measure was {found.kmo:.2f}, and Bartlett's test of sphericity gave "
        f"{bartlett(found)}."
    ]


def bartlett(found: Adequacy) -> str:
    p = "p < 0.001" if found.bartlett_p < 0.001 else f"p = {found.bartlett_p:.3f}"
    return f"χ²({found.bartlett_df}) = {number(found.bartlett_chi2)}, {p}"


def preparation(analysis: Analysis) -> list[str]:
    view, prepared, table = analysis.view, analysis.prepared, analysis.table
    rows = np.flatnonzero(analysis.row_mask(view.without_rows))
    columns = np.flatnonzero(analysis.variable_mask(view.without_variables))
    said = []
    if len(rows):
        said.append(f"We excluded {count(len(rows), 'sample')} ({sample_names(table, rows)}).")
    if len(columns):
        names = listing((table.variables[column] for column in columns), len(columns))
        said.append(f"We excluded {count(len(columns), 'variable')} ({names}).")
    said += [step.method for step in prepared.steps if isinstance(step, Transform)]
    if prepared.candidates:
        said.append(f"The {view.top:,} most variable of {prepared.candidates:,} variables were kept.")
    # These notes start with their verb: "Filled 3 missing cells…".
    notes = [note for note in prepared.notes if note.startswith(("Filled", "Set", "Left"))]
    return said + [f"We {note[0].lower()}{note[1:]}" for note in notes]
