"""The Samples tab: select, find the odd ones, see why, leave them out, and project new rows."""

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

LEVELS = {0.9: "90%", 0.95: "95%", 0.975: "97.5%", 0.99: "99%", 0.999: "99.9%"}
SCORES = (
    "Draw around points to select them, or click one to see its profile. The selection shows in every "
    "chart and in the table."
)
T2_AND_Q = (
    "T² is how far a sample lies from the centre within the k kept components: an extreme case of the "
    "usual pattern. Q is how far it lies off them: it breaks the pattern. At a level of 95%, 1 ordinary "
    "sample in 20 passes each limit by chance. A sample with gaps is judged by its measured values."
)
OUTLIERS = (
    "Some ordinary samples pass a limit by chance, and more do if the values are skewed. An outlier lies "
    "farther out than a normal table of this size would put any sample, in T², in Q or in one cell, and a "
    "wide gap sets it apart from the rest. Only measured cells count. Look for the cause before you leave "
    "it out."
)
RANKING = (
    "Rank 1 has the highest score; flip the component to count from its other end. Click a heading to sort, "
    "or a row to see its profile. Projected rows stand where their scores put them, and take no rank."
)
PROFILE = (
    "The sample's values, and what the k kept components make of them. Where the two part, it breaks the "
    "pattern."
)
CONTRIBUTIONS = "The measured variables with the largest share in this sample's T² and Q."
NEW_ROWS = (
    "New rows are read like the first file, and placed with its steps, means, scales and axes; nothing "
    "is refitted. Their limits are wider, since the model has not seen them. Click the file's name to "
    "correct how it is read."
)
IN_ORDER = (
    "Each sample in the order of its date or row. A run beyond the limit, or a drift, marks a change in "
    "what was measured."
)


def selection_tools(analysis: Analysis) -> list[Child]:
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
    analysis = context.analysis
    view, _ = analysis.view, analysis.require_k()
    tools = cards.toolbar(
        "sample-tools",
        *selection_tools(analysis),
        settings.toggle(view, "show_left_out", "Show those left out") if view.without_rows else None,
        html.Span(className="spacer"),
        settings.menu(view, "level", "Limits at", LEVELS),
        file_button("Project new rows…", "new-rows"),
    )
    scores, distances = biplot(analysis, with_arrows=False, dragmode="lasso"), figures.t2_against_q(analysis)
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
    return [
        cards.chart(
            f"order-{measure}", f"{title} in order", figures.in_order(analysis, measure), IN_ORDER, height=220
        )
        for measure, title in figures.TITLES.items()
    ]


def _ranking(context: PageContext, span: int) -> Component:
    analysis, by = context.analysis, Ranking.of(context.analysis).by
    names = dict(enumerate(analysis.components.names(range(min(analysis.components.rank, 50))), 1))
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


def _alarms(found: outliers.Distances, noun: str, level: float) -> str:
    limits = ("T²", found.t2, found.t2_limit), ("Q", found.q, found.q_limit)
    beyond = [
        f"{int((values > limit).sum()):,} beyond the {name} limit of {number(limit)}"
        for name, values, limit in limits
        if limit
    ]
    by_chance = len(found.q) * (1 - level)
    expected = f"about {by_chance:,.0f}" if by_chance >= 1 else "fewer than 1"
    counts = (
        f"Of {count(len(found.q), noun)}: {', '.join(beyond)}. "
        f"Chance alone puts {expected} beyond each {level * 100:g}% limit, if the values are normal."
    )
    return " ".join([counts] * bool(beyond) + found.notes)


def _verdict(analysis: Analysis) -> list[Child]:
    verdict = outlier_verdict.verdict(analysis)
    if verdict is None:
        return []
    select = button("select-outliers", "Select the outliers") if verdict.count else None
    return [row(html.P(verdict.summary, id="verdict"), select), *(html.P(text) for text in verdict.cells)]


def _selected_outside_the_fit(analysis: Analysis) -> Child:
    outside = analysis.row_mask(analysis.view.selected)
    outside[analysis.prepared.rows] = False
    if not outside.any():
        return None
    return hint(f"Selected, but not in the fit: {sample_names(analysis.table, outside.nonzero()[0])}.")


def _listed(context: PageContext) -> Component:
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
    sizes = np.bincount(analysis.clustering.nearest(projected.values))
    found = [
        f"{size:,} in {level}" for size, level in zip(sizes, analysis.cluster_levels, strict=False) if size
    ]
    return html.P(f"By their nearest cluster: {listing(found, most=20)}. The ranking lists each one's.")


def _new_rows(context: PageContext) -> Component:
    analysis = context.analysis
    projected = projection.new_rows(analysis)
    found = outliers.projected_distances(analysis, projected, analysis.view.confidence)
    href = f"{context.home}d/{analysis.view.new_rows_id}?tab=data"
    link = dcc.Link(projected.name, href=href, title="See how it was read")
    remove = view_button("Remove", {"rows": None, "sample": None, "sample_is_new": None})
    return cards.card(
        "New rows",
        row(link, remove),
        html.P(_alarms(found, "new row", analysis.view.confidence), id="new-row-alarms")
        if len(found.q)
        else None,
        _nearest_clusters(analysis, projected) if analysis.view.clusters and len(projected.rows) else None,
        *(hint(note) for note in [*projected.table.notes, *projected.notes]),
        grids.grid(context, "new-rows", most_rows=7, hide_empty=True),
        about=NEW_ROWS,
        id="new-rows",
    )
