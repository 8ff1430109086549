"""Made-up answers to a questionnaire, and the file that holds them."""

import csv
import io

import numpy as np

AGREE = "Strongly disagree|Disagree|Neutral|Agree|Strongly agree"


def ratings(points, columns=4, rows=40, seed=0):
    """From 1, with each point in each column. The columns go together, as items do."""
    rng = np.random.default_rng(seed)
    ranks = (rng.normal(size=(rows, 1)) + 0.4 * rng.normal(size=(rows, columns))).argsort(0).argsort(0)
    return ranks * points // rows + 1


def words(scale, scores):
    return np.array(scale.split("|"), object)[scores - 1]


def survey(*blocks, named=True, above=()):
    cells = np.hstack([np.asarray(block, object) for block in blocks])
    rows = [["who"] * named + [f"q{at}" for at in range(1, cells.shape[1] + 1)]]
    rows += [[f"P{at}"] * named + list(row) for at, row in enumerate(cells)]
    csv.writer(text := io.StringIO(), delimiter=";").writerows([*above, *rows])
    return text.getvalue()
