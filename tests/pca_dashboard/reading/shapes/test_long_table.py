import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.errors import TooLarge
from pca_dashboard.limits import Limits
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading

WIDE = pd.DataFrame(
    np.random.default_rng(0).uniform(1, 50, (6, 4)).round(1),
    pd.Index([f"W{at}" for at in range(1, 7)], name="well"),
    pd.Index(["pH", "Co", "CO", "iron"], name="analyte"),
)
LONG = WIDE.stack().rename("value").reset_index()


def as_frame(table):
    return pd.DataFrame(table.values, table.samples.tolist(), table.variables).loc[WIDE.index, WIDE.columns]


FORMS = {
    "by sample": LONG,
    "by variable": LONG.sort_values("analyte"),
    "shuffled, with the columns reversed": LONG.sample(frac=1, random_state=1).iloc[:, ::-1],
    "in Korean": LONG.set_axis(["시료", "측정항목", "측정값"], axis=1),
    "in German": LONG.set_axis(["Probe", "Parameter", "Messwert"], axis=1),
    "with units and limits": LONG.assign(unit="mg/L", LOD=LONG.value / 50, uncertainty=LONG.value / 9),
    "with row numbers": LONG.reset_index(names=""),
    "named on the first row only": LONG.assign(well=LONG.well.mask(LONG.well.duplicated(), "")),
    "with a slip in a name": LONG.assign(analyte=LONG.analyte.mask(LONG.index == 8, "PH")),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_long_table_is_pivoted(read, form):
    table, report = read(FORMS[form].to_csv(index=False, sep=";", decimal=","))
    assert table.values.shape == WIDE.shape and np.array_equal(as_frame(table), WIDE)
    assert report.used.kind == "long" and not report.questions


def test_without_telling_headings_it_asks(read):
    text = LONG.set_axis(["where", "what", "mg"], axis=1).to_csv(index=False)
    table, report = read(text)
    assert np.array_equal(table.values, WIDE)
    table, report = read(text, **report.questions[0].reading)
    assert table.values.shape == (24, 1) and not report.questions


def test_numbers_as_variables_are_pivoted_only_on_request(read):
    text = (
        LONG.assign(analyte=[0, 2, 4, 8] * 6).set_axis(["chick", "week", "mass"], axis=1).to_csv(index=False)
    )
    table, report = read(text)
    assert table.variables == ["week", "mass"]
    table, _ = read(text, **report.questions[0].reading)
    assert table.variables == ["0", "2", "4", "8"] and np.array_equal(table.values, WIDE)


def test_a_panel_of_several_measurements_is_not_long(read):
    table, report = read(
        LONG.assign(depth=LONG.value**2, flow=1 / LONG.value)
        .rename(columns={"analyte": "season"})
        .to_csv(index=False)
    )
    assert table.values.shape == (24, 3) and not report.questions


def test_other_measurements_beside_a_value_make_it_a_question(read):
    table, report = read(text := LONG.assign(price=LONG.value**2).to_csv(index=False))
    assert table.variables == ["value", "price"]
    assert np.array_equal(read(text, **report.questions[0].reading)[0].values, WIDE)


@given(st.integers(0, 2**32 - 1), st.integers(12, 60), st.integers(2, 5))
def test_people_with_groups_and_one_number_are_not_pivoted(seed, people, groups):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {f"g{at}": rng.choice([f"{at}{x}x" for x in "abcd"], people) for at in range(groups)}
    )
    with tempfile.TemporaryDirectory() as folder:
        table.assign(name=[f"P{at}" for at in range(people)], age=rng.uniform(20, 60, people)).to_csv(
            path := Path(folder, "upload"), index=False
        )
        assert len(read_table(path, Reading())[0].values) == people


def test_groups_go_along_and_absent_values_are_missing(read):
    table, _ = read(LONG.assign(zone=["dry"] * 12 + ["wet"] * 12).drop(5).to_csv(index=False))
    assert table.groups["zone"].tolist() == ["dry"] * 3 + ["wet"] * 3
    assert np.array_equal(as_frame(table), WIDE.mask(np.arange(24).reshape(6, 4) == 5), equal_nan=True)


def test_a_list_that_leaves_out_its_zeros_is_a_question(read):
    table, report = read(text := LONG[LONG.value > 10].to_csv(index=False))
    assert np.array_equal(as_frame(table), WIDE[WIDE > 10], equal_nan=True)
    assert np.array_equal(as_frame(read(text, **report.questions[0].reading)[0]), WIDE[WIDE > 10].fillna(0))


def test_a_site_on_two_dates_is_two_samples(read):
    both = pd.concat([LONG.assign(date="2025-01-13"), LONG.assign(date="2025-06-14", value=LONG.value + 1)])
    table, report = read(text := both.to_csv(index=False))
    assert np.allclose(table.values, np.vstack([WIDE, WIDE + 1])) and list(table.groups) == ["well"]
    assert report.used.sample_columns == ("well", "date")
    assert np.allclose(read(text, sample_columns=["well"])[0].values, WIDE + 0.5)


@pytest.mark.parametrize(
    ("how", "times", "plus"), [(None, 1, 3), ("median", 1, 1), ("sum", 3, 9), ("first", 1, 0), ("last", 1, 8)]
)
def test_repeats_combine_as_the_owner_says(read, how, times, plus):
    parts = [LONG.assign(replicate=at, value=LONG.value + more) for at, more in enumerate([0, 1, 8], 1)]
    table, report = read(pd.concat(parts).to_csv(index=False), repeats=how)
    assert np.allclose(table.values, WIDE * times + plus)
    assert "24 cases" in table.notes[1] and len(report.questions) == (how is None)


