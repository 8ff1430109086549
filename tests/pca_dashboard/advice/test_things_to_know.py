from pca_dashboard.advice.things_to_know import things_to_know
from pca_dashboard.notices import check, note, question, texts


def test_questions_lead_checks_and_checks_lead_notes_each_in_their_own_order():
    given = [note("n", "N."), check("z", "Z."), question("y", "Y?"), check("a", "A."), question("b", "B?")]
    assert texts(things_to_know(given)) == ["Y?", "B?", "Z.", "A.", "N."]


def test_what_is_given_twice_is_said_once_and_as_the_more_serious():
    (only,) = things_to_know([note("n", "Same."), check("c", "Same."), check("c", "Same.")])
    assert only.category == "check"


def test_a_check_gives_way_to_a_question_with_the_same_remedy():
    swap = check("orientation", "Swap.").with_reading("Swap", transpose=True)
    other = check("class_code", "Code.").with_reading("Group", roles={"a": "group"})
    asked = question("q", "Swap?").with_reading("Swap", transpose=True, answered=["transpose"])
    assert texts(things_to_know([swap, other, check("noise", "Noise."), asked])) == [
        "Swap?",
        "Code.",
        "Noise.",
    ]


def test_the_owners_names_join_the_note_that_counts_them():
    counted, named = note("empty", "1 was empty."), note("empty_listed", "It is {name}.", name="{x}")
    assert texts(things_to_know([counted, note("n", "N."), named])) == ["1 was empty. It is {x}.", "N."]
