"""The Samples tab: ranking and selecting samples, explaining outliers, and projecting new rows."""

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import cards, grids, settings
from layouts.components.controls import (
    Child,
    button,
    entry,
    export_button,
    file_button,
    hint,
    row,
    view_button,
)
from layouts.components.sample_grids import lists_the_selection
from layouts.context import PageContext
from layouts.figures import outliers as figures
from layouts.figures.biplot import biplot
from layouts.figures.profile import profile
from pca_dashboard.advice import outlier_verdict
from pca_dashboard.messages import count, listing, number
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.model.samples.ranking import Ranking
from pca_dashboard.prepare.subtable import sample_names

CONFIDENCES = {0.9: "90%", 0.95: "95%", 0.975: "97.5%", 0.99: "99%", 0.999: "99.9%"}
SCORES = (
    "Draw around points to select them, or click one to see its profile. The selection shows in every "
    "chart and in the table."
)
T2_AND_Q = (
    "T² is a sample's distance from the centre within the k kept components: a high T² is an extreme case "
    "of the usual pattern. Q is its residual, the distance from those components: a high Q breaks the "
    "pattern. At 95% confidence, 1 ordinary sample in 20 exceeds each limit by chance. A sample with "
    "missing values is judged by its measured ones."
)
OUTLIERS = (
    "Some ordinary samples exceed a limit by chance, and more do if the values are skewed. An outlier lies "
    "farther out, in T², in Q or in one cell, than any sample is expected to in normally distributed data "
    "of this size, and a wide gap separates it from the rest. Only measured cells count. Look for the cause "
    "before you leave it out."
)
RANKING = (
    "Rank 1 has the highest score; flip the component to count from its other end. Click a heading to sort, "
    "or a row to see its profile. Projected rows are listed by their scores, but get no rank."
)
PROFILE = (
    "The sample's values, and their reconstruction from the k kept components. Where the two differ, the "
    "sample breaks the pattern."
)
CONTRIBUTIONS = "The measured variables that contribute most to this sample's T² and Q."
NEW_ROWS = (
    "New rows are read like the first file, and projected with its steps, means, scaling and axes; nothing "
    "is refitted. Their limits are wider, since the model was not fitted on them. Click the file's name to "
    "correct how it is read."
)
IN_ORDER = (
    "Each sample in the order of its date or row. A run beyond the limit, or a drift, marks a change in "
    "what was measured."
)
MOST_IN_MENU = 50  # components offered under "Rank by"


def selection_tools(analysis: Analysis) -> list[Child]:
    """Draw the box that selects a sample by name and, if some are selected, the buttons that act on them."""
    chosen = int(analysis.row_mask(analysis.view.selected).sum())
    tools: list[Child] = [entry("select-by-name", "Select by name", "", hint="Name, then Enter")]
    if chosen:
        tools += [
            html.Span(f"{chosen:,} selected", id="selection-count"),
            button("leave-out-selection", "Leave out and refit"),
            view_button("Clear", {"selected": None, "sample": None, "sample_is_new": None}),
        ]
    return tools


def samples(context: PageContext) -> Component:
    """Draw the Samples tab."""
    analysis = context.analysis
    analysis.require_k()
    view = analysis.view
    tools = cards.toolbar(
        "sample-tools",
        *selection_tools(analysis),
        settings.toggle(view, "show_left_out", "Show those left out") if view.without_rows else None,
        html.Span(className="spacer"),
        settings.menu(view, "level", "Limits at", CONFIDENCES),
        file_button("Project new rows…", "new-rows"),
    )
    scores = biplot(analysis, with_arrows=False, dragmode="lasso")
    distances = figures.t2_against_q(analysis)
    focused = _profile(analysis)
    return cards.board(
        "samples-tab",
        tools,
        cards.chart("scores", "Scores", scores, SCORES, height=440, span=7),
        cards.chart("t2-q", "Outliers: T² against Q", distances, T2_AND_Q, height=440, span=5),
        _ranking(context, span=7 if focused else 12),
        focused,
        *(_in_order(analysis) if outliers.has_meaningful_order(analysis) else []),
        _listed(context),
        _new_rows(context) if view.new_rows_id else None,
    )


def _in_order(analysis: Analysis) -> list[Component]:
    """Draw T² and Q in the order of the samples' dates or rows."""
    return [
        cards.chart(
            f"order-{measure}", f"{title} in order", figures.in_order(analysis, measure), IN_ORDER, height=220
        )
        for measure, title in figures.TITLES.items()
    ]


