"""Makes every result and export of four tables with the library alone. test_library.py runs it.

It writes a folder for each table into the working folder, and prints the top-level modules that it imported.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from pca_dashboard.errors import UserError
from pca_dashboard.exports.csv_file import csv_chunks
from pca_dashboard.exports.model_file import model_json
from pca_dashboard.exports.scripts import write_scripts
from pca_dashboard.exports.workbook import write_workbook
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.results.json_results import RESULTS
from pca_dashboard.results.sheets import SHEETS
from pca_dashboard.source.origin import InMemory
from pca_dashboard.table import Table
from pca_dashboard.view import View
from tests.tables import measurements, mixed, numbers_of

PLAIN = measurements()
MIXED = mixed()
NEW = measurements(9, seed=1)
POINTS = np.random.default_rng(0).normal(size=(12, 3)) * [3, 2, 1]


def table_of(frame):
    variables = list(frame.select_dtypes("number"))
    groups = frame.drop(columns=["name", *variables])
    return Table(np.ascontiguousarray(numbers_of(frame)), variables, frame[["name"]], groups)


def distance_matrix():
    names = [f"item {i + 1}" for i in range(len(POINTS))]
    between = np.linalg.norm(POINTS[:, None] - POINTS, axis=2)
    labels = pd.DataFrame({"name": names})
    return Table(between, names, labels, labels[[]], is_distances=True)


def analyses():
    origin = InMemory(tables_of_new_rows={"later": (table_of(NEW), InMemory("later"))})
    return {
        "groups": Analysis(table_of(PLAIN), View.parse({"clusters": 3})),
        "categories": Analysis(table_of(MIXED), View.parse({"category": ["drink"], "rotation": "promax"})),
        "new rows": Analysis(table_of(PLAIN), View.parse({"rows": "later"}), origin=origin),
        "distances": Analysis(distance_matrix()),
    }


def write_everything(analysis, folder):
    """Write all that the analysis does not refuse."""
    folder.mkdir()
    for name, make in RESULTS.items():
        try:
            result = make(analysis)
        except UserError:
            continue
        (folder / f"{name}.json").write_text(json.dumps(result, default=lambda array: array.tolist()))
    for name, export in SHEETS.items():
        try:
            sheet = export.make(analysis)
        except UserError:
            continue
        (folder / f"{name}.csv").write_bytes(b"".join(csv_chunks(sheet)))
    write_workbook(analysis, folder / "results.xlsx")
    if needs.variables(analysis):
        write_scripts(analysis, folder / "scripts.zip")
        (folder / "model.json").write_text(model_json(analysis), "utf-8")


if __name__ == "__main__":
    for name, analysis in analyses().items():
        write_everything(analysis, Path(name))
    print(*{module.partition(".")[0] for module in sys.modules})
