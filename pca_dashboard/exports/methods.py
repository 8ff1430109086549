"""What was done, for a reader who was not there: the settings, the notes and a methods paragraph."""

import numpy as np
import scipy

from pca_dashboard import __version__
from pca_dashboard.advice.group_summary import permuted
from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.messages import count, fixed, listing, percent
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.model.distance_map import METRIC_NAMES, distance_map
from pca_dashboard.model.fit import METHOD_NAMES, Fit
from pca_dashboard.model.groups.clustering import silhouettes
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.inference.cross_validation import validate
from pca_dashboard.model.inference.series import series_of
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.model.samples import projection
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.model.variables.questionnaire import alphas, shows_alpha
from pca_dashboard.prepare.subtable import sample_names

SCALED = {"none": "not scaled", "unit": "scaled to unit variance", "pareto": "Pareto-scaled"}
ROTATIONS = {
    "varimax": "varimax with Kaiser normalisation",
    "promax": "promax (power 4), from varimax with Kaiser normalisation",
    "oblimin": "direct oblimin (δ = 0) with Kaiser normalisation",
}


def settings(analysis: Analysis) -> list[tuple[str, str]]:
    """An id is all that viewing a file or a finding needs, so none is listed."""
    view = shareable_view(analysis)
    shown = [
        (name, analysis.source.new_rows(value).origin.name if name == "rows" else value)
        for name, value in view.changed(finding="", category=analysis.categories[:1000]).settings()
    ]
    return [("dataset", analysis.origin.name), *shown]


def all_notes(analysis: Analysis) -> list[str]:
    if not needs.variables(analysis):
        return list(distance_map(analysis).notes)
    return [*analysis.notes, *projection.notes(analysis)]


def paragraph(analysis: Analysis) -> str:
    """Describe the PCA or, for a distance matrix, which has none, the map."""
    if not needs.variables(analysis):
        return map_paragraph(analysis)
    components, fit, k = analysis.components, analysis.fit, analysis.k
    shares = listing((f"{components.code(j)} {percent(components.shares[j])}" for j in range(k)), most=6)
    flips = listing(components.names(components.flipped))
    rotated, largest = ("", "weight") if not components.rotated else ("after rotation, ", "loading")
    said = [
        f"{METHOD_NAMES[fit.method]} was applied to {count(len(fit.x), 'sample')} and "
        f"{count(len(fit.whole_variables), 'variable')}.",
        *preparation(analysis),
        *_gaps(fit),
        *_standardizing(fit),
        _dependence(fit),
        *_adequacy(analysis),
        _suggestion(analysis),
        f"We kept {count(k, 'component')}, holding {percent(components.shares[:k].sum())} of the "
        f"{fit.quantity}{f' ({rotated}{shares})' if k > 1 else ''}.",
        *_validation(fit, k),
        *_rotation(components),
        f"Each axis was signed so that its largest {largest} is "
        f"positive{f'; then {flips} was flipped' if flips else ''}.",
    ]
    if components.named:
        named = [f"{components.code(j)} “{name}”" for j, name in components.named]
        said.append(f"We named {listing(named, most=50)}.")
    said += [*_reliability(analysis), *_clusters(analysis)]
    if stability := analysis.shown_stability():
        drawn = "units" if units_of(fit) else "samples"
        said.append(f"95% intervals come from {stability.replicates:,} bootstrap resamples of the {drawn}.")
    return " ".join([*said, _software()])


def map_paragraph(analysis: Analysis) -> str:
    """Describe the map of distances: what was measured, on which values, and how well the map holds it."""
    found, metric = distance_map(analysis), analysis.view.distance
    if not needs.variables(analysis):
        between, before, after = f"distances between {len(found.rows):,} items", [], []
    else:
        between = (
            f"{METRIC_NAMES[metric]} distances between {count(len(found.rows), 'sample')} on "
            f"{count(len(analysis.prepared_table.whole_variables), 'variable')}"
        )
        as_they_are = ["Variables were neither centred nor scaled."]
        before = preparation(analysis) + (
            as_they_are if metric == "braycurtis" else _standardizing(analysis.fit)
        )
        after = _clusters(analysis)
    absolute, positive = found.goodness_of_fit
    said = [
        f"Classical multidimensional scaling was applied to the {between}, using the positive eigenvalues "
        "only.",
        *before,
        f"The map in {count(found.k, 'dimension')} had a goodness of fit of {absolute:.3f} (over the "
        f"absolute eigenvalues) and {positive:.3f} (over the positive).",
    ]
    if found.k:
        shares = listing((f"MDS{j + 1} {percent(found.shares[j])}" for j in range(found.k)), most=6)
        said.append(f"The shares of the positive eigenvalues were {shares}.")
    return " ".join([*said, *after, _software()])


def _standardizing(fit: Fit) -> list[str]:
    divisor = f"with the divisor {'n − 1' if fit.ddof else 'n'}"
    centred, categories = "centred" if fit.center else "not centred", fit.recipe.categories
    numbers = (
        f"{'Numeric variables' if categories else 'Variables'} were {centred} and {SCALED[fit.scaling]}, "
        f"{divisor}."
    )
    levels = (
        f"Each of the {sum(fit.model.level_counts):,} levels of {listing(categories)} was coded as 0 or 1, "
        "centred, and divided by the root of its share of the "
        f"samples{'' if fit.numbers else f', {divisor}'}."
    )
    return [numbers] * bool(fit.numbers) + [levels] * bool(categories)


