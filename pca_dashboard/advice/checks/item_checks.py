"""Checks of a questionnaire's items."""

import numpy as np

from pca_core.arrays import Indices, Mask
from pca_core.inference import items
from pca_dashboard.messages import listing, number, plural
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import Components
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.variables.questionnaire import item_loadings, rating_scale
from pca_dashboard.notices import Fix, Notice, Value, check

MOST_NAMED = 10  # items in one check
WITHOUT_ESTIMATES = " This is judged by the answers that were given, so the table's loadings may differ."


def item_checks(analysis: Analysis) -> list[Notice]:
    """Return checks of columns that are off the rating scale and, under a rotation, of ill-fitting items."""
    fit, components = analysis.fit, analysis.components
    ratings = rating_scale(analysis.prepared_table)
    if ratings is None:
        return []
    return [*_off_the_rating_scale(fit, ratings), *_misfits(components, ratings.is_item)]


def _off_the_rating_scale(fit: Fit, ratings: items.RatingScale) -> list[Notice]:
    """Return the check of columns that are no items, if there are any."""
    columns = np.flatnonzero(~ratings.is_item)
    if not len(columns):
        return []
    wording = plural(
        len(columns),
        "{names} is not on the items' scale of {low} to {high}.",
        "{names} are not on the items' scale of {low} to {high}.",
    )
    wording += " Taken for an item, a column such as age or a weight blurs the scales."
    return [_item_check(fit, columns, wording, low=number(ratings.low), high=number(ratings.high))]


def _misfits(components: Components, is_item: Mask) -> list[Notice]:
    """Return the checks of items that load on no rotated component, and of items that load on two."""
    loadings = item_loadings(components)
    if loadings is None:
        return []
    fit = components.fit
    weak, crossed = (columns[is_item[columns]] for columns in items.misfits(loadings))
    caveat = WITHOUT_ESTIMATES if fit.prepared.filled_cells else ""
    found = []
    if len(weak):
        wording = _weak_wording(len(weak), fit.is_standardized) + caveat
        found.append(_item_check(fit, weak, wording, least=items.PRIMARY))
    if len(crossed):
        wording = _crossed_wording(len(crossed), fit.is_standardized) + caveat
        found.append(_item_check(fit, crossed, wording, gap=items.GAP))
    return found


def _weak_wording(count: int, is_standardized: bool) -> str:
    """Return the wording for items that load on no component."""
    if is_standardized:
        return plural(
            count,
            "{names} loads on no component, with every loading under {least:.2f}.",
            "{names} load on no component, with every loading under {least:.2f}.",
        )
    return plural(
        count,
        "{names} loads on no component, with every loading under {least:.2f}, in units of the item's spread.",
        "{names} load on no component, with every loading under {least:.2f}, in units of the item's spread.",
    )


def _crossed_wording(count: int, is_standardized: bool) -> str:
    """Return the wording for items that load on two components."""
    if is_standardized:
        return plural(
            count,
            "{names} loads on two components, with loadings less than {gap:.2f} apart.",
            "{names} load on two components, with loadings less than {gap:.2f} apart.",
        )
    return plural(
        count,
        "{names} loads on two components, with loadings less than {gap:.2f} apart, in units of the item's "
        "spread.",
        "{names} load on two components, with loadings less than {gap:.2f} apart, in units of the item's "
        "spread.",
    )


def _item_check(fit: Fit, columns: Indices, wording: str, **values: Value) -> Notice:
    """Return a check that names these columns, with a button to leave them out if two others remain."""
    names = listing([fit.variables[column] for column in columns], most=MOST_NAMED)
    found = check("items", wording, names=names, **values)
    if len(fit.variables) - len(columns) < 2:
        return found
    label = plural(len(columns), "Leave it out", "Leave them out")
    return found.with_fix(label, Fix(variables=fit.prepared.columns[columns].tolist()))
