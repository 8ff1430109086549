"""Three textbook tables, and made-up ones with a known structure."""

import numpy as np

# Five pupils' marks in five subjects.
GRADES = np.array(
    [
        [60, 70, 70, 40, 30],
        [70, 60, 80, 30, 30],
        [40, 20, 30, 70, 80],
        [30, 20, 40, 80, 80],
        [30, 30, 30, 80, 70],
    ],
    dtype=float,
)
# What 16 people look for in a computer: price, software, aesthetics, brand.
SURVEY = np.array(
    [
        [6, 7, 6, 5, 7, 6, 5, 6, 3, 1, 2, 5, 2, 3, 1, 2],
        [5, 3, 4, 7, 7, 4, 7, 5, 5, 3, 6, 7, 4, 5, 6, 3],
        [3, 2, 4, 1, 5, 2, 2, 4, 6, 7, 6, 7, 5, 6, 5, 7],
        [4, 2, 5, 3, 5, 3, 1, 4, 7, 5, 7, 6, 6, 5, 5, 7],
    ],
    dtype=float,
).T
# Hald's cement data: four ingredients in 13 batches.
CEMENT = np.array(
    [
        [7, 1, 11, 11, 7, 11, 3, 1, 2, 21, 1, 11, 10],
        [26, 29, 56, 31, 52, 55, 71, 31, 54, 47, 40, 66, 68],
        [6, 15, 8, 8, 6, 9, 17, 22, 18, 4, 23, 9, 8],
        [60, 52, 20, 47, 33, 22, 6, 44, 22, 26, 34, 12, 12],
    ],
    dtype=float,
).T
for table in GRADES, SURVEY, CEMENT:
    table.flags.writeable = False


def planted(n, p, rank, *, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p)) + noise * rng.normal(size=(n, p))


def with_singular_values(n, p, values, *, seed=0):
    """A centred table with exactly these singular values."""
    rng = np.random.default_rng(seed)
    u = rng.normal(size=(n, len(values)))
    u = np.linalg.qr(u - u.mean(axis=0)).Q
    return (u * values) @ np.linalg.qr(rng.normal(size=(p, len(values)))).Q.T


def blanked(x, share, *, seed=1):
    return np.where(np.random.default_rng(seed).random(x.shape) < share, np.nan, x)


def standardized(x, *, center=True, scaling="none", ddof=1):
    """Z, written out plainly."""
    z = x - x.mean(axis=0) if center else x
    return z / x.std(axis=0, ddof=ddof) ** {"none": 0, "unit": 1, "pareto": 0.5}[scaling]


def gene_counts(depths):
    """Samples by genes: two conditions, read to these depths."""
    rng = np.random.default_rng(0)
    levels = np.exp(rng.normal(1, 3, 3000))
    condition = np.exp(np.outer(np.arange(len(depths)) % 2, rng.normal(0, 0.2, 3000)))
    return rng.poisson(np.outer(depths, levels) * condition).astype(float)
