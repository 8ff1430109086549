"""Tables without a number."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import mixed

ANSWERS = mixed()[["site", "drink", "sugar"]]
CSV = ANSWERS.to_csv(index=False)


def columns_of(table):
    return sorted(column.tolist() for _, column in table.groups.items())


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace(",", ";"),
        f"Canteen survey\n\n{CSV}\nSource: the canteen\n",
        ANSWERS.to_csv(sep="\t"),
        ANSWERS.to_csv(index=False, header=False),
        ANSWERS.set_axis(mixed().name).to_csv(header=False),
        ANSWERS[:30].to_csv(index=False) + ANSWERS[30:].to_csv(index=False),
    ],
    ids=["clean", "semicolons", "title", "numbered", "no header", "names and no header", "joined"],
)
def test_categories_alone_are_read_whole(read, content):
    table, _ = read(content)
    assert table.values.shape == (60, 0)
    assert columns_of(table) == sorted(column.tolist() for _, column in ANSWERS.items())


def test_columns_named_after_a_level_are_asked_about_and_lose_no_sample(read):
    ticked = np.random.default_rng(0).random((40, 3)) < 0.6
    meals = pd.DataFrame(np.where(ticked, ["lunch", "tea", "supper"], ["no lunch", "no tea", "no supper"]))
    content = meals.to_csv(index=False, header=["lunch", "tea", "supper"])
    (question,) = read(content)[1].questions
    table, report = read(content, **question.reading)
    assert "Is it the header?" in question.text and not report.questions
    assert table.groups.to_numpy().tolist() == meals.to_numpy().tolist()


@pytest.mark.parametrize(
    "table",
    [
        ANSWERS[["drink"]],
        pd.DataFrame({"a": list(map("word {}x".format, "abcdefgh")), "b": list("stuvwxyz")}),
        ANSWERS.assign(**{f"m{j}": [f"{i}.{j} ± 0.{i} sd" for i in range(60)] for j in range(4)}),
    ],
    ids=["one column", "nothing repeats", "measurements that cannot be read"],
)
def test_other_tables_without_a_number_are_refused(refusal, table):
    assert "no numeric column" in refusal(table.to_csv(index=False))


def test_more_categories_than_are_examined_are_refused_and_not_cut(refusal):
    table = pd.DataFrame({f"q{j}": ANSWERS.drink for j in range(301)})
    assert "at most 300 columns, and this one has 301" in refusal(table.to_csv(index=False))
