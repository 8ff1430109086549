"""Reasons to distrust the picture, each with its evidence and, where there is one, its fix."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from pca_core.fit import variables
from pca_core.groups import between_groups
from pca_core.inference import checks
from pca_core.inference.rank_rules import Suggestion
from pca_dashboard.advice.checks.item_checks import item_checks
from pca_dashboard.advice.checks.recipe_checks import has_usual_total, usual_steps
from pca_dashboard.messages import count, listing, percent, quoted
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.series import series_of
from pca_dashboard.model.inference.suggestion import allowances
from pca_dashboard.notices import Check, Fix
from pca_dashboard.prepare.subtable import sample_names
from pca_dashboard.source.caching import cached
from pca_dashboard.source.columns import codes_of, is_numeric, levels_of
from pca_dashboard.view.view import MOST_TRANSFORMS

MUCH_FILLED, CONFOUNDED = 0.1, 0.2
FEW_SAMPLES, MOST_FIXED_ROWS = 0.1, 5000  # that a fix leaves out: their share, and their number
MANY_VARIABLES = 200  # among more, one that counts twice hardly moves a component


@cached("Checking the picture", optional=True)
def _run_checks(fit: Fit) -> list[Check]:
    swap = list(_orientation(fit))
    steps = () if swap else usual_steps(fit)  # which way the table lies must be settled first
    return [*swap, *_class_codes(fit), *steps, *(found for check in CHECKS for found in check(fit))]


def run_checks(analysis: Analysis) -> list[Check]:
    components, noise = analysis.components, list(_only_noise(analysis.fit, analysis.suggestion()))

    def named(check: Check) -> Check:
        if check.about is None:
            return check
        before = "Before rotation, " * (check.about < components.rotated)
        return replace(check, text=f"{before}{components.unrotated.name(check.about)} {check.text}")

    return [*confounding(analysis), *item_checks(analysis), *map(named, _run_checks(analysis.fit)), *noise]


def confounding(analysis: Analysis) -> list[Check]:
    """Adjusting for a batch also removes whatever goes with it."""
    batch, name, rows = analysis.prepared_table.recipe.batch, analysis.colour, analysis.prepared.rows
    if not batch or name in ("", batch, *analysis.columns.derived) or name not in analysis.columns.groups:
        return []
    batches, cells = levels_of(analysis.columns[batch].take(rows))[0], analysis.columns[name].take(rows)
    if is_numeric(cells):
        known = cells.notna().to_numpy()
        share = float(variables.eta_squared(batches[known], cells.to_numpy()[known, None])[0])
    else:
        share = between_groups.confounding(codes_of(cells)[0], batches)
    text = (
        f"{batch} is confounded with {name}: adjusting for it also removes about {share:.0%} of the "
        f"differences in {name}."
    )
    return [Check("confounding", text, "Do not adjust", Fix({"adjust": ""}))] if share >= CONFOUNDED else []


def series_checks(fit: Fit) -> Iterator[Check]:
    """Yield the check of a series in time. Differences are offered only of one series, and only once."""
    if not (series := series_of(fit)):
        return
    text = (
        f"The rows are a series in time, and each resembles the one before (r = {series.correlation:.2f}). "
        "Variables that merely drift then seem related, so no p-value or interval is given."
    )
    steps = [step.name for step in fit.recipe.transforms]
    if series.has_shared_dates:
        yield Check(
            "series", f"{text} For row differences, keep one series alone, with one row for each date."
        )
    elif fit.recipe.across_rows or not fit.numbers or len(steps) == MOST_TRANSFORMS:
        yield Check("series", text)
    else:
        yield Check(
            "series", text, "Use row differences", Fix({"transform": ",".join([*steps, "differences"])})
        )


def _units(fit: Fit) -> Iterator[Check]:
    model = fit.model
    if found := checks.dominant_variable(model):
        yield Check(
            "dominant_variable",
            f"shows little but one variable. {fit.variables[found.variable]} dominates through its units: it "
            f"holds {percent(found.share_of_total)} of all the {fit.quantity}.",
            "Scale the variables",
            Fix({"scale": True, "pareto": False, "center": True}),
            about=0,
        )


def _influence(fit: Fit) -> Iterator[Check]:
    model = fit.model
    if found := checks.influential_samples(fit.x, model, min(3, model.rank)):
        rows = fit.prepared.rows[list(found.rows)]
        yield Check(
            "influential_samples",
            f"is made by {count(len(rows), 'sample')}: {percent(found.share)} "
            f"of it comes from {sample_names(fit.source.table, rows)}.",
            f"Leave {'it' if len(rows) == 1 else 'them'} out",
            Fix(rows=rows.tolist()),
            about=found.component,
        )


def _dependence(fit: Fit) -> Iterator[Check]:
    by_design = any(step.across_variables for step in fit.recipe.transforms)
    if by_design or not 1 < len(fit.numbers) <= MANY_VARIABLES:
        return
    relations = checks.dependent_variables(fit.x[:, : len(fit.numbers)], fit.model)
    if relations and has_usual_total(fit):  # the parts of a whole have a check of their own
        return
    for found in relations[:3]:
        name, others = (
            fit.variables[found.variable],
            listing(fit.variables[i] for i in found.others),
        )
        kind = {"copy": "a copy", "sum": "the sum", "combination": "a combination"}[found.kind]
        yield Check(
            "dependent_variable",
            f"{name} is {kind} of {others}, so the same information counts twice.",
            f"Leave {name} out",
            Fix(variables=[int(fit.prepared.columns[found.variable])]),
        )


def _class_codes(fit: Fit) -> Iterator[Check]:
    for column in checks.class_codes(fit.x[:, : len(fit.numbers)])[:3] if fit.numbers else []:
        name, levels = fit.variables[column], len(np.unique(fit.x[:, column]))
        yield Check(
            "class_code",
            f"{name} looks like a class code, with only {levels} whole values among measurements. "
            "As a variable, it pulls the classes apart by itself.",
            f"Make {name} a group",
            Fix({"colour": name}, variables=[int(fit.prepared.columns[column])]),
            {"roles": {name: "group"}},
        )


def _orientation(fit: Fit) -> Iterator[Check]:
    if fit.is_as_read and checks.looks_transposed(fit.x):
        n, p = fit.x.shape
        yield Check(
            "orientation",
            f"The table may have its variables in rows: its {p:,} columns look like samples of one kind, "
            f"while its {n:,} rows differ as variables do.",
            "Swap rows and columns",
            reading={"transpose": not fit.source.origin.reading.transpose},
        )


def _filled(fit: Fit) -> Iterator[Check]:
    prepared = fit.prepared
    share, complete = (
        prepared.filled_cells / (len(fit.x) * len(fit.whole_variables)),
        int((~prepared.filled_rows).sum()),
    )
    if share >= MUCH_FILLED:
        text = f"Much of the picture rests on missing values: {percent(share)} of all values are estimates."
        if complete >= max(10, len(fit.x) // 4):
            yield Check("estimates", text, f"Use the {complete:,} complete samples", Fix({"missing": "drop"}))
        else:
            yield Check("estimates", text)


def _rare_levels(fit: Fit) -> Iterator[Check]:
    model, n = fit.model, len(fit.x)
    rare = checks.rare_levels(model, min(3, model.rank))
    for variable in np.unique(model.variable_of[rare])[:3]:
        name, columns = fit.whole_variables[variable], np.flatnonzero(rare & (model.variable_of == variable))
        levels = [
            f"{quoted(fit.variables[i].removeprefix(f'{name}: '))} ({model.origin[i] * n:,.0f})"
            for i in columns
        ]
        rows = fit.prepared.rows[fit.x[:, columns].any(axis=1)]
        text = (
            f"{name} has {'a rare level' if len(columns) == 1 else 'rare levels'} among {n:,} samples: "
            f"{listing(levels)}. So few samples weigh heavily, and can make a component of their own."
        )
        if len(rows) <= min(FEW_SAMPLES * n, MOST_FIXED_ROWS):
            yield Check(
                "rare_levels", text, f"Leave out {count(len(rows), 'sample')}", Fix(rows=rows.tolist())
            )
        else:
            yield Check("rare_levels", text, f"Leave {name} out", Fix(categories=[name]))


def _only_noise(fit: Fit, suggestion: Suggestion) -> Iterator[Check]:
    model, noise = fit.model, suggestion.noise_curve
    if suggestion.k == 0 and model.rank > 1 and len(noise):
        share = model.explained_ratio[0]
        text = (
            f"No component stands out from noise: the first holds {percent(share)}, and unrelated variables "
            f"reach {percent(min(share * noise[0] / model.eigenvalues[0], 1))} by chance."
        )
        yield Check("noise", " ".join([text, *allowances(fit), "Patterns here may be accidents."]))


CHECKS: list[Callable[[Fit], Iterator[Check]]] = [
    _units,
    series_checks,
    _rare_levels,
    _influence,
    _dependence,
    _filled,
]
