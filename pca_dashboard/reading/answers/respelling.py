"""Finding the columns and answers of the owner's answer scale again after a change of encoding."""

from collections.abc import Collection

from pca_dashboard.reading.answers.shown_scales import spellings
from pca_dashboard.reading.formats.encoding import lookup_encoding
from pca_dashboard.table import AnswerScale


def respelled(
    scale: AnswerScale, encoding: str | None, names: Collection[str], answers: Collection[str]
) -> AnswerScale:
    """Return the answer scale as it is spelled in `encoding`, given the table's names and answers in it."""
    if not (scale.encoding and encoding) or scale.encoding == encoding:
        return scale
    columns = _counterparts(scale.columns, scale.encoding, names, encoding)
    earlier = _counterparts(scale.scores, scale.encoding, answers, encoding)
    scores: dict[str, float | None] = {}
    for answer, score in scale.scores.items():
        # An answer that is not found, such as a code in digits, stays as it is.
        spelled_now = [now for now, then in earlier.items() if then == answer] or [answer]
        scores |= dict.fromkeys(spelled_now, score)
    return AnswerScale(columns=tuple(columns), scores=scores, scored=scale.scored)


def _counterparts(
    earlier: Collection[str], earlier_encoding: str, present: Collection[str], encoding: str
) -> dict[str, str]:
    """Return, for each present text, the earlier one that had the same bytes.

    Decoding with the wrong encoding loses bytes, so both directions are tried.
    """

    def decoded_otherwise(texts: Collection[str], own: str, other: str) -> list[str]:
        own, other = (lookup_encoding(label).codec_info.name for label in (own, other))
        return spellings(text.encode(own, "replace").decode(other, "replace") for text in texts)

    as_then = dict(zip(spellings(earlier), earlier, strict=True))
    as_now = dict(zip(decoded_otherwise(earlier, earlier_encoding, encoding), earlier, strict=True))
    present_then = decoded_otherwise(present, encoding, earlier_encoding)
    forms = zip(present, spellings(present), present_then, strict=True)
    found = {text: as_then.get(then) or as_now.get(now) for text, now, then in forms}
    return {text: counterpart for text, counterpart in found.items() if counterpart}
