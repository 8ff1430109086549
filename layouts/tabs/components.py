"""The Components tab: how many to keep, how stable they are, and more than two at once."""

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

RULES = {
    "parallel": ("Parallel analysis", "Above what unrelated variables give"),
    "broken_stick": ("Broken stick", "Above a random split of the whole"),
    "gavish_donoho": ("Gavish–Donoho", "Above the optimal cut for even noise"),
    "elbow": ("Elbow", "Before the scree plot flattens"),
    "kaiser": ("Kaiser", "Above the mean eigenvalue"),
}
HOW_MANY = (
    "No rule is always right. The suggestion draws on the first three, which compare the components with "
    "noise. Click a rule to keep its number."
)
SPACE = "The samples on three components, each stretched to fill the box. Drag to turn it."
PAIRS = (
    "Each panel shows the samples on two components. Groups that overlap in one panel may part in another."
)
STABILITY = (
    "The samples are drawn again, with replacement, and the components found anew each time. The "
    "intervals hold what 95% of such draws give. They can be drawn as whiskers on the scree plot and "
    "on the loading bars."
)
INVITATION = (
    "Would other samples give the same components? Resampling takes a moment, or minutes for a very large "
    "table or many rotated components."
)


def components(context: PageContext) -> Component:
    analysis = context.analysis
    reason = analysis.components.why_no_intervals
    scree, below = scree_figure(analysis), hint(reason) if reason else None
    return cards.board(
        "components-tab",
        cards.card("How many components?", *_rules(analysis), id="rules", span=5, about=HOW_MANY),
        cards.chart("scree", "Scree", scree, SCREE, height=330, span=7 if reason else 4, below=below),
        None
        if reason
        else cards.card(
            "How stable are they?", *_stability(analysis), id="stability", span=3, about=STABILITY
        ),
        *(_beyond_two(analysis) if analysis.components.rank > 2 else []),
    )


def compute_late_parts(analysis: Analysis) -> None:
    """Ask for the results that the tab is first drawn without."""
    stability_of(analysis)
    analysis.if_ready(Analysis.suggestion)
    held_out(analysis)


def _rules(analysis: Analysis) -> list[Child]:
    suggestion, share = analysis.if_ready(Analysis.suggestion), analysis.view.threshold
    if suggestion is None:
        return [hint("Comparing the components with noise…")]
    rules = [(title, meaning, suggestion.by_rule[name]) for name, (title, meaning) in RULES.items()]
    needed = rank_rules.components_for_share(analysis.fit.model, share)
    reached = analysis.fit.model.explained_ratio[:needed].sum() > share - 1e-9
    meaning = f"Enough to hold {share * 100:g}%" if reached else "More than were computed"
    rules.append(("Cumulative", meaning, needed))
    validation = held_out(analysis)
    if validation and validation.best_k is not None:
        rules.insert(3, ("Held-out error", "That best predict hidden cells", validation.best_k))
    rows: list[list[Child]] = [
        [view_button(title, {"k": k}), meaning, html.Strong(k) if k == analysis.k else str(k)]
        for title, meaning, k in rules
    ]
    keep = view_button(f"Keep {suggestion.k}", {"k": suggestion.k}, name="suggestion", className="primary")
    return [
        html.Div([keep, html.P(suggestion.reason, id="suggestion")], className="lead"),
        cards.table(["Rule", "Keeps the components", "k"], rows, "Rules for k", words=2),
        hint(" ".join(validation.notes) if validation else "Holding cells out…"),
        row(settings.threshold(analysis.view)),
    ]


def intervals_control(analysis: Analysis) -> Child:
    if analysis.components.why_no_intervals:
        return None
    return settings.toggle(analysis.view, "intervals", "95% intervals on the charts")


def _is_resampled(analysis: Analysis) -> bool:
    """Return True if the intervals were asked for, or are quick enough to be given unasked."""
    return analysis.view.intervals or analysis.components.is_quick_to_resample


def stability_of(analysis: Analysis) -> Stability | None:
    return analysis.stability() if _is_resampled(analysis) else None


def _stability(analysis: Analysis) -> list[Child]:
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
    view, rank = analysis.view, analysis.components.rank
    view = view.changed(z=distinct_axes([view.x, view.y, view.z], rank)[2] + 1, pairs=min(view.pairs, rank))
    names = analysis.components.names(range(min(rank, 50)))
    z = settings.menu(view, "z", "Third axis", dict(enumerate(names, 1)))
    size = settings.menu(view, "pairs", "Components", {n: f"First {n}" for n in range(2, min(rank, 6) + 1)})
    return [
        cards.chart("space", "Three components", space.space(analysis), SPACE, height=None, above=row(z)),
        cards.chart(
            "pairs", "Pairs of components", space.pairs(analysis), PAIRS, height=520, above=row(size)
        ),
    ]
