import pandas as pd

from layouts.tabs.data_headings import Menus, shortened, summary_fields
from pca_dashboard.source.column_summary import summarise_text
from pca_dashboard.table import AnswerScale, Choices, Reading


def summary_of(*cells):
    return summarise_text(pd.Series(cells, dtype="str"), Reading())


def test_a_long_name_keeps_the_end_that_tells_it_from_others():
    for stem in (
        "How satisfied were you, all in all, with this part of our service? " * 2,
        "만족하셨습니까" * 9,
    ):
        first, second = (shortened(stem + end, 150) for end in ("[price]", "[speed]"))
        assert first.startswith(stem[:3]) and first.endswith("[price]") and second.endswith("[speed]")
        assert len(first) < len(stem)
    assert shortened("Body Mass (g)", 90) == "Body Mass (g)"


def test_a_group_of_numbered_classes_shows_its_levels_and_not_bars():
    summary = summary_of("2", "1", "2", "", "3")
    assert summary_fields(summary, "group")["levels"] == [["2", "2", 0.5], ["1", "1", 0.25]]
    assert summary_fields(summary, "ignored")["bins"] == [1, 2, 1]


def test_a_filter_shows_its_values_as_kept_whatever_their_spelling_in_the_file():
    used, choices = Reading(keep_values={"sex": ("Male",)}), Choices(filtered={"sex": ["male", "", "female"]})
    menu = Menus(used, choices, is_draft=False).of("sex", "group", summary_of("Male", "Male"))
    assert menu["values"] == [("female", "", False), ("male", "2", True), ("", "", False)]


def test_rows_are_not_kept_by_scores_or_zeros_that_the_file_does_not_hold():
    scale = AnswerScale(columns=("q1",), scores={"No": 0, "Yes": 1})
    menus = Menus(Reading(zero_columns=("seeds",)), Choices(scales=[scale]), is_draft=False)
    offered = [
        name
        for name in ("q1", "seeds", "year")
        if menus.of(name, "variable", summary_of(*"0110")).get("values")
    ]
    assert offered == ["year"]


def test_one_column_of_a_refused_file_gets_its_gaps_back_while_the_others_stay_zeros():
    menus = Menus(Reading(gaps="zero"), Choices(start={"a": ["1", ""], "b": ["", "1"]}), is_draft=True)
    zeros = menus.of("a", None, summary_of("1", ""))["zeros"]
    assert zeros == {"areZeros": True, "changes": {"gaps": "missing", "zero_columns": ["b"]}}