def test_the_owner_chooses_the_columns(read, refusal):
    text = LONG.assign(error=LONG.value / 10).to_csv(index=False)
    assert np.array_equal(read(text, variable_column="well")[0].values, WIDE.T)
    assert np.allclose(read(text, value_column="error")[0].values, WIDE / 10)
    assert "no column “depth”" in refusal(text, value_column="depth")
    assert "chosen twice" in refusal(text, value_column="well", variable_column="well")
    assert "long table has columns" in refusal("x,y\n1,2\n3,5\n", kind="long")


def test_limits_units_and_slips_go_by_variable(read):
    rows = ["A,Cu,<LOD,ppm", "A,Zn,100,ppm", "B,Cu,8,ppm", "B,Zn,<LOD,ppm", "C,Cu,4,ppm", "C,Zn,60,ppm"]
    rows += ["D,Cu,6,ppm", "D,Zn,oops,ppm", "A,Pb,1,ppm", "B,Pb,2,ppm", "C,Pb,3000,ppb", "D,Pb,900,ppb"]
    table, _ = read("\n".join(["sample,element,result,unit", *rows]))
    assert table.variables == ["Cu", "Zn", "Pb (ppm)", "Pb (ppb)"]
    assert np.array_equal(table.values[:, :2].T, [[2, 8, 4, 6], [100, 30, 60, np.nan]], equal_nan=True)
    assert "“oops” in “Zn” (the sample of row 8)" in " ".join(table.notes)


def test_answers_in_words_are_scored_after_the_pivot(read):
    scores = np.arange(24) * 7 % 5
    answers = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])[scores]
    text = LONG.assign(value=answers).set_axis(["person", "question", "answer"], axis=1).to_csv(index=False)
    assert np.array_equal(read(text)[0].values.ravel(), scores + 1)


def test_a_pivot_past_the_limits_is_refused(refusal):
    text = "id,item,value\n" + "".join(f"s{at // 2},v{at // 2 + at % 2},{at}.5\n" for at in range(200))
    assert "limit of 1,000 cells" in refusal(text, TooLarge, limits=Limits(cells=1000))


BY_WELL = np.repeat([5, np.nan, np.nan, 20, np.nan, np.nan], 4)


@pytest.mark.parametrize("place", [0, 3])
def test_a_mostly_blank_column_keeps_its_gaps(read, place):
    long = LONG.copy()
    long.insert(place, "dose", BY_WELL)
    table, _ = read(long.to_csv(index=False))
    assert np.array_equal(table.values[:, table.variables.index("dose")], BY_WELL[::4], equal_nan=True)


def test_a_value_on_a_samples_first_row_is_that_samples_alone(read):
    table, _ = read(LONG.assign(dose=np.where(LONG.index % 4, np.nan, BY_WELL)).to_csv(index=False))
    assert np.array_equal(table.values[:, 0], BY_WELL[::4], equal_nan=True)


def test_a_name_in_an_outline_goes_on_to_the_next(read):
    long = LONG.copy()
    long.insert(0, "zone", ["dry", *[""] * 11, "wet", *[""] * 11])
    assert read(long.to_csv(index=False))[0].groups["zone"].tolist() == ["dry"] * 3 + ["wet"] * 3


OFTEN = np.array(["Don't know", "Never", "Rarely", "Sometimes", "Often", "Always"])


def asked_repeatedly(answers):
    """A long table of an array of occasions × people × questions."""
    rows = (f"p{person},q{item},{answer}\n" for (_, person, item), answer in np.ndenumerate(answers))
    return "person,question,answer\n" + "".join(rows)


@given(st.integers(0, 2**32 - 1), st.sampled_from(["mean", "median", "sum", "first", "last"]), st.booleans())
def test_repeated_answers_are_scored_before_they_are_combined(seed, how, in_words):
    scores = np.random.default_rng(seed).integers(0, 6, (3, 40, 4))
    scores[1, :5] = np.arange(1, 6)[:, None]
    scores[1] = scores[1].clip(1)  # every cell has an answer
    answers = OFTEN[scores] if in_words else np.where(scores, scores, 99)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "upload")).write_text(asked_repeatedly(answers))
        table, _ = read_table(path, Reading(repeats=how))
    by_cell = pd.Series(np.where(scores, scores, np.nan).ravel()).groupby(np.tile(np.arange(160), 3))
    assert np.allclose(table.values.ravel(), by_cell.agg(how))


def test_an_answer_that_only_an_earlier_repeat_has_is_on_the_scale(read):
    later = np.arange(24).reshape(6, 4) % 3 + 3
    table, _ = read(asked_repeatedly(OFTEN[np.array([later - 2, later])]))
    assert np.array_equal(table.values, later - 1)


def test_repeats_in_words_without_a_score_are_noted(read):
    colours = np.array(["red", "blue"])[np.arange(24).reshape(6, 4) // 4 % 2]
    earlier = colours.copy()
    earlier[0, 0] = "blue"
    table, _ = read(asked_repeatedly(np.array([earlier, colours])))
    assert table.groups["q0"][0] == "red" and "(1 case), the last is used" in " ".join(table.notes)


def test_a_nearly_empty_pivot_is_refused_before_it_takes_memory(refusal):
    text = "id,item,value\n" + "".join(f"s{at // 2},v{at // 2 + at % 2},{at}.5\n" for at in range(8000))
    tracemalloc.start()
    try:
        message = refusal(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "4,000 samples and 4,001 variables, but only 8,000 values" in message
    assert peak < 4000 * 4001  # a byte for each cell
