"""What was done, for a reader who was not there: the settings, the notes and a methods paragraph."""

import numpy as np
import scipy

from pca_dashboard import __version__
from pca_dashboard.advice.group_summary import permuted
from pca_dashboard.editing.sharing import shareable_view
from pca_dashboard.exports.step_sentences import step_sentences
from pca_dashboard.messages import count, fixed, listing, percent
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.model.distance_map import METRIC_NAMES, distance_map
from pca_dashboard.model.fit import METHOD_NAMES, Fit
from pca_dashboard.model.groups.clustering import silhouettes
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.inference.cross_validation import cross_validate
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
MOST_LISTED_CATEGORIES = 1000  # among the settings


def settings(analysis: Analysis) -> list[tuple[str, str]]:
    """Return the dataset's name and the view's settings, as pairs of a name and a value.

    No id is among them, since an id is all that anyone needs in order to view a file or a finding.
    """
    categories = analysis.categories[:MOST_LISTED_CATEGORIES]
    view = shareable_view(analysis).changed(finding="", category=categories)
    shown = [
        (name, analysis.source.new_rows(value).origin.name if name == "rows" else value)
        for name, value in view.settings()
    ]
    return [("dataset", analysis.origin.name), *shown]


def all_notes(analysis: Analysis) -> list[str]:
    """Return the notes of the PCA and its projected rows or, for a distance matrix, those of the map."""
    if not needs.variables(analysis):
        return list(distance_map(analysis).notes)
    return [*analysis.notes, *projection.notes(analysis)]


def paragraph(analysis: Analysis) -> str:
    """Return the methods paragraph of the PCA or, for a distance matrix, which has none, of the map."""
    if not needs.variables(analysis):
        return map_paragraph(analysis)
    components, fit = analysis.components, analysis.fit
    said = [
        f"{METHOD_NAMES[fit.method]} was applied to {count(len(fit.x), 'sample')} and "
        f"{count(len(fit.whole_variables), 'variable')}.",
        *preparation(analysis),
        _gaps(fit),
        *_standardizing(fit),
        _dependence(fit),
        *_adequacy(analysis),
        _suggestion(analysis),
        _kept(components),
        *_cross_validation(fit, components.k),
        *_rotation(components),
        _signs(components),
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
    """Return the methods paragraph of the map: which distances it shows, and how well it holds them."""
    found = distance_map(analysis)
    if needs.variables(analysis):
        between = (
            f"{METRIC_NAMES[analysis.view.distance]} distances between {count(len(found.rows), 'sample')} on "
            f"{count(len(analysis.prepared_table.whole_variables), 'variable')}"
        )
        about_the_table = [*preparation(analysis), *_standardizing_for_the_map(analysis)]
        about_clusters = _clusters(analysis)
    else:
        between = f"distances between {len(found.rows):,} items"
        about_the_table = []
        about_clusters = []
    absolute, positive = found.goodness_of_fit
    said = [
        f"Classical multidimensional scaling was applied to the {between}, using the positive eigenvalues "
        "only.",
        *about_the_table,
        f"The map in {count(found.k, 'dimension')} had a goodness of fit of {absolute:.3f} (over the "
        f"absolute eigenvalues) and {positive:.3f} (over the positive).",
    ]
    if found.k:
        shares = listing((f"MDS{j + 1} {percent(found.shares[j])}" for j in range(found.k)), most=6)
        said.append(f"The shares of the positive eigenvalues were {shares}.")
    return " ".join([*said, *about_clusters, _software()])


def _standardizing_for_the_map(analysis: Analysis) -> list[str]:
    if analysis.view.distance == "braycurtis":
        return ["Variables were neither centred nor scaled."]
    return _standardizing(analysis.fit)


def _standardizing(fit: Fit) -> list[str]:
    """Return the sentences on how the numbers were centred and scaled, and how any levels were coded."""
    categories = fit.recipe.categories
    divisor = "n − 1" if fit.ddof else "n"
    said = []
    if fit.numbers:
        subject = "Numeric variables" if categories else "Variables"
        centred = "centred" if fit.center else "not centred"
        said.append(f"{subject} were {centred} and {SCALED[fit.scaling]}, with the divisor {divisor}.")
    if categories:
        coded = (
            f"Each of the {sum(fit.model.level_counts):,} levels of {listing(categories)} was coded as 0 or "
            "1, centred, and divided by the root of its share of the samples"
        )
        said.append(f"{coded}." if fit.numbers else f"{coded}, with the divisor {divisor}.")
    return said


def _kept(components: Components) -> str:
    """Return the sentence on how many components were kept, and how much they explain."""
    k = components.k
    total = percent(components.shares[:k].sum())
    kept = f"We kept {count(k, 'component')}, holding {total} of the {components.fit.quantity}"
    if k <= 1:
        return f"{kept}."
    shares = listing((f"{components.code(j)} {percent(components.shares[j])}" for j in range(k)), most=6)
    if components.rotated:
        return f"{kept} (after rotation, {shares})."
    return f"{kept} ({shares})."


def _signs(components: Components) -> str:
    """Return the sentence on the sign rule, and on any component that the user flipped."""
    largest = "loading" if components.rotated else "weight"
    rule = f"Each axis was signed so that its largest {largest} is positive"
    if not components.flipped:
        return f"{rule}."
    return f"{rule}; then {listing(components.names(components.flipped))} was flipped."


def _cross_validation(fit: Fit, k: int) -> list[str]:
    """Return a sentence if cross-validation also finds k components best, and otherwise none."""
    found = cross_validate(fit)
    if found.best_k != k:
        return []
    method = "cross-validation by rows and columns"
    if found.used < found.total:
        method += f", on a random {found.used:,} of the samples"
    return [f"That number had the lowest error on held-out cells ({percent(found.error[k])}; {method})."]


def _rotation(components: Components) -> list[str]:
    """Return the sentences on the rotation and the components' correlations, or none without a rotation."""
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
    """Return the sentences on Cronbach's α, or none unless a questionnaire's component has one."""
    components = analysis.components
    if not shows_alpha(components):
        return []
    each = [
        f"{fixed(alpha, 2)} for {components.name(j)}"
        for j, alpha in enumerate(alphas(components))
        if not np.isnan(alpha)
    ]
    if not each:
        return []
    said = [
        "With each item under the component on which it loads most, and reversed if that loading is "
        f"negative, Cronbach's α was {listing(each, most=12)}."
    ]
    if analysis.prepared.filled_cells:
        said.append("It was computed from the measured answers, pair by pair.")
    return said


def comparing(comparison: Comparison) -> str:
    """Return the sentences on how the levels of a group were described and tested."""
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
    """Return the sentence on how the clusters were found, or none if the view has no clusters."""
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


def _gaps(fit: Fit) -> str:
    """Return the sentence on missing values that `preparation` leaves unsaid."""
    if fit.prepared.filled_cells:
        return "Estimated values entered the scores and loadings, but no correlation or test of a variable."
    return "The analysed table had no missing values."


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
    """Return the sentences on what was left out, transformed, imputed and adjusted before the fit."""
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
    said += step_sentences(prepared.notices)
    if batch := analysis.prepared_table.recipe.batch:
        said.append(
            f"Each variable was adjusted for {batch}, by replacing its mean within each level by its overall "
            "mean."
        )
    return said
