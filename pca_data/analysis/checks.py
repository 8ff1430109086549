"""Reasons to distrust the picture, each with its evidence and, where there is one, its fix."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from pca_core import checks
from pca_core.rank_rules import Suggestion
from pca_data.analysis import Analysis
from pca_data.analysis.caching import cached
from pca_data.analysis.fit import Fit
from pca_data.analysis.subtable import sample_names
from pca_data.analysis.transforms import Transform
from pca_data.messages import component, count, listing, percent

Index = Annotated[int, Field(ge=0, le=10**9)]  # a fix comes back from the browser

MUCH_FILLED = 0.1
MANY_VARIABLES = 200  # among more, one that counts twice hardly moves a component


@dataclass(frozen=True)
class Fix:
    """A change of view: settings, and rows and variables to leave out."""

    settings: dict[str, Any] = field(default_factory=dict)
    rows: list[Index] = field(default_factory=list)
    variables: list[Index] = field(default_factory=list)


@dataclass(frozen=True)
class Check:
    text: str
    label: str = ""  # of its button
    fix: Fix | None = None
    reading: dict[str, Any] = field(default_factory=dict)  # what the button changes instead, for the owner


@cached("Checking the picture", optional=True)
def _run_checks(fit: Fit) -> list[Check]:
    return [found for check in CHECKS for found in check(fit)]


def run_checks(analysis: Analysis) -> list[Check]:
    noise = list(_only_noise(analysis.fit, analysis.suggestion()))
    return [*_run_checks(analysis.fit), *noise]


def _is_untransformed(fit: Fit) -> bool:
    return not any(isinstance(step, Transform) for step in fit.recipe.steps)


def _units(fit: Fit) -> Iterator[Check]:
    model = fit.model
    if found := checks.dominant_variable(model):
        yield Check(
            f"{fit.variables[found.variable]} dominates through its units: it holds "
            f"{percent(found.share_of_total)} of all the {fit.quantity}, so PC1 "
            f"({percent(model.explained_ratio[0])}) is little else.",
            "Scale the variables",
            Fix({"scale": True, "pareto": False, "center": True}),
        )


def _influence(fit: Fit) -> Iterator[Check]:
    model = fit.model
    if found := checks.influential_samples(fit.x, model, min(3, model.rank)):
        rows = fit.prepared.rows[list(found.rows)]
        yield Check(
            f"{component(found.component)} is made by {count(len(rows), 'sample')}: {percent(found.share)} "
            f"of it comes from {sample_names(fit.source.table, rows)}.",
            f"Leave {'it' if len(rows) == 1 else 'them'} out",
            Fix(rows=rows.tolist()),
        )


def _row_totals(fit: Fit) -> Iterator[Check]:
    if _is_untransformed(fit) and (r := checks.follows_row_totals(fit.x, fit.model)):
        yield Check(
            f"PC1 only follows the row totals of these counts (|r| = {r:.2f}), such as sequencing depth or "
            "the size of a district, and not their make-up.",
            "Use log counts per million",
            Fix({"transform": "logcpm", "scale": False}),
        )


def _dependence(fit: Fit) -> Iterator[Check]:
    if fit.x.shape[1] > MANY_VARIABLES:
        return
    for found in checks.dependent_variables(fit.x, fit.model)[:3]:
        name, others = (
            fit.variables[found.variable],
            listing(fit.variables[i] for i in found.others),
        )
        kind = {"copy": "a copy", "sum": "the sum", "combination": "a combination"}[found.kind]
        yield Check(
            f"{name} is {kind} of {others}, so the same information counts twice.",
            f"Leave {name} out",
            Fix(variables=[int(fit.prepared.columns[found.variable])]),
        )


def _class_codes(fit: Fit) -> Iterator[Check]:
    for column in checks.class_codes(fit.x)[:3]:
        name, levels = fit.variables[column], len(np.unique(fit.x[:, column]))
        yield Check(
            f"{name} looks like a class code, with only {levels} whole values among measurements. "
            "As a variable, it pulls the classes apart by itself.",
            f"Make {name} a group",
            Fix({"colour": name}, variables=[int(fit.prepared.columns[column])]),
            {"roles": {name: "group"}},
        )


def _orientation(fit: Fit) -> Iterator[Check]:
    if _is_untransformed(fit) and checks.looks_transposed(fit.x):
        n, p = fit.x.shape
        yield Check(
            f"The table may have its variables in rows: its {p:,} columns look like samples of one kind, "
            f"while its {n:,} rows differ as variables do.",
            "Swap rows and columns",
            reading={"transpose": not fit.source.dataset.reading.transpose},
        )


def _filled(fit: Fit) -> Iterator[Check]:
    prepared = fit.prepared
    share, complete = prepared.filled_cells / fit.x.size, int((~prepared.filled_rows).sum())
    if share >= MUCH_FILLED:
        text = f"Much of the picture rests on missing values: {percent(share)} of all values are estimates."
        if complete >= max(10, len(fit.x) // 4):
            yield Check(text, f"Use the {complete:,} complete samples", Fix({"missing": "drop"}))
        else:
            yield Check(text)


def _only_noise(fit: Fit, suggestion: Suggestion) -> Iterator[Check]:
    model, noise = fit.model, suggestion.noise_curve
    if suggestion.k == 0 and model.rank > 1 and len(noise):
        share = model.explained_ratio[0]
        yield Check(
            f"No component stands out from noise: PC1 holds {percent(share)}, and unrelated variables "
            f"reach {percent(share * noise[0] / model.eigenvalues[0])} by chance. Patterns here may be "
            "accidents."
        )


CHECKS: list[Callable[[Fit], Iterator[Check]]] = [
    _orientation,
    _class_codes,
    _units,
    _row_totals,
    _influence,
    _dependence,
    _filled,
]