def _validation(fit: Fit, k: int) -> list[str]:
    found = validate(fit)
    if found.best_k != k:
        return []
    part = f", on a random {found.used:,} of the samples" * (found.used < found.of)
    return [
        f"That number had the lowest error on held-out cells ({percent(found.error[k])}; cross-validation by "
        f"rows and columns{part})."
    ]


def _rotation(components: Components) -> list[str]:
    if not components.method:
        return []
    said = [f"They were rotated by {ROTATIONS[components.method]}, and their scores have variance 1."]
    if components.is_oblique:
        between = components.intercorrelations(components.kept)[np.triu_indices(components.k, 1)]
        extremes = " to ".join(dict.fromkeys(fixed(r, 2) for r in (between.min(), between.max())))
        said.append(
            f"They correlate (r = {extremes}), and each one's share includes its part of their overlap."
        )
    return said


def _reliability(analysis: Analysis) -> list[str]:
    components = analysis.components
    found = alphas(components) if shows_alpha(components) else np.empty(0)
    each = [f"{fixed(one, 2)} for {components.name(j)}" for j, one in enumerate(found) if not np.isnan(one)]
    text = (
        "With each item under the component on which it loads most, and reversed if that loading is "
        f"negative, Cronbach's α was {listing(each, most=12)}."
    )
    if analysis.prepared.filled_cells:
        text = f"{text} It was computed from the measured answers, pair by pair."
    return [text] if each else []


def comparing(comparison: Comparison) -> str:
    described = f"The levels of {comparison.name} were described by v-tests"
    if comparison.why_untested:
        return f"{described}, without p-values."
    test = "Welch's t-test" if len(comparison.levels) == 2 else "Brown and Forsythe's ANOVA"
    return (
        f"{described}, with the larger p of Student's and Welch's t-tests, adjusted over the variables "
        f"(Benjamini–Hochberg). They were compared by {test} on each component, and by PERMANOVA on "
        "Euclidean distances, with a statistic for unequal spreads (Anderson and others, 2017) and "
        f"permutations{permuted(comparison) or ' of the samples'}."
    )


def _clusters(analysis: Analysis) -> list[str]:
    if not analysis.view.clusters:
        return []
    found = analysis.clustering
    return [
        f"The samples were divided into {count(found.count, 'cluster')} by Ward's method on the unrotated "
        f"scores of {count(found.k, 'component')}, followed by k-means; the mean silhouette was "
        f"{silhouettes(found)[1].mean():.2f}."
    ]


def _adequacy(analysis: Analysis) -> list[str]:
    found = adequacy_of(analysis.fit)
    return found.sentences if found else []


def _dependence(fit: Fit) -> str:
    """Return the sentence on what was counted as independent."""
    if series_of(fit):
        return "The rows were a series in time, so no test or interval that needs independent rows was used."
    if units := units_of(fit):
        return f"The rows were treated as replicates of {units.description}."
    return "Each row was treated as an independent sample."


def _gaps(fit: Fit) -> list[str]:
    """Return what `preparation` leaves unsaid about missing values."""
    if fit.prepared.filled_cells:
        return ["Estimated values entered the scores and loadings, but no correlation or test of a variable."]
    return ["The analysed table had no missing values."]


def _suggestion(analysis: Analysis) -> str:
    suggested = count(analysis.suggestion().k, "component")
    return (
        "Parallel analysis by sign flips, with a search for components that stronger ones hide, suggested "
        f"{suggested}."
    )


def _software() -> str:
    return (
        f"The software was PCA Dashboard {__version__}, with NumPy {np.__version__} and SciPy "
        f"{scipy.__version__}."
    )


def preparation(analysis: Analysis) -> list[str]:
    view, prepared, table = analysis.view, analysis.prepared, analysis.table
    rows = np.flatnonzero(analysis.row_mask(view.without_rows))
    columns = np.flatnonzero(analysis.variable_mask(view.without_variables))
    said = [
        f"Only samples whose {name} is {' or '.join(levels)} were used."
        for name, levels in analysis.source.chosen_levels(view.only).items()
    ]
    if len(rows):
        said.append(f"We excluded {count(len(rows), 'sample')} ({sample_names(table, rows)}).")
    if len(columns):
        names = listing((table.variables[column] for column in columns), len(columns))
        said.append(f"We excluded {count(len(columns), 'variable')} ({names}).")
    said += [step.method for step in analysis.prepared_table.recipe.transforms]
    if prepared.candidates:
        said.append(f"The {view.top:,} most variable of {prepared.candidates:,} variables were kept.")
    # These notes start with their verb: "Filled 3 missing cells…".
    notes = [note for note in prepared.notes if note.startswith(("Filled", "Set", "Left", "Took"))]
    said += [f"We {note[0].lower()}{note[1:]}" for note in notes]
    if batch := analysis.prepared_table.recipe.batch:
        said.append(
            f"Each variable was adjusted for {batch}, by replacing its mean within each level by its overall "
            "mean."
        )
    return said
