"""What the checks of a recipe look at: some rows as they were read, and the steps that they went through."""

from typing import Any

import numpy as np

from pca_core.arrays import Matrix
from pca_dashboard.model.fit import Fit

MOST_CELLS = 2_000_000  # about this many cells are looked at
FEWEST_ROWS = 50  # but about this many rows, however wide the table is
MOSTLY_ZEROS = 0.3  # past this share, logarithms would mainly show what the zeros were replaced by


def looked_at(fit: Fit) -> slice:
    """Return evenly spaced rows of the fit, which are enough to tell the kind of table."""
    rows = max(FEWEST_ROWS, MOST_CELLS // len(fit.prepared.needed))
    return slice(None, None, 1 + len(fit.x) // rows)


def as_read(fit: Fit) -> Matrix:
    """Return the `looked_at` rows as the file has them, since filling or choosing variables alters totals."""
    return fit.source.table.values[np.ix_(fit.prepared.rows[looked_at(fit)], fit.prepared.needed)]


def has_step(fit: Fit, *names: str) -> bool:
    """Return True if the recipe has a transform with any of these names."""
    return any(step.name in names for step in fit.recipe.transforms)


def settings_with(fit: Fit, name: str) -> dict[str, Any]:
    """Return the settings for this transform without scaling, in place of the recipe's other transforms.

    Those that treat zeros as missing, smooth or take differences are kept.
    """
    before = ["zeros_as_missing"] if has_step(fit, "zeros_as_missing") else []
    after = [later for later in ("savgol", "differences") if has_step(fit, later)]
    return {"transform": ",".join([*before, name, *after]), "scale": False}


def steps_of(fit: Fit) -> str:
    """Return the names of the transforms, as a link has them."""
    return ",".join(step.name for step in fit.recipe.transforms)
