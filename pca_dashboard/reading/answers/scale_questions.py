"""The questions about answer scales, each with a button that reads the columns the other way."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pca_dashboard.messages import listing, plural, quote_list, quoted
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.answers.order import MOST_POINTS
from pca_dashboard.reading.answers.scores import Scores, Scoring
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

NAMED_COLUMNS = 2  # the number of columns that a question names
SHARED_ANSWERS = Evidence("columns_share_the_answers", Weight.SIGN)


def decide_scales(
    frame: Frame,
    log: ReadingLog,
    proposals: list[tuple[Scoring, list[Evidence]]],
    word: Callable[[list[Scoring], bool], Notice],
) -> list[Scoring]:
    """Return the answer scales that are to be in force. Those in doubt share the question that `word` makes.

    The owner's answer about a scale is stored under the name of its first column.
    """

    def ask(alike: list[Proposal[Scoring]], is_taken: bool) -> Notice:
        return word([one.change for one in alike], is_taken)

    named = (Proposal(one, evidence, frame.names[one.places[0]]) for one, evidence in proposals)
    return [one.change for one in decide("scale", named, ask, log)]


def as_option(frame: Frame, scoring: Scoring) -> dict[str, Any]:
    """Return an answer scale as an entry of `Reading.scales`."""
    names = [frame.names[at] for at in scoring.places]
    return {"columns": names, "scores": scoring.scores, "scored": scoring.scored}


def codes_as_ratings(frame: Frame, found: list[Scoring]) -> Notice:
    """Ask whether labelled codes, which are read as ratings, are categories."""
    wording = plural(
        len(found),
        "{count:,} columns ({columns}) share the codes {answers}, read as ratings. Are they categories?",
        "{count:,} columns ({columns}) have codes such as {answers}, read as ratings. Are they categories?",
    )
    doubt = question("codes_as_ratings", wording, answers=quote_list(list(found[0].scores)))
    return _offer(frame, doubt, "Make them groups", [one._replace(scored=False) for one in found])


def worded_ends(frame: Frame, words: Scores, turned: Scoring) -> Notice:
    """Ask whether the ends of a rating scale, whose words have these scores, are the wrong way round."""
    doubt = question(
        "worded_ends",
        "{count:,} columns ({columns}) mix numbers with words, and are read with {scores}. Is it the other "
        "way round?",
        scores=listing(f"{quoted(word)} as {score:g}" for word, score in words.items()),
    )
    return _offer(frame, doubt, "Turn the words round", [turned])


def unscored_answers(frame: Frame, unscored: list[str], whole: Scoring) -> Notice:
    """Ask whether unknown answers on a known answer scale are points of it."""
    wording = plural(
        len(whole.places),
        "{count} column ({columns}) has {answers} among its answers, read as missing. Is that on the scale?",
        "{count:,} columns ({columns}) have {answers} among their answers, read as missing. Is that on the "
        "scale?",
    )
    doubt = question("unscored_answers", wording, answers=quote_list(unscored))
    return _offer(frame, doubt, f"Score it {whole.scores[unscored[0]]} of {len(_order(whole))}", [whole])


def ranges_scored(frame: Frame, found: list[Scoring]) -> Notice:
    """Ask whether columns that mix numbers with ranges, and which are scored, are groups."""
    wording = plural(
        sum(len(one.places) for one in found),
        "{count} column ({columns}) mixes numbers with ranges, so its answers are scored in order: "
        "{answers}.",
        "{count:,} columns ({columns}) mix numbers with ranges, so their answers are scored in order, as in "
        "{answers}.",
    )
    doubt = question("ranges_scored", wording, answers=quote_list(_order(found[0]), MOST_POINTS))
    return _offer(frame, doubt, "Do not score", [one._replace(scored=False) for one in found])


def evident_scales(frame: Frame, found: list[Scoring]) -> Notice:
    """Ask whether groups whose answers have an evident order are to be scored."""
    wording = plural(
        len(found),
        "{count:,} columns ({columns}) share the answers {answers}, and are read as groups. Are they a "
        "scale in this order?",
        "{count:,} columns ({columns}) have answers in an order, such as {answers}, and are read as groups. "
        "Are they scales?",
    )
    doubt = question("unknown_answer_scale", wording, answers=quote_list(_order(found[0]), MOST_POINTS))
    return _offer(frame, doubt, "Score them in order", found)


def guessed_scale(frame: Frame, found: Scoring) -> Notice:
    """Ask whether groups that share unknown answers are to be scored, in an order that is a guess."""
    doubt = question(
        "unknown_answer_scale",
        "{count:,} columns ({columns}) share the answers {answers}, and are read as groups. Are they a "
        "scale in this order? It is a guess.",
        answers=quote_list(_order(found), MOST_POINTS),
    )
    return _offer(frame, doubt, f"Score them 1 to {len(_order(found))}", [found])


def code_read_as_missing(frame: Frame, found: Scoring) -> Notice:
    """Ask whether the codes, which are read as no answer, are real values."""
    wording = plural(
        len(found.places),
        "{count} column ({columns}) may hold ratings, so {codes} is read as no answer. Is it a real value?",
        "{count:,} columns ({columns}) may hold ratings, so {codes} is read as no answer. Is it a real "
        "value?",
    )
    doubt = question("code_read_as_missing", wording, codes=listing(found.scores))
    return _offer(frame, doubt, "Read it as a number", [found._replace(scored=False)])


def code_read_as_number(frame: Frame, codes: list[str], as_missing: Scoring) -> Notice:
    """Ask whether the codes, which are read as numbers, stand for no answer."""
    wording = plural(
        len(as_missing.places),
        "{count} column ({columns}) has {codes} far from the other ratings. Is it a code for no answer?",
        "{count:,} columns ({columns}) have {codes} far from the other ratings. Is it a code for no answer?",
    )
    doubt = question("code_read_as_number", wording, codes=listing(codes))
    return _offer(frame, doubt, "Read it as missing", [as_missing])


def _order(scoring: Scoring) -> list[str]:
    """Return the answers that have a score, from the lowest to the highest."""
    points = {answer: score for answer, score in scoring.scores.items() if score is not None}
    return sorted(points, key=points.__getitem__)


def _offer(frame: Frame, doubt: Notice, label: str, other_way: list[Scoring]) -> Notice:
    """Return the question with its button, and with its placeholders `count` and `columns` filled in."""
    names = [frame.names[at] for one in other_way for at in one.places]
    values = {"count": len(names), "columns": quote_list(names, NAMED_COLUMNS), **doubt.values}
    return replace(doubt, values=values).with_reading(
        label, scales=[as_option(frame, one) for one in other_way]
    )
