"""The Components tab: how many to keep, how stable they are, and more than two at once."""

from functools import partial

from dash import html
from dash.development.base_component import Component

from layouts.components import cards, settings
from layouts.components.controls import Child, hint, row, view_button
from layouts.context import PageContext
from layouts.figures import space
from layouts.tabs.overview import SCREE, held_out, scree_figure
from pca_core.inference import rank_rules
from pca_core.inference.stability import Stability
from pca_dashboard.advice import interpretation
from pca_dashboard.messages import percent
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.components import distinct_axes

# Each rule's title, and the components that it keeps.
RULES = {
    "parallel": ("Parallel analysis", "Above what unrelated variables give"),
    "broken_stick": ("Broken stick", "Above a random split of the variance"),
    "gavish_donoho": ("Gavish–Donoho", "Above the optimal threshold for white noise"),
    "elbow": ("Elbow", "Before the scree plot flattens"),
    "kaiser": ("Kaiser", "Above the mean eigenvalue"),
}
HOW_MANY = (
    "No rule is always right. The suggestion draws on the first three, which compare the components with "
    "noise. Click a rule to keep its number."
)
SPACE = "The samples on three components, each stretched to fill the box. Drag to rotate it."
PAIRS = (
    "Each panel shows the samples on two components. Groups that overlap in one panel may separate in "
    "another."
)
STABILITY = (
    "A bootstrap: the samples are resampled with replacement, and the PCA is refitted each time. The "
    "intervals cover 95% of the results. They can be drawn as whiskers on the scree plot and on the loading "
    "bars."
)
INVITATION = (
    "Would other samples give the same components? Resampling takes a moment, or minutes for a very large "
    "table or many rotated components."
)
HELD_OUT_PLACE = 3  # in the table of rules: after the three that compare the components with noise
ROUNDING = 1e-9  # A cumulative share this close under the threshold has reached it.
MOST_IN_MENU = 50  # components offered as the third axis
MOST_IN_PAIRS = 6  # components in the grid of pairs, which is the limit of the view's `pairs`


def components(context: PageContext) -> Component:
    """Draw the Components tab. If no intervals can be given, a line under the scree plot says why."""
    analysis = context.analysis
    reason = analysis.components.why_no_intervals
    rules = cards.card("How many components?", *_rules(analysis), id="rules", span=5, about=HOW_MANY)
    about_scree = SCREE.format(quantity=analysis.fit.quantity)
    scree = partial(cards.chart, "scree", "Scree", scree_figure(analysis), about_scree, height=330)
    if reason:
        first_row = [rules, scree(span=7, below=hint(reason))]
    else:
        parts = _stability(analysis)
        stability = cards.card("How stable are they?", *parts, id="stability", span=3, about=STABILITY)
        first_row = [rules, scree(span=4), stability]
    return cards.board(
        "components-tab", *first_row, *(_beyond_two(analysis) if analysis.components.rank > 2 else [])
    )


def compute_late_parts(analysis: Analysis) -> None:
    """Ask for the results that the tab is first drawn without."""
    stability_of(analysis)
    analysis.if_ready(Analysis.suggestion)
    held_out(analysis)


def _rules(analysis: Analysis) -> list[Child]:
    """Draw the suggested k, and a table of the k that each rule gives."""
    suggestion = analysis.if_ready(Analysis.suggestion)
    if suggestion is None:
        return [hint("Comparing the components with noise…")]
    rules = [(title, meaning, suggestion.by_rule[name]) for name, (title, meaning) in RULES.items()]
    share = analysis.view.threshold
    needed = rank_rules.components_for_share(analysis.fit.model, share)
    reached = analysis.fit.model.explained_ratio[:needed].sum() > share - ROUNDING
    meaning = f"Enough to explain {share * 100:g}%" if reached else "More than were computed"
    rules.append(("Cumulative", meaning, needed))
    cross_validation = held_out(analysis)
    if cross_validation and cross_validation.best_k is not None:
        rule = "Held-out error", "Up to the lowest cross-validated error", cross_validation.best_k
        rules.insert(HELD_OUT_PLACE, rule)
    rows: list[list[Child]] = [
        [view_button(title, {"k": k}), meaning, html.Strong(k) if k == analysis.k else str(k)]
        for title, meaning, k in rules
    ]
    keep = view_button(f"Keep {suggestion.k}", {"k": suggestion.k}, name="suggestion", className="primary")
    return [
        html.Div([keep, html.P(suggestion.reason, id="suggestion")], className="lead"),
        cards.table(["Rule", "Keeps the components", "k"], rows, "Rules for k", words=2),
        hint(" ".join(cross_validation.notes) if cross_validation else "Cross-validating…"),
        row(settings.threshold(analysis.view)),
    ]


def intervals_control(analysis: Analysis) -> Child:
    """Draw the tick box for the intervals, or return None if this table can have none."""
    if analysis.components.why_no_intervals:
        return None
    return settings.toggle(analysis.view, "intervals", "95% intervals on the charts")


def _is_resampled(analysis: Analysis) -> bool:
    """Return True if the intervals were asked for, or are quick enough to be given unasked."""
    return analysis.view.intervals or analysis.components.is_quick_to_resample


def stability_of(analysis: Analysis) -> Stability | None:
    """Return the bootstrap's intervals, or None if they are not wanted, not possible or not ready."""
    return analysis.stability() if _is_resampled(analysis) else None


def _stability(analysis: Analysis) -> list[Child]:
    """Draw the contents of the card on stability: the intervals, or the offer to compute them."""
    found, components = stability_of(analysis), analysis.components
    if found is None:
        waiting = hint("Resampling…" if _is_resampled(analysis) else INVITATION)
        return [intervals_control(analysis), waiting]
    rows = [
        [components.name(j), percent(components.shares[j]), f"{percent(low)} to {percent(high)}"]
        for j, (low, high) in enumerate(zip(found.ratio_low, found.ratio_high, strict=True))
    ]
    regions = settings.toggle(analysis.view, "regions", "Regions around the biplot's arrows")
    return [
        intervals_control(analysis),
        regions if analysis.view.intervals else None,
        cards.table(["Axis", "Share", "Interval"], rows, "Intervals of the shares", words=1),
        *(html.P(sentence) for sentence in interpretation.stability_sentences(analysis, found)),
    ]


def _beyond_two(analysis: Analysis) -> list[Child]:
    """Draw the 3-D plot and the grid of pairs. The fit must have three components or more."""
    view, rank = analysis.view, analysis.components.rank
    view = view.changed(z=distinct_axes([view.x, view.y, view.z], rank)[2] + 1, pairs=min(view.pairs, rank))
    names = analysis.components.names(range(min(rank, MOST_IN_MENU)))
    z = settings.menu(view, "z", "Third axis", dict(enumerate(names, 1)))
    sizes = {n: f"First {n}" for n in range(2, min(rank, MOST_IN_PAIRS) + 1)}
    size = settings.menu(view, "pairs", "Components", sizes)
    return [
        cards.chart("space", "Three components", space.space(analysis), SPACE, height=None, above=row(z)),
        cards.chart(
            "pairs", "Pairs of components", space.pairs(analysis), PAIRS, height=520, above=row(size)
        ),
    ]
