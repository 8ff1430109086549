"""Small tables for tests."""

from pathlib import Path

import numpy as np
import pandas as pd

EXAMPLES = Path(__file__).parents[1] / "pca_data" / "examples"
SURVEY = (EXAMPLES / "survey.csv").read_text("utf-8")
GRADES = (EXAMPLES / "grades.csv").read_text("utf-8")
MARKUP = '<b>x</b> & <img src=x onerror="alert(1)"> %{y}'


def measurements(n=60, p=5, seed=0, groups=("north", "south", "west")):
    """Named samples in groups, with two strong components."""
    random = np.random.default_rng(seed)
    group = np.arange(n) % len(groups)
    hidden = random.normal(size=(n, 2)) * [1, 2] + np.outer(group, [5, 0])
    weights = np.column_stack([np.ones(p), np.cos(np.arange(p) * 2.0)])
    values = 50 + hidden @ weights.T + random.normal(0, 0.5, (n, p))
    table = pd.DataFrame(values.round(4), columns=[f"m{j + 1}" for j in range(p)])
    table.insert(0, "site", [groups[code] for code in group])
    table.insert(0, "name", [f"s{i + 1}" for i in range(n)])
    return table


def numbers_of(table):
    return table.select_dtypes("number").to_numpy(float)


def lapack_pca(x, k=2, *, scale=True):
    """Eigenvalues, axes and scores from numpy's SVD, with the largest weight of each axis positive."""
    z = (x - x.mean(axis=0)) / (x.std(axis=0, ddof=1) if scale else 1)
    _, singular, rows = np.linalg.svd(z, full_matrices=False)
    axes = rows[:k].T * np.sign(rows[np.arange(k), np.abs(rows[:k]).argmax(axis=1)])
    return singular**2 / (len(x) - 1), axes, z @ axes


def expected_scores(fitted, new):
    return (new - fitted.mean(axis=0)) / fitted.std(axis=0, ddof=1) @ lapack_pca(fitted)[1]
