"""The Data tab's cards on how a file is read. Each offers only what applies to this file."""

from collections.abc import Mapping
from typing import Any, get_args

from dash import html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import (
    Child,
    button,
    draft_entry,
    entry,
    hint,
    reread_button,
    row,
    select,
    select_several,
    toggle,
)
from pca_dashboard.messages import count, quote_list
from pca_dashboard.reading import ENCODINGS, RawPreview
from pca_dashboard.table import AnswerScale, Choices, Reading, Repeats, by_score
from pca_server.store.records import Upload

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}
KINDS = {"table": "A table", "long": "A long table", "distances": "Distances"}
# The labels and choices of options that few files call for. Each is shown only once it has a value.
OCCASIONAL = {
    "hidden": ("Hidden cells", {"read": "Read them", "skip": "Leave out"}),
    "totals": ("Summary rows", {"read": "Read them", "skip": "Leave out"}),
    "side_by_side": (
        "Tables side by side",
        {"join": "Join by name", "first": "The first", "second": "The second", "one": "Are one table"},
    ),
    "spellings": ("Groups' spellings", {"merge": "Merge", "keep": "Keep apart"}),
    "percentages": (
        "Percentages",
        {"match": "Match the other numbers", "points": "12% is 12", "fractions": "12% is 0.12"},
    ),
}
REPEATS = {name: name.capitalize() for name in get_args(Repeats)}
MOST_ANSWER_SCALES = 30
READING = (
    "Each change reads the file again and gives a new link. Links that you have already sent keep "
    "showing what they showed."
)
ANSWER_SCALES = (
    "Columns that share a set of answers get the same scores. The scores put the answers in order, and need "
    "not be evenly spaced. An answer without a score is a missing value."
)


def option_id(name: str) -> dict[str, str]:
    """Return the id of the control for the named option of the reading."""
    return {"type": "reading", "name": name}


def reading_card(preview: RawPreview, used: Reading, choices: Choices, raw: Child) -> Component | None:
    """Draw the card "How the file is read", or return None if this file offers no options.

    `used` is the reading in force, and `raw` is the folded view of the file's first lines, if there is one.
    """

    def menu(name: str, label: str, options: Mapping[Any, str]) -> Child:
        return select(option_id(name), label, {None: "Automatic", **options}, getattr(used, name))

    other = None if used.separator in SEPARATORS else used.separator
    by_format: dict[str, list[Child]] = {
        "encoding": [menu("encoding", "Encoding", ENCODINGS)],
        "separator": [
            menu("separator", "Separator", SEPARATORS),
            entry(option_id("typed_separator"), "Other separator", other),
        ],
        "decimal": [menu("decimal", "Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"})],
        "skip": [entry(option_id("skip"), "Lines to skip", used.skip, inputMode="numeric")],
        "header": [menu("header", "Header rows", {rows: str(rows) for rows in range(5)})],
    }
    if not preview.options and len(preview.sheets) < 2:
        return None
    # A sheet that the file lacks must be shown too, or it could not be corrected.
    offers_sheets = len(preview.sheets) > 1 or used.sheet not in (None, *preview.sheets)
    controls = row(
        menu("sheet", "Sheet", {name: name for name in preview.sheets}) if offers_sheets else None,
        *(control for name, own in by_format.items() if name in preview.options for control in own),
        entry(option_id("missing_codes"), "Also missing", "; ".join(used.missing_codes), hint="-999, -99"),
        menu("kind", "Holds", KINDS),
        *(menu(name, *parts) for name, parts in OCCASIONAL.items() if getattr(used, name)),
        toggle(option_id("transpose"), "Samples are in columns", used.transpose),
    )
    columns = {name: name for name in choices.columns}
    long = row(
        select_several(
            option_id("sample_columns"), "Samples are named by", choices.columns, used.sample_columns
        ),
        select_several(
            option_id("variable_columns"), "Variables are named by", choices.columns, used.variable_columns
        ),
        select_several(option_id("value_columns"), "Values are in", choices.columns, used.value_columns),
        menu("repeats", "Repeats give their", REPEATS) if used.repeats else None,
        menu("absent", "Values without a row are", {"missing": "Missing", "zero": "Zero"}),
    )
    unmatched = f"No cell matches {quote_list(choices.unmatched_codes)}. Write codes as in -999, -99, none."
    return cards.card(
        "How the file is read",
        controls,
        html.Div(long, id="long-table") if columns else None,
        html.P(unmatched, className="warning", role="status") if choices.unmatched_codes else None,
        raw,
        about=READING,
        id="reading",
        span=12,
    )


def answer_scales_card(answer_scales: list[AnswerScale], upload: Upload) -> Component | None:
    """Draw the card that scores each set of worded answers, or return None if the file has no such set."""
    if not answer_scales:
        return None
    parts = []
    for place, scale in enumerate(answer_scales[:MOST_ANSWER_SCALES]):
        # A new key refills the boxes, so what was typed for an answer scale stays until its scores change.
        key = f"{upload.folder} {place} {list(by_score(scale.scores).values())}"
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
    mirrored = {
        answer: None if score is None else points[0] + points[-1] - score for answer, score in scores.items()
    }

    def reread_with(label: str, **changes: Any) -> Component:
        return reread_button(f"{label} {name}", label, {"scales": [scale.model_dump() | changes]})

    sent = {"place": int(name), "columns": scale.columns, "answers": list(scores)}
    state = "scored" if scale.scored else "not scored yet"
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
            reread_with("Reverse", scores=mirrored, scored=True) if len(points) > 1 else None,
            reread_with("Do not score", scored=False) if scale.scored else None,
        ),
    ]
