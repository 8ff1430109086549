"""Reasons to distrust the picture, each with its evidence and, where there is one, its fix."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pca_core import checks
from pca_core.arrays import Progress
from pca_data.analysis import Analysis
from pca_data.analysis.recipe import sample_names
from pca_data.messages import component, count, listing, percent

MUCH_FILLED = 0.1
MANY_VARIABLES = 200  # among more, one that counts twice hardly moves a component


@dataclass(frozen=True)
class Check:
    text: str
    fix: str = ""  # the button's label
    view: dict[str, Any] = field(default_factory=dict)  # what the fix changes in the view,
    reading: dict[str, Any] = field(default_factory=dict)  # or, for the owner, in the reading


def findings(analysis: Analysis) -> list[Check]:
    # All that the checks ask of `analysis` is at hand before they run, since a job must not wait for a job.
    k = analysis.suggestion().k

    def run(_: Progress) -> list[Check]:
        return [finding for check in CHECKS for finding in check(analysis)]

    found = analysis.compute("checks", "Checking the picture", run, optional=True)
    return [*found, *_only_noise(analysis, k)]


def _units(analysis: Analysis) -> Iterator[Check]:
    model = analysis.unflipped
    if found := checks.dominant_variable(model):
        yield Check(
            f"{analysis.variables[found.variable]} dominates through its units: it holds "
            f"{percent(found.share_of_total)} of all the {analysis.quantity}, so PC1 "
            f"({percent(model.explained_ratio[0])}) is little else.",
            "Scale the variables",
            {"scale": True, "pareto": False, "center": True},
        )


def _influence(analysis: Analysis) -> Iterator[Check]:
    model = analysis.unflipped
    if found := checks.influential_samples(analysis.x, model, min(3, model.rank)):
        rows = analysis.prepared.rows[list(found.rows)]
        yield Check(
            f"{component(found.component)} is made by {count(len(rows), 'sample')}: {percent(found.share)} "
            f"of it comes from {sample_names(analysis.table, rows)}.",
            f"Leave {'it' if len(rows) == 1 else 'them'} out",
            {"leave_out_rows": rows.tolist()},
        )


def _row_totals(analysis: Analysis) -> Iterator[Check]:
    if analysis.view.transform == "none" and (r := checks.follows_row_totals(analysis.x, analysis.unflipped)):
        yield Check(
            f"PC1 only follows the row totals of these counts (|r| = {r:.2f}), such as sequencing depth or "
            "the size of a district, and not their make-up.",
            "Use log counts per million",
            {"transform": "logcpm", "scale": False},
        )


def _dependence(analysis: Analysis) -> Iterator[Check]:
    if analysis.x.shape[1] > MANY_VARIABLES:
        return
    for found in checks.dependent_variables(analysis.x, analysis.unflipped)[:3]:
        name, others = (
            analysis.variables[found.variable],
            listing(analysis.variables[i] for i in found.others),
        )
        kind = {"copy": "a copy", "sum": "the sum", "combination": "a combination"}[found.kind]
        yield Check(
            f"{name} is {kind} of {others}, so the same information counts twice.",
            f"Leave {name} out",
            {"leave_out_variables": [int(analysis.prepared.columns[found.variable])]},
        )


def _class_codes(analysis: Analysis) -> Iterator[Check]:
    for column in checks.class_codes(analysis.x)[:3]:
        name, levels = analysis.variables[column], len(np.unique(analysis.x[:, column]))
        yield Check(
            f"{name} looks like a class code, with only {levels} whole values among measurements. "
            "As a variable, it pulls the classes apart by itself.",
            f"Make {name} a group",
            {"leave_out_variables": [int(analysis.prepared.columns[column])], "colour": name},
            {"roles": {name: "group"}},
        )


def _orientation(analysis: Analysis) -> Iterator[Check]:
    if analysis.view.transform == "none" and checks.looks_transposed(analysis.x):
        n, p = analysis.x.shape
        yield Check(
            f"The table may have its variables in rows: its {p:,} columns look like samples of one kind, "
            f"while its {n:,} rows differ as variables do.",
            "Swap rows and columns",
            reading={"transpose": not analysis.dataset.reading.transpose},
        )


def _filled(analysis: Analysis) -> Iterator[Check]:
    prepared = analysis.prepared
    share, complete = prepared.filled_cells / analysis.x.size, int((~prepared.filled_rows).sum())
    if share >= MUCH_FILLED:
        text = f"Much of the picture rests on filled cells: {percent(share)} of all values are estimates."
        if complete >= max(10, len(analysis.x) // 4):
            yield Check(text, f"Use the {complete:,} complete samples", {"missing": "drop"})
        else:
            yield Check(text)


def _only_noise(analysis: Analysis, suggested: int) -> Iterator[Check]:
    model, noise = analysis.unflipped, analysis.suggestion().noise_curve
    if suggested == 0 and model.rank > 1 and len(noise):
        share = model.explained_ratio[0]
        yield Check(
            f"No component stands out from noise: PC1 holds {percent(share)}, and unrelated variables "
            f"reach {percent(share * noise[0] / model.eigenvalues[0])} by chance. Patterns here may be "
            "accidents."
        )


CHECKS: list[Callable[[Analysis], Iterator[Check]]] = [
    _orientation,
    _class_codes,
    _units,
    _row_totals,
    _influence,
    _dependence,
    _filled,
]
