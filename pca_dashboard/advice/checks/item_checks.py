"""Checks of a questionnaire's items."""

import numpy as np

from pca_core.arrays import Indices
from pca_core.inference import items
from pca_dashboard.messages import listing, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.variables.questionnaire import item_loadings, rating_scale
from pca_dashboard.notices import Check, Fix

WITHOUT_ESTIMATES = "This is judged by the answers that were given, so the table's loadings may differ."


def item_checks(analysis: Analysis) -> list[Check]:
    """Return checks of columns that are off the scale and, under a rotation, of items that fit badly."""
    fit, components, scale = analysis.fit, analysis.components, rating_scale(analysis.prepared_table)
    if scale is None:
        return []

    def leave_out(columns: Indices, one: str, several: str, why: str) -> list[Check]:
        names, alone = [fit.variables[i] for i in columns], len(columns) == 1
        text = f"{listing(names, most=10)} {one if alone else several} {why}"
        fix = Fix(variables=fit.prepared.columns[columns].tolist())
        can_go = len(columns) < len(fit.variables) - 1
        label = "Leave it out" if alone else "Leave them out"
        return [Check("items", text, label, fix if can_go else None)] if names else []

    ends = f"{number(scale.low)} to {number(scale.high)}"
    why = (
        f"not on the items' scale of {ends}. Taken for an item, a column such as age or a weight blurs the "
        "scales."
    )
    found = leave_out(np.flatnonzero(~scale.is_item), "is", "are", why)
    if (loadings := item_loadings(components)) is not None:
        unit = "" if fit.is_standardized else ", in units of the item's spread"
        whys = (
            f"on no component, with every loading under {items.PRIMARY:.2f}{unit}.",
            f"on two components, with loadings less than {items.GAP:.2f} apart{unit}.",
        )
        for columns, why in zip(items.misfits(loadings), whys, strict=True):
            text = f"{why} {WITHOUT_ESTIMATES}" if fit.prepared.filled_cells else why
            found += leave_out(columns[scale.is_item[columns]], "loads", "load", text)
    return found