def _ranking(context: PageContext, span: int) -> Component:
    """Draw the card that ranks the samples on one component."""
    analysis = context.analysis
    by = Ranking.of(analysis).by
    names = dict(enumerate(analysis.components.names(range(min(analysis.components.rank, MOST_IN_MENU))), 1))
    tools = row(
        settings.menu(analysis.view.changed(rank_by=by + 1), "rank_by", "Rank by", names),
        entry("filter-samples", "Filter the table", analysis.view.find, hint="Name or group", debounce=False),
        html.Span(className="spacer"),
        export_button("ranking.csv", "Ranking as CSV"),
    )
    title = f"Samples ranked by {analysis.components.name(by)}"
    table = grids.grid(context, "ranking", most_rows=15)
    return cards.card(title, tools, table, about=RANKING, id="ranking", span=span)


def _profile(analysis: Analysis) -> Child:
    """Draw the open sample's profile and its contributions to T² and Q, or return None if none is open."""
    found = projection.focused_sample(analysis)
    if found is None:
        return None
    name, values, estimated = found
    shares = figures.contributions(analysis, values, estimated)
    charts = [
        cards.chart(
            "profile", f"Profile of {name}", profile(analysis, values, estimated), PROFILE, height=240
        ),
        cards.chart("contributions", "Contributions to T² and Q", shares, CONTRIBUTIONS, height=220),
    ]
    return html.Div(charts, id="sample-side", className="stack span-5")


def _alarms(found: outliers.Distances, noun: str, confidence: float) -> str:
    """Say how many rows are beyond each limit, and how many chance would put there. `noun` names a row."""
    limits = ("T²", found.t2, found.t2_limit), ("Q", found.q, found.q_limit)
    beyond = [
        f"{int((values > limit).sum()):,} beyond the {name} limit of {number(limit)}"
        for name, values, limit in limits
        if limit
    ]
    by_chance = len(found.q) * (1 - confidence)
    expected = f"about {by_chance:,.0f}" if by_chance >= 1 else "fewer than 1"
    counts = (
        f"Of {count(len(found.q), noun)}: {', '.join(beyond)}. "
        f"Chance alone puts {expected} beyond each {confidence * 100:g}% limit, if the values are normal."
    )
    return " ".join([counts, *found.notes] if beyond else found.notes)


def _verdict(analysis: Analysis) -> list[Child]:
    """Say whether any samples are outliers and why, with a button that selects them."""
    verdict = outlier_verdict.verdict(analysis)
    if verdict is None:
        return []
    select = button("select-outliers", "Select the outliers") if verdict.count else None
    return [row(html.P(verdict.summary, id="verdict"), select), *(html.P(text) for text in verdict.cells)]


def _selected_outside_the_fit(analysis: Analysis) -> Child:
    """Name the selected samples that were not fitted, or return None if there are none."""
    outside = analysis.row_mask(analysis.view.selected)
    outside[analysis.prepared.rows] = False
    if not outside.any():
        return None
    return hint(f"Selected, but not in the fit: {sample_names(analysis.table, outside.nonzero()[0])}.")


def _listed(context: PageContext) -> Component:
    """Draw the card that lists the selected samples, or else those beyond a limit."""
    analysis, view = context.analysis, context.view
    found = outliers.fitted_distances(analysis, view.confidence)
    return cards.card(
        "Selected samples" if lists_the_selection(analysis) else "Samples beyond a limit",
        *_verdict(analysis),
        html.P(_alarms(found, "sample", view.confidence)),
        _selected_outside_the_fit(analysis),
        grids.grid(context, "samples", most_rows=8, hide_empty=True),
        about=OUTLIERS,
        id="listed",
        span=6 if view.new_rows_id else 12,
    )


def _nearest_clusters(analysis: Analysis, projected: projection.Projected) -> Component:
    """Say how many of the new rows are nearest to each cluster."""
    sizes = np.bincount(analysis.clustering.nearest(projected.values))
    found = [
        f"{size:,} in {level}" for size, level in zip(sizes, analysis.cluster_levels, strict=False) if size
    ]
    return html.P(f"By their nearest cluster: {listing(found, most=20)}. The ranking lists each one's.")


def _new_rows(context: PageContext) -> Component:
    """Draw the card of the projected file, with its notes and its rows beyond a limit."""
    analysis = context.analysis
    projected = projection.new_rows(analysis)
    found = outliers.projected_distances(analysis, projected, analysis.view.confidence)
    href = f"{context.home}d/{analysis.view.new_rows_id}?tab=data"
    link = dcc.Link(projected.name, href=href, title="See how it was read")
    remove = view_button("Remove", {"rows": None, "sample": None, "sample_is_new": None})
    alarms = None
    if len(found.q):
        alarms = html.P(_alarms(found, "new row", analysis.view.confidence), id="new-row-alarms")
    return cards.card(
        "New rows",
        row(link, remove),
        alarms,
        _nearest_clusters(analysis, projected) if analysis.view.clusters and len(projected.rows) else None,
        *(hint(note) for note in [*projected.table.notes, *projected.notes]),
        grids.grid(context, "new-rows", most_rows=7, hide_empty=True),
        about=NEW_ROWS,
        id="new-rows",
    )
