"""The fitted model as JSON: all that the scripts of scorers/ need to take raw rows to scores, T² and Q."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Indices
from pca_core.prepare.missing import filling_factor
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers
from pca_dashboard.prepare.adjusting import RemoveMeans
from pca_dashboard.prepare.categories import Indicators
from pca_dashboard.prepare.steps import DropIncomplete, Impute, KeepVariables, SkipEmptyRows
from pca_dashboard.prepare.transforms import RowDifferences, Transform
from pca_dashboard.reading import MACHINE_MARKS, TYPED_MARKS, lookup_encoding, summary_names
from pca_dashboard.table import Table

VERSION = 2  # docs/recipes.md describes it; the scorers refuse any other
LOOKED_AT = 200  # dates


def model_json(analysis: Analysis) -> str:
    table, model, components = analysis.table, analysis.fit.model, analysis.components
    k, level = analysis.require_k(), analysis.view.confidence
    t2_limit, q_limit = outliers.new_row_limits(analysis, level)
    gauge, q_distribution = outliers.gauge(analysis.fit, k), outliers.cross_validated_q(analysis.fit, k)[1]
    variables = [table.variables[column] for column in analysis.prepared.needed]
    clusters = analysis.view.clusters and {
        "names": analysis.cluster_levels,
        "centres": analysis.clustering.found.centres,
    }
    content = {
        "version": VERSION,
        "file": _file(analysis, variables),
        "variables": variables,
        "steps": _steps(analysis),
        "columns": analysis.variables,
        "origin": model.origin + model.origin_rounding,
        "weights": model.weights,
        "filling": filling_factor(model, k),
        "components": components.names(components.kept),
        "score_weights": components.axes(components.kept),
        "axes": model.axes[:, :k],
        "deviations": gauge.deviations,
        "dimensions": model.dimensions,
        "residual_shares": gauge.residual_shares,
        "q_mean": q_distribution and q_distribution.mean,
        "q_degrees": q_distribution and q_distribution.h,
        "level": level,
        "t2_limit": t2_limit,
        "q_limit": q_limit,
        "clusters": clusters or None,
    }
    lines = (
        f"  {json.dumps(key)}: "
        f"{json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.ndarray.tolist)}"
        for key, value in content.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _file(analysis: Analysis, variables: list[str]) -> dict[str, Any]:
    """How the cells were written. A viewer can export this, so it says nothing of an ignored column."""
    table, report = analysis.table, analysis.origin.report
    used, wanted = report.used, set(variables)
    numbered = [int(name[1:]) for name in report.roles if re.fullmatch(r"V\d+", name)]
    scales = [one for one in table.scales if one.scored]
    described = [name for name in variables if name in table.descriptions][:3]
    answers = [
        {"variables": columns, "answers": list(one.scores), "scores": list(one.scores.values())}
        for one in scales
        if (columns := variables if used.transpose else [name for name in one.columns if name in wanted])
    ]
    return {
        "encoding": _encoding_name(used.encoding or "utf-8"),
        "separator": used.separator or ",",
        "decimal": (used.separator and used.decimal) or ".",
        "transposed": used.transpose,
        "unnamed_columns": None if table.has_header else max(numbered, default=0),
        "label": next(iter(analysis.columns.labels), None),
        "missing": [*used.missing_codes, *sorted(MACHINE_MARKS)],
        "missing_numbers": sorted(TYPED_MARKS),
        "scales": answers,
        "summary_rows": summary_names(used.totals == "skip"),
        "second_header": {"variables": described, "cells": [table.descriptions[name] for name in described]},
        "side_by_side": used.side_by_side == "join",
    }


def _encoding_name(label: str) -> str:
    """One that Python and R's iconv both know. Files called EUC-KR or Shift-JIS are in Windows' supersets."""
    encoding = lookup_encoding(label)
    return str(encoding.codec_info.name if encoding.codec_info.name.startswith("cp") else encoding.name)


def _steps(analysis: Analysis) -> list[dict[str, Any]]:
    columns: Indices = analysis.prepared.needed
    steps: list[dict[str, Any]] = []
    for step in analysis.prepared.steps:
        match step:
            case RowDifferences():
                steps.append({"step": step.name, **_date_column(analysis.table)})
            case Transform():
                steps.append({"step": step.name, **vars(step)})
            case KeepVariables() if not (kept := np.isin(columns, step.columns)).all():
                steps.append({"step": "keep", "positions": np.flatnonzero(kept) + 1})
                columns = columns[kept]
            case DropIncomplete():
                steps.append({"step": "require_all"})
            case Impute() | SkipEmptyRows():
                steps.append({"step": "require_any"})
            case Indicators():
                steps += [
                    {"step": "levels", "column": one.name, "levels": one.levels} for one in step.categories
                ]
            case RemoveMeans():
                offsets = step.first + step.rest - step.overall
                variances = outliers.batch_variances(analysis.fit)
                steps.append(
                    {
                        "step": "adjust",
                        "column": step.batch.name,
                        "levels": step.batch.levels,
                        "offsets": offsets,
                        "variances": np.ones(len(offsets)) if variances is None else variances,
                    }
                )
    return steps


def _date_column(table: Table) -> dict[str, str | None]:
    """The label column with the dates, and the order of their year, month and day if those are numbers."""
    if table.dates is None:
        return {"column": None, "order": None}
    rows = np.flatnonzero(~np.isnat(table.dates))
    rows = rows[:: len(rows) // LOOKED_AT + 1]
    dates = pd.DatetimeIndex(table.dates[rows])
    parts = {"y": dates.year % 100, "m": dates.month, "d": dates.day}
    for name, cells in table.labels.items():
        numbers = cells.take(rows).str.extract(r"(\d+)\D+(\d+)\D+(\d+)").to_numpy(float) % 100
        for order in ("ymd", "dmy", "mdy"):
            if (numbers == np.column_stack([parts[letter] for letter in order])).all(axis=1).mean() > 0.5:
                return {"column": str(name), "order": order}
    return {"column": str(table.labels.columns[-1]), "order": None}  # labels with dates come last
