"""Small tables for tests."""

from pathlib import Path

import numpy as np
import pandas as pd

EXAMPLES = Path(__file__).parents[1] / "pca_server" / "examples"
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


def spectra(n=30, p=120, seed=0):
    """Three overlapping bands of varying height, from 900 nm on."""
    random, at = np.random.default_rng(seed), np.linspace(0, 1, p)
    bands = np.exp(-(((at - np.array([[0.2], [0.5], [0.8]])) / 0.15) ** 2))
    values = random.normal(5, [3, 2, 1], (n, 3)) @ bands + random.normal(0, 0.01, (n, p))
    return pd.DataFrame(values.round(4), columns=[f"{900 + 2 * j} nm" for j in range(p)])


def experiment(p=300, seed=0):
    """Gene levels of four cell lines, each treated and not. The treatment moves them most."""
    random, dex, line = np.random.default_rng(seed), np.arange(8) % 2, np.arange(8) // 2
    effects = np.outer(dex, random.normal(1, 3, p)) + np.outer(line, random.normal(0, 0.8, p))
    table = pd.DataFrame((20 + effects + random.normal(0, 0.3, (8, p))).round(3))
    table.columns = [f"ENSG{100 + 7 * j:011d}" for j in range(p)]
    groups = {"dex": np.array(["control", "treated"])[dex], "celltype": [f"line {'ABCD'[i]}" for i in line]}
    return pd.concat([pd.DataFrame({"run": [f"SRR10395{i:02d}" for i in range(8)], **groups}), table], axis=1)


def questionnaire(n=300, seed=0):
    """Three correlated traits with four items each, answered from 1 to 5. Each last item is reversed."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(n, 3)) + 0.6 * random.normal(size=(n, 1))
    agreement = np.repeat(traits * [1.2, 1, 0.8], 4, axis=1) * np.tile([1.1, 1, 1, -0.9], 3)
    answers = (3 + 0.8 * agreement + random.normal(0, 0.6, (n, 12))).round().clip(1, 5).astype(int)
    names = [f"{trait}{item}" for trait in ("calm", "warm", "tidy") for item in range(1, 5)]
    return pd.DataFrame(answers, [f"p{i + 1}" for i in range(n)], names).reset_index(names="name")


def mixed(n=60, seed=0):
    """Three measurements, a site that goes with them, and two answers that go with each other."""
    random, table = np.random.default_rng(seed), measurements(n, 3, seed)
    drink = random.choice(["coffee", "juice", "water", "cocoa"], n)
    sugar = np.where(np.isin(drink, ["coffee", "cocoa"]) ^ (random.random(n) < 0.15), "Yes", "No")
    return table.assign(drink=drink, sugar=sugar)


def coded(table, numbers, categories):
    """x with a column of 0 and 1 for each level, and how many each category has."""
    levels = [pd.get_dummies(table[name]).to_numpy(float) for name in categories]
    return np.hstack([table[numbers].to_numpy(float), *levels]), tuple(one.shape[1] for one in levels)


def with_gaps(table, share, seed=1):
    """The table with about this share of its numbers missing."""
    numbers = table.select_dtypes("number")
    return table.assign(**numbers.mask(np.random.default_rng(seed).random(numbers.shape) < share))


def with_a_sparse_row(n=60):
    """Measurements of which the first sample has one in five, a high one, and the second lacks m2."""
    table = measurements(n)
    table.loc[0, "m1":] = [70, *[np.nan] * 4]
    table.loc[1, "m2"] = np.nan
    return table


def animals(count=12, rows=3, effect=0, seed=0):
    """Replicates of animals, every second one of which is treated."""
    random, animal = np.random.default_rng(seed), np.arange(count).repeat(rows)
    values = random.normal(size=(count, 6))[animal] + random.normal(0, 0.4, (len(animal), 6))
    table = pd.DataFrame((values + effect * (animal % 2)[:, None]).round(4)).add_prefix("m")
    table.insert(0, "animal", [f"animal {i}" for i in animal])
    table.insert(0, "arm", np.array(["control", "treated"])[animal % 2])
    table.insert(0, "name", [f"s{i + 1}" for i in range(len(animal))])
    return table


def dated(values):
    """A row for each day, in an early and a late half."""
    table = pd.DataFrame(values.round(4)).add_prefix("m")
    table.insert(0, "half", np.where(2 * table.index < len(table), "early", "late"))
    table.insert(0, "date", pd.date_range("2022-01-01", periods=len(table)).strftime("%Y-%m-%d"))
    return table


def doubtful():
    """With two questions, on a scale of unknown words and on a code, and a check on its repeated column."""
    table = measurements(24, 4).assign(copy=lambda table: table.m1)
    heat = np.random.default_rng(0).integers(0, 3, (24, 1)) + np.eye(24, 3, dtype=int)
    table[["soup", "stew", "pie"]] = np.array(["Bland", "Warm", "Hot", "Fiery"])[heat]
    table[["a", "b", "c"]] = np.where(np.eye(24, 3), 9, np.arange(72).reshape(24, 3) % 5 + 1)
    return table
