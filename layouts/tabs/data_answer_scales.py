"""The Data tab's card on which the owner scores each set of answers."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import (
    MOST_OPTIONS,
    Child,
    button,
    draft_entry,
    hint,
    reread_button,
    row,
    select_several,
)
from pca_dashboard.messages import count, quote_list
from pca_dashboard.reading.answers.order import mirrored
from pca_dashboard.table import AnswerScale, by_score
from pca_server.store.records import Upload

MOST_ANSWER_SCALES = 30
ANSWER_SCALES = (
    "Columns that share a set of answers get the same scores. The scores put the answers in order, and need "
    "not be evenly spaced. An answer without a score is a missing value. “Score apart” gives some columns "
    "scores of their own."
)


def answer_scales_card(answer_scales: list[AnswerScale], upload: Upload) -> Component | None:
    """Draw the card that scores each set of worded answers, or return None if the file has no such set."""
    answer_scales = [scale for scale in answer_scales if scale.scores or scale.scored]
    if not answer_scales:
        return None
    parts = []
    for place, scale in enumerate(answer_scales[:MOST_ANSWER_SCALES]):
        # A new key refills the boxes, so what was typed for an answer scale stays until its scores change.
        scores = list(by_score(scale.scores).values())
        key = f"{upload.folder} {place} {scale.columns[0]} {len(scale.columns)} {scores}"
        parts.append(html.Div(_answer_scale(str(place), scale), className="scale", key=key))
    more = None
    if (n_hidden := len(answer_scales) - MOST_ANSWER_SCALES) > 0:
        more = hint(f"{count(n_hidden, 'more answer scale')} can be set through the API.")
    return cards.card("Answer scales", *parts, more, about=ANSWER_SCALES, id="scales", span=12)


def _answer_scale(name: str, scale: AnswerScale) -> list[Child]:
    """Draw one answer scale: its columns, a box for each answer's score, and its buttons."""
    scores = by_score(scale.scores)
    boxes = [
        draft_entry(
            {"type": "score", "name": name, "place": place},
            answer,
            "" if score is None else f"{score:g}",
            hint="missing",
            inputMode="decimal",
        )
        for place, (answer, score) in enumerate(scores.items())
    ]
    points = [score for score in scores.values() if score is not None]

    def reread_with(label: str, **changes: Any) -> Component:
        return reread_button(f"{label} {name}", label, {"scales": [scale.model_dump() | changes]})

    sent = {"place": int(name), "columns": scale.columns, "answers": list(scores)}
    state = "scored" if scale.scored else "not scored yet"
    if scale.asks_for_scores:  # the reader has refused to score these columns
        title = html.H3(f"{count(len(scale.columns), 'column')}, to be scored: {quote_list(scale.columns)}")
        return [title, row(reread_with("Do not score", scored=False))]
    apart = None
    if 1 < len(scale.columns) <= MOST_OPTIONS:
        apart = select_several(
            {"type": "score-apart", "name": name}, "Score apart", scale.columns, [], "Choose columns"
        )
    return [
        html.H3(f"{count(len(scale.columns), 'column')}, {state}: {quote_list(scale.columns)}"),
        row(
            *boxes,
            button(
                {"type": "set-scores", "name": name},
                "Apply",
                sent,
                className="" if scale.scored else "primary",
            ),
            reread_with("Reverse", scores=mirrored(scores), scored=True) if len(points) > 1 else None,
            reread_with("Do not score", scored=False) if scale.scored else None,
            apart,
        ),
    ]
