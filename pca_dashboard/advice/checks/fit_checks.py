"""The list of all checks of an analysis, and the checks that apply to any kind of table."""

from collections.abc import Iterator
from dataclasses import replace

from pca_core.fit import variables
from pca_core.fit.dependence import dependent_variables
from pca_core.groups import between_groups
from pca_core.inference import checks
from pca_core.inference.rank_rules import Suggestion
from pca_dashboard.advice.checks.category_checks import mostly_categories, rare_levels
from pca_dashboard.advice.checks.item_checks import item_checks
from pca_dashboard.advice.checks.recipe_checks import has_usual_total, usual_steps
from pca_dashboard.messages import component, listing, plural
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import series_of
from pca_dashboard.model.inference.suggestion import allowances
from pca_dashboard.notices import Fix, Notice, check
from pca_dashboard.prepare.subtable import sample_names
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import codes_of, is_numeric, levels_of
from pca_dashboard.view.field_types import MOST_TRANSFORMS

MUCH_FILLED = 0.1  # the share of imputed cells from which they get a check
FEWEST_COMPLETE = 10  # samples, for an offer to use only the complete ones; they must also be a quarter
CONFOUNDED = 0.2  # the share of a group's differences that adjusting must remove to get a check
MANY_VARIABLES = 200  # among more, one that counts twice hardly moves a component
LEADING_COMPONENTS = 3  # this many components are searched for influential samples
MOST_OF_A_KIND = 3  # of checks that each name one variable, at most this many of a kind are given

DEPENDENCE_WORDINGS = {
    "copy": "{name} is a copy of {others}, so the same information counts twice.",
    "sum": "{name} is the sum of {others}, so the same information counts twice.",
    "combination": "{name} is a combination of {others}, so the same information counts twice.",
}


def run_checks(analysis: Analysis) -> list[Notice]:
    """Return every check that applies to an analysis, with components named as the view shows them."""
    components = analysis.components
    noise = list(_only_noise(analysis.fit, analysis.suggestion()))
    return [
        *confounding(analysis),
        *item_checks(analysis),
        *(_with_component_name(found, components) for found in _run_checks(analysis.fit)),
        *noise,
    ]


@cached("Checking the picture", optional=True)
def _run_checks(fit: Fit) -> list[Notice]:
    """Return the checks that depend on the fit alone, and so serve every way of showing its components."""
    return [
        *mostly_categories(fit),
        *usual_steps(fit),
        *_dominant_variable(fit),
        *series_checks(fit),
        *rare_levels(fit),
        *_influential_samples(fit),
        *_dependent_variables(fit),
        *_much_filled(fit),
    ]


def _with_component_name(found: Notice, components: Components) -> Notice:
    """Return a check with the view's name for the component that it is about, if it is about one.

    The wording of such a check opens with that name, so it can be led by "Before rotation".
    """
    if found.component is None:
        return found
    named = found.about(found.component, components.unrotated.name(found.component))
    if found.component < components.rotated:
        return replace(named, wording="Before rotation, " + found.wording)
    return named


def confounding(analysis: Analysis) -> list[Notice]:
    """Return a check if adjusting for the batch also removes much of the group that colours the samples."""
    batch = analysis.prepared_table.recipe.batch
    name = analysis.colour
    columns, rows = analysis.columns, analysis.prepared.rows
    if not batch or name in ("", batch, *columns.derived) or name not in columns.groups:
        return []
    batches = levels_of(columns[batch].take(rows))[0]
    cells = columns[name].take(rows)
    if is_numeric(cells):
        known = cells.notna().to_numpy()
        share = float(variables.eta_squared(batches[known], cells.to_numpy()[known, None])[0])
    else:
        share = float(between_groups.confounding(codes_of(cells)[0], batches))
    found = check(
        "confounding",
        "{batch} is confounded with {name}: adjusting for it also removes about {share:.0%} of the "
        "differences in {name}.",
        batch=batch,
        name=name,
        share=share,
    )
    return [found.with_fix("Do not adjust", Fix({"adjust": ""}))] if share >= CONFOUNDED else []


