"""A long table's further dimensions, whose levels must never be averaged in silence."""

import numpy as np
import pandas as pd
import pytest

from tests.pca_dashboard.reading.shapes.long_tables import (
    PLACES,
    YEARS,
    crossed,
    is_same,
    widened,
    with_codes,
)

TOPICS = ["rent", "jobs", "air", "sleep"]
PARTS = crossed({"place": PLACES, "indicator": TOPICS, "sex": ["m", "w"]}, value=20)
PARTS_OF = {"samples": ["place"], "variables": ["indicator"], "values": ["value"]}


def with_total(name, how, parts=PARTS):
    """Return the totals of the parts, and the long table that has both."""
    totals = parts.groupby(["place", "indicator"], sort=False).value.agg(how).reset_index().assign(sex=name)
    return totals, pd.concat([totals, parts])[list(parts)]


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("Total", "max"),
        ("Insgesamt", "max"),
        ("전체", "max"),
        ("総数", "max"),
        ("_T", "max"),
        ("Kaikki", "sum"),
        ("Kaikki", "mean"),
    ],
)
def test_a_total_is_known_by_its_name_or_by_its_numbers(read, name, how):
    totals, long = with_total(name, how)
    table, report = read(text := long.to_csv(index=False))
    assert is_same(table, widened(totals, **PARTS_OF))
    assert "64 rows that break totals down" in " ".join(table.notes)
    (doubt,) = report.questions
    assert f"“{name}” in “sex”" in doubt.text
    table, report = read(text, **doubt.reading)
    assert is_same(table, widened(long, ["place"], ["indicator", "sex"], ["value"])) and not report.questions


def test_the_only_level_that_every_variable_has_is_the_total(read):
    totals, long = with_total("Kaikki", lambda values: values.max() + 1)
    long = long[(long.sex == "Kaikki") | long.indicator.isin(TOPICS[:2])]
    assert is_same(read(with_codes(long, sex="S{}").to_csv(index=False))[0], widened(totals, **PARTS_OF))


def test_a_variable_with_one_level_is_kept_beside_the_totals(read):
    totals, long = with_total("Total", "sum")
    births = crossed({"place": PLACES, "indicator": ["births"], "sex": ["w"]}, value=3)
    table, _ = read(pd.concat([long, births]).to_csv(index=False))
    assert is_same(table, widened(pd.concat([totals, births]), **PARTS_OF))


def test_a_breakdown_of_one_variable_among_many_is_not_averaged(read):
    totals = crossed({"place": PLACES, "indicator": [f"i{at}" for at in range(15)], "sex": ["All"]}, value=5)
    table, _ = read(
        pd.concat([totals, PARTS[PARTS.indicator == "air"].assign(indicator="i3")]).to_csv(index=False)
    )
    assert is_same(table, widened(totals, **PARTS_OF))


def test_two_breakdowns_share_a_question(read):
    levels = {
        "place": PLACES,
        "indicator": TOPICS,
        "sex": ["Total", "m", "w"],
        "age": ["young", "old", "All ages"],
    }
    long = crossed(levels, value=9)
    table, report = read(long.to_csv(index=False))
    assert is_same(table, widened(long[(long.sex == "Total") & (long.age == "All ages")], **PARTS_OF))
    assert len(report.questions) == 1


def test_the_owner_can_keep_another_level(read):
    table, report = read(with_total("Total", "sum")[1].to_csv(index=False), keep_values={"sex": ["w"]})
    assert is_same(table, widened(PARTS[PARTS.sex == "w"], **PARTS_OF)) and not report.questions


def test_without_a_total_the_levels_stay_apart_and_the_owner_is_asked(read):
    table, report = read(text := PARTS.to_csv(index=False))
    assert is_same(table, widened(PARTS, ["place", "sex"], ["indicator"], ["value"]))
    table, _ = read(text, **report.questions[0].reading)
    assert is_same(table, widened(PARTS, ["place"], ["indicator", "sex"], ["value"]))


@pytest.mark.parametrize(("levels", "shape"), [(["m", "w"], (8, 8)), (YEARS, (24, 4))])
def test_a_dimension_that_the_owner_leaves_out_is_not_averaged_in_silence(read, levels, shape):
    text = crossed({"place": PLACES, "indicator": TOPICS, "by": levels}, value=20).to_csv(index=False)
    _, report = read(text, sample_columns=["place"], variable_columns=["indicator"])
    assert "differ in “by” are averaged" in report.questions[0].text
    table, report = read(text, **report.questions[0].reading)
    assert table.values.shape == shape and np.isfinite(table.values).all()
    assert not [one for one in report.questions if one.kind in ("unlike_averaged", "repeats")]
