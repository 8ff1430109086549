"""Pivoting by several columns of variables and of values."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.errors import TooLarge, Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.shapes.long_tables import PLACES, crossed, is_same, stacked_units, widened

LONG = crossed({"farm": PLACES[:4], "crop": ["rye", "oats"], "soil": ["clay", "sand"]}, area=9, tons=40)
PARTS = {"sample_columns": ["farm"], "variable_columns": ["crop", "soil"], "value_columns": ["area", "tons"]}
WIDE = widened(LONG, *PARTS.values())


def test_names_join_the_heading_of_the_values_and_the_levels(read):
    table, _ = read(LONG.to_csv(index=False), **PARTS)
    assert table.variables[:5] == [
        "area rye clay",
        "area rye sand",
        "area oats clay",
        "area oats sand",
        "tons rye clay",
    ]
    assert is_same(table, WIDE)


def test_a_year_follows_the_name_of_its_variable(read):
    table, _ = read(stacked_units().to_csv(index=False), kind="long")
    assert table.variables[:4] == ["KG_HAB 2018", "KG_HAB 2019", "KG_HAB 2020", "PC 2018"]


def test_a_blank_level_adds_nothing_to_a_name(read):
    table, _ = read(LONG.replace("clay", "").to_csv(index=False), **PARTS)
    assert table.variables[:2] == ["area rye", "area rye sand"]


def test_repeats_are_combined_in_each_column_of_values(read):
    twice = pd.concat([LONG, LONG.assign(area=LONG.area * 3, tons=LONG.tons * 3)])
    assert is_same(read(twice.to_csv(index=False), **PARTS)[0], WIDE * 2)


def test_an_absent_row_is_zero_in_each_column_of_values_and_a_blank_stays_missing(read):
    long = LONG.assign(tons=LONG.tons.mask(LONG.index == 0)).drop(5)
    table, _ = read(long.to_csv(index=False), **PARTS, absent="zero")
    wide = widened(long, *PARTS.values()).fillna(0)
    wide.loc["Arden", "tons rye clay"] = np.nan
    assert is_same(table, wide)


def test_limits_and_units_go_by_variable_and_column_of_values(read):
    rows = [
        "A,Cu,<LOD,80,ppm",
        "B,Cu,8,<LOD,ppm",
        "C,Cu,4,60,ppm",
        "A,Pb,1,2,ppm",
        "B,Pb,3,4,ppm",
        "C,Pb,900,800,ppb",
    ]
    table, _ = read("\n".join(["sample,element,leaf,root,unit", *rows]), value_columns=["leaf", "root"])
    assert table.variables[:3] == ["leaf Cu", "leaf Pb (ppm)", "leaf Pb (ppb)"]
    assert table.values[:, [0, 3]].T.tolist() == [[2, 8, 4], [80, 30, 60]]


def test_answers_are_scored_in_each_column_of_values_before_repeats_are_combined(read):
    words = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    scores = np.random.default_rng(0).integers(0, 5, (2, 2, len(LONG)))
    long = pd.concat([LONG.assign(area=words[one], tons=words[other]) for one, other in scores])
    means = scores.mean(axis=0) + 1
    wide = widened(LONG.assign(area=means[0], tons=means[1]), *PARTS.values())
    assert is_same(read(long.to_csv(index=False), **PARTS)[0], wide)


def test_every_column_of_values_counts_towards_the_limits(refusal):
    text = "id,item,x,y,z\n" + "".join(f"s{at // 4},v{at % 12},{at}.5,1.{at},2.{at}\n" for at in range(48))
    assert "37 columns" in refusal(text, TooLarge, limits=Limits(columns=30), value_columns=list("xyz"))


def test_a_part_for_which_no_column_is_left_is_named(refusal):
    text = LONG.to_csv(index=False)
    assert "name the samples" in refusal(
        text, variable_columns=["farm", "crop", "soil"], value_columns=["area", "tons"]
    )


@given(st.lists(st.sampled_from([*PARTS, None]), min_size=5, max_size=5))
def test_any_choice_of_columns_is_obeyed_or_refused(parts):
    chosen = {part: [name for name, own in zip(LONG, parts, strict=True) if own == part] for part in PARTS}
    with tempfile.TemporaryDirectory() as folder:
        LONG.to_csv(path := Path(folder, "upload"), index=False)
        try:
            _, report = read_table(path, Reading(kind="long", **chosen))
        except Unreadable:
            return
        for doubt in report.questions:
            read_table(path, Reading(**({"kind": "long"} | chosen | doubt.reading)))
    used = [getattr(report.used, part) for part in PARTS]
    assert all(used) and len({name for names in used for name in names}) == sum(map(len, used))
    assert all(list(own) == asked for own, asked in zip(used, chosen.values(), strict=True) if asked)
