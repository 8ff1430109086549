"""The fitted model as JSON, with all that the scorers need to take raw rows to scores, T² and Q."""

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
from pca_dashboard.reading import (
    MACHINE_MARKS,
    TICKS,
    TYPED_MARKS,
    columns_with_code,
    lookup_encoding,
    summary_names,
)
from pca_dashboard.table import Reading, Table

VERSION = 2  # of the file's format, which docs/recipes.md describes; the scorers refuse any other
MOST_DATES = 200  # that are compared with a column's text, to find the order of year, month and day
SECOND_HEADER_CELLS = 3  # by which the scorers recognise a line of descriptions under the header


def model_json(analysis: Analysis) -> str:
    """Return the text of model.json, with a line for each of its keys."""
    table, model, components = analysis.table, analysis.fit.model, analysis.components
    k = analysis.require_k()
    confidence = analysis.view.confidence
    t2_limit, q_limit = outliers.new_row_limits(analysis, confidence)
    gauge = outliers.gauge(analysis.fit, k)
    _, q_distribution = outliers.cross_validated_q(analysis.fit, k)
    variables = [table.variables[column] for column in analysis.prepared.needed]
    clusters = None
    if analysis.view.clusters:
        clusters = {"names": analysis.cluster_levels, "centres": analysis.clustering.found.centres}
    content = {
        "version": VERSION,
        "file": _file_section(analysis, variables),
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
        "q_mean": None if q_distribution is None else q_distribution.mean,
        "q_degrees": None if q_distribution is None else q_distribution.h,
        "level": confidence,
        "t2_limit": t2_limit,
        "q_limit": q_limit,
        "clusters": clusters,
    }
    lines = (
        f"  {json.dumps(key)}: "
        f"{json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.ndarray.tolist)}"
        for key, value in content.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _file_section(analysis: Analysis, variables: list[str]) -> dict[str, Any]:
    """Return the part of the model that says how the fitted file's cells were written.

    A viewer can export this, so it says nothing of an ignored column.
    """
    table, report = analysis.table, analysis.origin.report
    used = report.used
    # The reader calls the columns of a file without a header V1, V2 and so on.
    numbered = [int(name[1:]) for name in report.roles if re.fullmatch(r"V\d+", name)]
    described = [name for name in variables if name in table.descriptions][:SECOND_HEADER_CELLS]
    return {
        "encoding": _encoding_name(used.encoding or "utf-8"),
        "separator": used.separator or ",",
        "decimal": used.decimal if used.separator and used.decimal else ".",
        "transposed": used.transpose,
        "unnamed_columns": None if table.has_header else max(numbered, default=0),
        "label": next(iter(analysis.columns.labels), None),
        "missing": [*used.missing_codes, *sorted(MACHINE_MARKS)],
        "missing_numbers": sorted(TYPED_MARKS),
        "far_codes": _far_codes(table, variables, used.far_codes),
        "zeros": _zeros(variables, used),
        "scales": _answer_scales(table, variables, used.transpose),
        "summary_rows": summary_names(used.totals == "skip"),
        "second_header": {"variables": described, "cells": [table.descriptions[name] for name in described]},
        "side_by_side": used.side_by_side == "join",
    }


def _far_codes(table: Table, variables: list[str], codes: tuple[float, ...]) -> list[dict[str, Any]]:
    """Return each number that stands for a missing value, with the variables in which it does."""
    wanted = set(variables)
    found = []
    for code in codes:
        columns = columns_with_code(table.values, code)
        # A code that has left no gap in any variable is that of an ignored column.
        if np.isnan(table.values[:, columns]).any():
            names = [table.variables[at] for at in columns if table.variables[at] in wanted]
            found.append({"code": code, "variables": names})
    return found


def _zeros(variables: list[str], used: Reading) -> dict[str, list[str]]:
    """Return the variables in which a gap is 0, and the cells that are 0 and 1 in them."""
    chosen = set(variables if used.gaps == "zero" else used.zero_columns)
    marks = {*MACHINE_MARKS, *TYPED_MARKS}.difference(used.missing_codes)
    return {
        "variables": [name for name in variables if name in chosen],
        "gaps": ["", *sorted(mark for mark in marks if not re.search(r"\d", mark))],
        "ticks": list(TICKS),
    }


def _answer_scales(table: Table, variables: list[str], is_transposed: bool) -> list[dict[str, Any]]:
    """Return each scored answer scale that any of these variables uses, with its answers and their scores."""
    wanted = set(variables)
    found = []
    for answer_scale in table.scales:
        # A scale of a transposed file's columns is one of samples, so its answers may stand in any variable.
        is_of_samples = is_transposed and not set(answer_scale.columns).issubset(table.variables)
        columns = variables if is_of_samples else [name for name in answer_scale.columns if name in wanted]
        if answer_scale.scored and columns:
            scores = answer_scale.scores
            found.append({"variables": columns, "answers": list(scores), "scores": list(scores.values())})
    return found


def _encoding_name(label: str) -> str:
    """Return a name for an encoding that both Python and R's iconv know.

    Files that are said to be in EUC-KR or Shift-JIS are in Windows' supersets of them, so those go by their
    code pages.
    """
    encoding = lookup_encoding(label)
    codec = encoding.codec_info.name
    return str(codec if codec.startswith("cp") else encoding.name)


def _steps(analysis: Analysis) -> list[dict[str, Any]]:
    """Return the fitted recipe as the steps that the scorers apply to new rows, in order."""
    columns: Indices = analysis.prepared.needed
    steps: list[dict[str, Any]] = []
    for step in analysis.prepared.steps:
        match step:
            case RowDifferences():
                steps.append({"step": step.name, **_date_column(analysis.table)})
            case Transform():
                steps.append({"step": step.name, **vars(step)})
            case KeepVariables():
                kept = np.isin(columns, step.columns)
                if not kept.all():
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
    """Return the label column that holds the dates, and the order of their year, month and day.

    The column is None if the table has no dates. The order is None unless they are written as three numbers.
    """
    if table.dates is None:
        return {"column": None, "order": None}
    rows = np.flatnonzero(~np.isnat(table.dates))
    rows = rows[:: len(rows) // MOST_DATES + 1]
    dates = pd.DatetimeIndex(table.dates[rows])
    parts = {"y": dates.year % 100, "m": dates.month, "d": dates.day}
    for name, cells in table.labels.items():
        numbers = cells.take(rows).str.extract(r"(\d+)\D+(\d+)\D+(\d+)").to_numpy(float) % 100
        for order in ("ymd", "dmy", "mdy"):
            expected = np.column_stack([parts[letter] for letter in order])
            most_agree = (numbers == expected).all(axis=1).mean() > 0.5
            if most_agree:
                return {"column": str(name), "order": order}
    # The reader puts the label columns that hold dates last.
    return {"column": str(table.labels.columns[-1]), "order": None}
