"""Columns of numbers that are no measurements."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.inference.units import units_of
from pca_dashboard.reading import read_table
from pca_dashboard.reading.template import Template
from pca_dashboard.table import Reading
from pca_dashboard.view import View

N = 36
ROWS = np.arange(N)
RNG = np.random.default_rng(30)


@pytest.fixture(autouse=True)
def same_numbers_in_any_order_of_tests():
    RNG.bit_generator.state = np.random.default_rng(30).bit_generator.state


def block(names, draw, rows=N):
    return {name: draw(rows) for name in names.split()}


def decimals(names="alpha beta gamma delta", rows=N):
    return block(names, lambda n: RNG.normal(50, 9, n).round(1), rows)


def ratings(names="sweet sour bitter salty crisp", rows=N):
    return block(names, lambda n: RNG.choice([1, 2, 3, 4, 5], n, p=[0.1, 0.2, 0.3, 0.3, 0.1]), rows)


def counts(names="Carex Poa Salix Betula Juncus Rumex", rows=N):
    return block(names, lambda n: RNG.poisson(RNG.uniform(0.3, 30), n), rows)


def whole(low, high, rows=N):
    return RNG.integers(low, high + 1, rows)


def with_gaps(values, *rows):
    return pd.Series(values, dtype="Int64").mask(pd.Series(ROWS).isin(rows))


def csv(columns, lost=()):
    return pd.DataFrame(columns).drop(index=list(lost)).to_csv(index=False)


NAMES = {"name": [f"S{row}" for row in ROWS]}
KINDS = np.array(["oak", "ash", "elm"])
MARKERS = block(" ".join(f"AX-{900 + at}" for at in range(12)), lambda n: RNG.binomial(2, 0.45, n))
MONTHS = 201901 + ROWS // 12 * 100 + ROWS % 12

# Each case has the columns in front, the measurements, the columns behind, and the rows that were lost.
CERTAIN = {
    "glued ids": (
        NAMES | {"PATNO": whole(3000, 3900), "centerid": RNG.choice([11, 14, 30], N)},
        decimals(),
        {},
    ),
    "an abbreviated code": ({"region_cd": RNG.choice([11, 26, 41], N)}, decimals(), {}),
    "a counter at the end": (NAMES, counts(), {"løpe": ROWS + 1}),
    "a counter among whole scores": (NAMES | {"k": ROWS + 1}, block("a b c d", lambda n: whole(1, 40)), {}),
    "a shuffled numbering": (NAMES | {"tirage": RNG.permutation(N) + 1}, decimals(), {}),
    "a count from 5001": ({"q": ROWS + 5001}, decimals(), {}),
    "Korean animals": ({"개체": ROWS // 3 + 1, "반복": ROWS % 3 + 1}, decimals("체중 체장 흉위"), {}),
    "a Japanese panel": ({"パネル": ROWS // 4 + 1, "試料": ROWS % 4 + 1}, ratings("甘味 酸味 苦味 香り"), {}),
    "a German field trial": ({"Wdh": ROWS // 9 + 1, "Sorte": ROWS % 9 + 1}, decimals(), {}, (4, 20)),
    "a design without headings that help": ({"u": ROWS // 6 + 1, "v": ROWS % 6 + 1}, ratings(), {}, (7,)),
    "the numbers of a text": ({"kind": KINDS[(k := whole(0, 2))]}, decimals(), {"kk": k + 1}),
    "a target": ({}, decimals(), {"target": ROWS // 12}),
    "sex among ratings": ({"성별": whole(1, 2)}, ratings(), {}),
    "months in digits": ({"p": MONTHS}, decimals(), {}),
    "hours in digits": (NAMES, decimals(), {"w": 2024010100 + ROWS // 24 * 100 + ROWS % 24}),
    "a run of years": (NAMES | {"jaartal": ROWS + 1980}, decimals(), {}),
    "named coordinates": (
        {"Rechtswert": whole(3500000, 3509000), "Hochwert": whole(10, 900)},
        decimals(),
        {},
    ),
    "x and y in metres": ({"x": whole(178600, 181400), "y": whole(329700, 333600)}, counts(), {}),
    "a pedigree": (
        NAMES | {"sire": 0 * ROWS, "dam": 0 * ROWS, "Sexe": whole(1, 2), "aff": ROWS * 0 - 9},
        MARKERS,
        {},
    ),
}
DOUBTFUL = {
    "judges with numbers of their own": (
        {"J": np.array([312, 340, 377, 391])[ROWS % 4], "wine": KINDS[ROWS // 12]},
        ratings(),
        {},
    ),
    "a class code in blocks": ({"c": np.repeat([1, 2, 3], [11, 16, 9])}, decimals(), {}),
    "a shuffled class code": ({}, decimals(), {"out": whole(0, 1)}),
    "a count that restarts unevenly": (
        NAMES,
        decimals(),
        {"k": np.concatenate([np.arange(n) + 1 for n in (7, 4, 9, 5, 3, 8)])},
    ),
    "a numbering with many gaps": (
        NAMES | {"k": np.sort(RNG.choice(50, N, replace=False)) + 1},
        decimals(),
        {},
    ),
    "tied ranks": (NAMES, decimals(), {"k": pd.Series(whole(0, 80)).rank(method="min").astype(int)}),
    "serial numbers": (NAMES | {"tag": whole(41000, 47000)}, decimals(), {}),
    "sparse codes": (NAMES | {"k": with_gaps(RNG.choice([701, 705, 712], N), 3)}, decimals(), {}),
    "dates in a spelling of their own": (
        NAMES | {"Date": RNG.choice([91105, 120703, 100100], N)},
        decimals(),
        {},
    ),
    "years in no order": (NAMES, decimals(), {"built": whole(1950, 2010)}),
    "coordinates without headings that help": (
        NAMES,
        decimals(),
        {"k": whole(518000, 532000) + 0.5, "l": whole(6411000, 6432000)},
    ),
    "two classes before genotypes": (NAMES | {"g": whole(1, 2), "cc": whole(1, 2)}, MARKERS, {}),
    "days in a design": ({"kind": KINDS[ROWS // 12], "Day": ROWS % 3 * 7}, decimals(), {}),
}
MEASUREMENTS = {
    "ratings": ratings("Location Service Staff Hospital Team Value") | {"Site": ratings("a")["a"]},
    "ratings sorted by the first": ratings() | {"sweet": np.sort(ratings("a")["a"])},
    "counts of species": counts("aphid carabid chironomid mouse tree Rumex"),
    "rare species at the end": counts("sp1 sp2 sp3 sp4 sp5 sp6 sp7") | {"other": whole(0, 1)},
    "items of 0 and 1": block("cough fever rash pain thirst", lambda n: whole(0, 1)),
    "genotypes": MARKERS,
    "rankings by several judges": block("Ann Bob Cy Di Ed", lambda n: RNG.permutation(n) + 1),
    "cadmium and chloride": decimals()
    | {"Cd": whole(1, 90), "Chlorid": whole(10, 200), "Lipid": whole(3, 40)},
    "sorted ages": {"age": np.sort(whole(18, 30))} | decimals(),
    "doses in a design": {"kind": KINDS[ROWS // 12], "dose (mg)": ROWS % 3 * 10} | decimals(),
    "each subject's age": {"who": np.repeat(list("abcdefghijkl"), 3), "yrs": np.repeat(whole(20, 60, 12), 3)}
    | decimals(),
    "men and women": {"m": (m := whole(200000, 260000)), "f": m + whole(0, 9000)} | decimals(),
    "budgets": block("north south east west", lambda n: whole(500000, 600000)),
    "air pressure": decimals() | {"p": whole(1008, 1016)},
    "an arm's girth": {"arm": whole(28, 35)} | decimals(),
    "school marks": block("Deutsch Mathe Art Sport Musik", lambda n: whole(1, 6)),
    "an overall rating": ratings("Q1 Q2 Q3 Q4 Q5 Q6 Q7 overall"),
    "a count of rooms": decimals() | {"rooms": RNG.poisson(2, N) + 1},
    "accelerations": block("x y z", lambda n: RNG.normal(0, 1, n).round(3)),
    "places in a chart that few rows reach": decimals() | {"wk33": with_gaps(ROWS + 3, *range(8, N))},
    "a constant": decimals() | {"level": 0 * ROWS + 5},
}


def case_file(case):
    front, measured, back, *lost = case
    return csv(front | measured | back, *lost), list(measured)


@pytest.mark.parametrize("name", CERTAIN)
def test_plain_ids_and_codes_are_no_variables_and_raise_no_question(read, name):
    text, measured = case_file(CERTAIN[name])
    table, report = read(text)
    assert (table.variables, [one.text for one in report.questions]) == (measured, [])


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubtful_column_is_set_aside_and_either_answer_ends_the_question(read, name):
    text, measured = case_file(DOUBTFUL[name])
    table, report = read(text)
    (question,) = report.questions
    assert table.variables == measured
    table, report = read(text, **question.keep)
    assert table.variables == measured and not report.questions
    table, report = read(text, **question.reading)
    assert table.variables == list(
        pd.DataFrame(DOUBTFUL[name][0] | DOUBTFUL[name][1] | DOUBTFUL[name][2]).select_dtypes("number")
    )
    assert not report.questions


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_measurements_that_resemble_codes_stay_variables(read, name):
    columns = pd.DataFrame(NAMES | MEASUREMENTS[name])
    table, report = read(csv(columns))
    assert (table.variables, [one.text for one in report.questions]) == (
        list(columns.select_dtypes("number")),
        [],
    )


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, 10**6), st.integers(5, 60), st.integers(4, 25), st.sampled_from([1, 2, 4, 6, 100]))
def test_a_table_of_alike_whole_numbers_keeps_them_all(read, seed, rows, width, highest):
    values = np.random.default_rng(seed).integers(0, highest + 1, (rows, width))
    names = [f"item {chr(97 + at)}" for at in range(width)]
    assert read(csv(dict(zip(names, values.T, strict=True))), header=1)[0].variables == names


def test_coordinates_are_not_shared_and_have_a_question_of_their_own(read):
    places = {"k": whole(518000, 532000), "l": whole(6411000, 6432000)}
    table, report = read(csv({"c": np.repeat([1, 2, 3], [11, 16, 9])} | decimals() | places))
    assert sorted(list(one.reading["roles"]) for one in report.questions) == [["c"], ["k", "l"]]
    assert list(report.ignored) == ["k", "l"] and "“k”" not in " ".join(table.notes)


def test_one_columns_role_changes_no_other_and_is_not_asked_about(read):
    text, _ = case_file(DOUBTFUL["two classes before genotypes"])
    _, report = read(text, roles={"g": "variable"})
    assert report.roles == read(text)[1].roles | {"g": "variable"}
    assert report.questions[0].reading["roles"] == {"cc": "variable"}


def test_a_doubt_that_would_leave_one_variable_is_asked_the_other_way_round(read):
    text = csv({"c": np.repeat([1, 2, 3], [11, 16, 9])} | decimals("alpha"))
    table, report = read(text)
    assert table.variables == ["c", "alpha"]
    assert not read(text, **report.questions[0].keep)[1].questions
    table, report = read(text, **report.questions[0].reading)
    assert (table.variables, list(table.groups), report.questions) == (["alpha"], ["c"], [])


def test_the_factors_of_a_trial_with_one_yield_raise_no_question(read):
    plots = RNG.permutation(32)
    factors = {"N": plots % 2, "P": plots // 2 % 2, "K": plots // 4 % 2}
    table, report = read(csv(factors | decimals("yield", 32)))
    assert (table.variables, report.questions) == (["N", "P", "K", "yield"], [])


def test_years_with_decimals_date_the_samples(read):
    table, _ = read(csv({"year": 1958 + ROWS / 4} | decimals()))
    assert table.variables == list(decimals())
    assert table.dates[[0, 2, 4]].astype("datetime64[M]").astype(str).tolist() == [
        "1958-01",
        "1958-07",
        "1959-01",
    ]


def test_a_table_of_nothing_but_codes_is_not_refused(read):
    assert read(csv({"u": ROWS // 6 + 1, "v": ROWS % 6 + 1}), kind="table")[0].variables == ["u", "v"]


def test_months_in_digits_date_the_samples(read):
    table, _ = read(csv({"p": MONTHS} | decimals()))
    assert table.dates[13] == np.datetime64("2020-02-01") and table.samples[13] == "202002"


def test_years_of_birth_do_not_date_the_samples(read):
    assert read(csv(decimals() | {"birthyear": whole(1950, 2010)}))[0].dates is None


def replicates(animals):
    animal = np.repeat(np.arange(animals), 3)
    values = RNG.normal(0, 1, (animals, 4))[animal] + RNG.normal(0, 0.2, (len(animal), 4))
    tubes = [f"T{row}" for row in range(len(animal))]
    return csv({"tube": tubes, "animal": animal + 1} | dict(zip("abcd", values.T.round(3), strict=True)))


@pytest.mark.parametrize("animals", [12, 90])
def test_numbered_animals_with_replicates_are_the_unit(read, animals):
    table, _ = read(replicates(animals))
    units = units_of(Analysis(table, View()).fit)
    assert (units.name, units.count, table.samples[0]) == ("animal", animals, "T0")


def test_a_second_file_keeps_the_first_ones_codes_and_is_not_guessed_anew(read, save):
    template = Template.of(Reading(), *read(replicates(30)))
    second = pd.DataFrame({"tube": NAMES["name"], "animal": ROWS + 40, "a": ROWS + 1} | decimals("b c d"))
    table, report = read_table(save(csv(second)), Reading(), template=template, min_samples=1)
    assert (table.variables, table.groups["animal"][0], report.questions) == (list("abcd"), "40", [])


def test_a_long_table_is_judged_by_rows_from_top_to_bottom(read):
    rows = np.arange(9000)
    rare = (rows == 700).astype(int)  # constant in the rows that are examined
    columns = {"rare": rare, "c": rows // 3000 + 1} | decimals(rows=9000) | {"k": rows + 1}
    assert read(csv(columns))[0].variables == ["rare", "alpha", "beta", "gamma", "delta"]
