"""The questions about columns of numbers that may be no measurements."""

from pca_dashboard.messages import plural, quote_list
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.decision import Confidence, Proposal
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.table import Role

_LISTED = 6  # the number of columns that a question names
_LIKE_CODES = "The numbers look like ids or codes."
_LIKE_YEARS = "The numbers look like years."
_NAMED_AS_CLASS = "The heading and the few whole values suggest classes."
# For each kind of evidence, the sentence that gives it as the reason.
_REASONS = {
    "named_as_id": "The heading suggests an id or a code.",
    "named_as_class": _NAMED_AS_CLASS,
    "named_as_sex": _NAMED_AS_CLASS,
    "may_be_named_as_class": _NAMED_AS_CLASS,
    "named_as_rank": "The heading suggests a rank.",
    "named_as_year": _LIKE_YEARS,
    "years": _LIKE_YEARS,
    "named_as_date": "The heading suggests dates.",
    "dates": "The numbers look like dates.",
    "counts_the_rows": "The numbers count or rank the rows.",
    "restarts": "The numbers count up and start again.",
    "crosses_evenly": "The values cross another column's evenly, as in a planned design.",
    "matches_text": "The numbers match a column of text one to one.",
    "nested": "Each number belongs to one group, as an id does.",
    "in_blocks": "The numbers mark blocks of rows, as a class code does.",
    "unlike_the_rest": "A few whole values beside measurements of another kind suggest a code.",
    "coordinates": "The numbers look like map coordinates.",
}


def similar_doubts(proposals: list[Proposal[int]]) -> list[list[Proposal[int]]]:
    """Return the proposals in sets that can share a question, since one answer is likely to fit them all.

    Coordinates and years each stand apart, and so do the codes for which there is the least evidence.
    """
    sets: dict[str | bool, list[Proposal[int]]] = {}
    for proposal in proposals:
        is_apart = proposal.reason in ("coordinates", "years")
        key = proposal.reason if is_apart else proposal.weight >= Confidence.LIKELY
        sets.setdefault(key, []).append(proposal)
    return list(sets.values())


def word_doubt(proposals: list[Proposal[int]], in_force: bool) -> Notice:
    """Return the question about columns that were set aside, whose button makes them variables."""
    names = [one.subject for one in proposals]
    sentences = [
        plural(len(names), "{columns} is not used as a variable.", "{columns} are not used as variables."),
        _reason(proposals),
        plural(len(names), "Is it a measurement?", "Are they measurements?"),
    ]
    doubt = question("codes", " ".join(sentences), columns=quote_list(names, _LISTED))
    label = plural(len(names), "Make it a variable", "Make them variables")
    return doubt.with_reading(label, roles=dict.fromkeys(names, "variable"))


def ask_to_set_aside(proposals: list[Proposal[int]], roles: dict[str, Role], log: ReadingLog) -> None:
    """Ask about doubtful columns that stay variables, since the table has only one other.

    `roles` has the role that each would get if it were no variable.
    """
    by_topic = {f"codes of {one.subject}": one for one in proposals}
    topics = [topic for topic in by_topic if log.is_open(topic)]
    if not topics:
        return
    names = [by_topic[topic].subject for topic in topics]
    sentences = [
        plural(len(names), "{columns} is used as a variable.", "{columns} are used as variables."),
        _reason([by_topic[topic] for topic in topics]),
        plural(len(names), "Set it aside, leaving one variable?", "Set them aside, leaving one variable?"),
    ]
    doubt = question("codes_as_variables", " ".join(sentences), columns=quote_list(names, _LISTED))
    label = plural(len(names), "Set it aside", "Set them aside")
    log.ask_about(topics, doubt.with_reading(label, roles={name: roles[name] for name in names}))


def _reason(proposals: list[Proposal[int]]) -> str:
    """Return the sentence that gives the proposals' common reason, or a general one if they have several."""
    reasons = {_REASONS.get(one.reason, _LIKE_CODES) for one in proposals}
    return reasons.pop() if len(reasons) == 1 else _LIKE_CODES