def series_checks(fit: Fit) -> Iterator[Notice]:
    """Yield the check of a series in time. Row differences are offered only once, and of a single series."""
    series = series_of(fit)
    if not series:
        return
    wording = (
        "The rows are a series in time, and each resembles the one before (r = {r:.2f}). Variables that "
        "merely drift then seem related, so no p-value or interval is given."
    )
    if series.has_shared_dates:
        wording += " For row differences, keep one series alone, with one row for each date."
    found = check("series", wording, r=float(series.correlation))
    steps = [step.name for step in fit.recipe.transforms]
    if series.has_shared_dates or fit.recipe.across_rows or not fit.numbers or len(steps) == MOST_TRANSFORMS:
        yield found
    else:
        yield found.with_fix("Use row differences", Fix({"transform": ",".join([*steps, "differences"])}))


def _dominant_variable(fit: Fit) -> Iterator[Notice]:
    """Yield the check of a variable that makes the first component through its units of measurement."""
    dominant = checks.dominant_variable(fit.model)
    if not dominant:
        return
    wording = "{component} shows little but one variable."
    if fit.center:
        wording += " {name} dominates through its units: it holds {share:.1%} of all the variance."
    else:
        wording += " {name} dominates through its units: it holds {share:.1%} of all the sum of squares."
    name = fit.variables[dominant.variable]
    found = check("dominant_variable", wording, name=name, share=float(dominant.share_of_total))
    fix = Fix({"scale": True, "pareto": False, "center": True})
    yield found.about(0, component(0)).with_fix("Scale the variables", fix)


def _influential_samples(fit: Fit) -> Iterator[Notice]:
    """Yield the check of a few samples that make one of the leading components by themselves."""
    influence = checks.influential_samples(fit.x, fit.model, min(LEADING_COMPONENTS, fit.model.rank))
    if not influence:
        return
    rows = fit.prepared.rows[list(influence.rows)]
    wording = plural(
        len(rows),
        "{component} is made by 1 sample: {share:.1%} of it comes from {names}.",
        "{component} is made by {count:,} samples: {share:.1%} of it comes from {names}.",
    )
    names = sample_names(fit.source.table, rows)
    found = check("influential_samples", wording, count=len(rows), share=float(influence.share), names=names)
    label = plural(len(rows), "Leave it out", "Leave them out")
    index = int(influence.component)
    yield found.about(index, component(index)).with_fix(label, Fix(rows=rows.tolist()))


def _dependent_variables(fit: Fit) -> Iterator[Notice]:
    """Yield the checks of variables that are a copy, a sum or a combination of others."""
    by_design = any(step.across_variables for step in fit.recipe.transforms)
    if by_design or not 1 < len(fit.numbers) <= MANY_VARIABLES:
        return
    relations = dependent_variables(fit.x[:, : len(fit.numbers)], fit.model)
    if relations and has_usual_total(fit):  # the parts of a whole have a check of their own
        return
    for relation in relations[:MOST_OF_A_KIND]:
        name = fit.variables[relation.variable]
        others = listing(fit.variables[i] for i in relation.others)
        found = check("dependent_variable", DEPENDENCE_WORDINGS[relation.kind], name=name, others=others)
        fix = Fix(variables=[int(fit.prepared.columns[relation.variable])])
        yield found.with_fix(f"Leave {name} out", fix)


def _much_filled(fit: Fit) -> Iterator[Notice]:
    """Yield the check of many imputed cells, with an offer to use the complete samples if enough are."""
    share = fit.prepared.filled_cells / (len(fit.x) * len(fit.whole_variables))
    if share < MUCH_FILLED:
        return
    wording = "Much of the picture rests on missing values: {share:.1%} of all values are estimates."
    found = check("estimates", wording, share=share)
    complete = int((~fit.prepared.filled_rows).sum())
    if complete >= max(FEWEST_COMPLETE, len(fit.x) // 4):
        yield found.with_fix(f"Use the {complete:,} complete samples", Fix({"missing": "drop"}))
    else:
        yield found


def _only_noise(fit: Fit, suggestion: Suggestion) -> Iterator[Notice]:
    """Yield the check of a table in which no component stands out from noise."""
    model, noise = fit.model, suggestion.noise_curve
    if suggestion.k > 0 or model.rank <= 1 or not len(noise):
        return
    share = float(model.explained_ratio[0])
    by_chance = float(min(share * noise[0] / model.eigenvalues[0], 1))
    allowed = allowances(fit)
    sentences = [
        "No component stands out from noise: the first holds {share:.1%}, and unrelated variables reach "
        "{by_chance:.1%} by chance.",
        *(one.wording for one in allowed),
        "Patterns here may be accidents.",
    ]
    values = {name: value for one in allowed for name, value in one.values.items()}
    yield check("noise", " ".join(sentences), share=share, by_chance=by_chance, **values)
