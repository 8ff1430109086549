"""The grids in which a click on a row selects its sample: the ranking, and those beyond a limit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from layouts.components.grid_source import CELLS_FOR_WIDTH, GridColumn, GridSource, numbers, width_of
from layouts.context import PageContext
from pca_core.arrays import Indices, Mask, Vector
from pca_dashboard.messages import count, decimals_for
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers, ranking
from pca_dashboard.model.samples.estimates import measured_percent
from pca_dashboard.results.labelled import Samples
from pca_dashboard.results.samples import diagnostics, new_rows
from pca_dashboard.source.columns import is_numeric


def ranking_grid(context: PageContext) -> GridSource:
    """Return the grid of all samples and projected rows, with their ranks, scores and groups."""
    analysis = context.analysis
    found = ranking.Ranking.of(analysis)
    components = analysis.components
    order = ranking.order(found, analysis.view.sort, analysis.view.find)
    first = np.arange(min(len(found.rows), CELLS_FOR_WIDTH))

    def words(title: str, cells: Callable[[Indices], Any], key: str) -> GridColumn:
        start = cells(first)
        width = min(width_of(start), 220)
        return GridColumn(
            title, lambda page: cells(order[page]), is_number=is_numeric(start), width=width, key=key
        )

    def scores(j: int) -> GridColumn:
        decimals = decimals_for(components.deviations(found.shown)[0], 3)
        return numbers(
            components.name(j), lambda page: found.scores(j)[order[page]], decimals, f"score:{j + 1}"
        )

    def ranks(page: Indices) -> list[str]:
        pairs = zip(ranking.ranks(found)[order[page]], found.kinds(order[page]), strict=True)
        return [kind or _rank_text(rank) for rank, kind in pairs]

    columns = [
        GridColumn("Rank", ranks, is_number=True, key="rank"),
        words("Sample", found.names, "sample"),
        *_measured(found.measured_shares, order, "measured"),
        *map(scores, found.shown),
        *(words(name, partial(found.group, name), f"group:{name}") for name in found.groups),
    ]
    source = _of_samples(analysis, columns, np.where(found.is_new, -1 - found.rows, found.rows)[order])
    return replace(source, unfiltered=len(found.rows), note=_about_unranked(found))


def _rank_text(rank: float) -> str:
    return "–" if np.isnan(rank) else f"{rank:,.0f}"


def _measured(shares: Vector, order: Indices, key: str = "") -> list[GridColumn]:
    """Return a column of the share of each sample that was measured, or none if all are complete."""
    if (shares == 1).all():
        return []
    return [
        GridColumn("Measured", lambda page: shares[order[page]], measured_percent, is_number=True, key=key)
    ]


def _about_unranked(found: ranking.Ranking) -> str:
    """Say why some samples have no rank, or return "" if all have one."""
    if not (unranked := int(found.is_mostly_estimated.sum())):
        return ""
    return (
        f"No rank is given where under half of the values were measured ({count(unranked, 'sample')}, listed "
        "last), since such a score rests mostly on estimates."
    )


def lists_the_selection(analysis: Analysis) -> bool:
    """Return True if the grid of samples lists the selection, in place of those beyond a limit.

    One selected sample leaves the list as it is, so that the outliers can be clicked in turn.
    """
    return bool(analysis.row_mask(analysis.view.selected).sum() > 1)


def samples_grid(context: PageContext) -> GridSource:
    """Return the grid of the selected samples, or else of those beyond a limit.

    Outliers come first, and then the others from the farthest out.
    """
    analysis, view = context.analysis, context.view
    found = diagnostics(analysis, view.confidence)
    rows, is_outlier = found.samples.rows, found.is_outlier
    if lists_the_selection(analysis):
        chosen = analysis.row_mask(view.selected)[rows]
    else:
        chosen = (found.distances.excess > 1) | is_outlier
    order = _farthest_first(found.distances, chosen)
    order = order[np.argsort(~is_outlier[order], kind="stable")]
    columns = [
        *_distances(found.samples, found.distances, order),
        GridColumn("Outlier", lambda page: np.where(is_outlier[order[page]], "Yes", "No")),
        *_measured(found.samples.measured_shares(), order),
    ]
    return _of_samples(analysis, columns, rows[order])


def new_rows_grid(context: PageContext) -> GridSource:
    """Return the grid of the new rows that are beyond a limit, the farthest out first."""
    found = new_rows(context.analysis)
    order = _farthest_first(found.distances, found.distances.excess > 1)
    columns = _distances(found.samples, found.distances, order)
    columns += _measured(found.samples.measured_shares(), order)
    return _of_samples(context.analysis, columns, -1 - found.samples.rows[order])


def _farthest_first(found: outliers.Distances, chosen: Mask) -> Indices:
    order = np.flatnonzero(chosen)
    return order[np.argsort(-found.excess[order], kind="stable")]


def _distances(samples: Samples, found: outliers.Distances, order: Indices) -> list[GridColumn]:
    """Return the columns of each sample's name, its T², its Q, and the limits that it passes."""
    t2, q = found.t2[order], found.q[order]
    beyond_t2 = t2 > (found.t2_limit or np.inf)
    beyond_q = q > (found.q_limit or np.inf)

    def limits_passed(page: Indices) -> Any:
        in_t2, in_q = beyond_t2[page], beyond_q[page]
        return np.select([in_t2 & in_q, in_t2, in_q], ["T² and Q", "T²", "Q"], "")

    width = width_of(samples.names_at(order[:CELLS_FOR_WIDTH]))
    return [
        GridColumn("Sample", lambda page: samples.names_at(order[page]), width=width),
        numbers("T²", t2.take, decimals_for(found.t2_limit or found.t2.mean(), 3)),
        numbers("Q", q.take, decimals_for(found.q_limit or found.q.mean(), 3)),
        GridColumn("Beyond", limits_passed),
    ]


def _of_samples(analysis: Analysis, columns: list[GridColumn], samples: Indices) -> GridSource:
    """Return a grid whose lines select samples.

    `samples` has each line's row of the table, or −1, −2, … for the first, second, … new row.
    """
    view = analysis.view
    selected = analysis.row_mask(view.selected)
    open_new_row = -view.sample if view.sample and view.sample_is_new else 0

    def is_selected(page: Indices) -> Mask:
        rows = samples[page]
        return np.where(rows < 0, rows == open_new_row, selected[rows.clip(0)])

    return GridSource(columns, len(samples), is_selected, samples.take)
