import pytest

from pca_dashboard.notices import question
from pca_dashboard.reading.decision import Evidence, Proposal, Weight, decide
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.table import Reading

HINT, SIGN, PROOF, AGAINST = Weight.HINT, Weight.SIGN, Weight.PROOF, Weight.AGAINST


def proposal(name, *weights):
    return Proposal(name, [Evidence("seen", weight) for weight in weights], name)


def word(proposals, in_force):
    return question(
        "doubt", "{names} {state}", names="+".join(one.change for one in proposals), state=in_force
    )


@pytest.mark.parametrize(
    ("doubt", "weights", "in_force", "asked"),
    [
        ("codes", [HINT], False, False),
        ("codes", [HINT, HINT], True, True),
        ("codes", [SIGN, AGAINST], False, False),
        ("codes", [PROOF], True, False),
        ("transpose", [PROOF], False, True),
        ("kind", [SIGN], False, True),
        ("kind", [SIGN, HINT], True, True),
    ],
)
def test_the_safer_way_is_in_force_while_the_owner_is_asked(doubt, weights, in_force, asked):
    log = ReadingLog()
    assert bool(decide(doubt, [proposal("a", *weights)], word, log)) == in_force
    assert [one.text for one in log.questions] == ([f"a {in_force}"] if asked else [])


def test_doubtful_columns_share_a_question_and_an_answer_ends_it_for_them_alone():
    proposals = [proposal("a", SIGN), proposal("b", PROOF), proposal("c", SIGN)]
    log = ReadingLog()
    decide("codes", proposals, word, log)
    (asked,) = log.questions
    assert asked.text == "a+c True"
    log = ReadingLog(Reading(**asked.keep))
    assert len(decide("codes", [*proposals, proposal("d", SIGN)], word, log)) == 4
    assert [one.text for one in log.questions] == ["d True"]


def test_a_file_gets_its_four_most_serious_questions():
    log = ReadingLog()
    for topic in ("percentages", "gaps", "codes of a", "transpose", "totals", "sheet"):
        log.ask(topic, question(topic, ""))
    assert [one.kind for one in log.most_serious_questions()] == [
        "sheet",
        "transpose",
        "codes of a",
        "totals",
    ]
