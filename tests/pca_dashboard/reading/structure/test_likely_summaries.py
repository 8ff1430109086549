import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(3)
RATES = RNG.normal([50, 8, 120, 3, 70], [6, 2, 20, 1, 9], (14, 5)).round(1)
WEIGHTED = np.average(RATES, axis=0, weights=RNG.gamma(0.6, 1, 14)).round(1)
NAMES = [
    f"{start}{end}" for start in ("Al", "Bre", "Cor", "Dun", "Eld", "Fen", "Gar") for end in ("by", "ton")
]


def with_row(name, values, place):
    rows, names = np.insert(RATES, place, values, axis=0), np.insert(np.array(NAMES, object), place, name)
    return pd.DataFrame(rows, names, list("abcde")).to_csv()


@pytest.mark.parametrize("place", [0, 14])
@pytest.mark.parametrize(
    "name",
    [
        *["League Average", "Promedio nacional", "Landesdurchschnitt", "France métropolitaine", "EU-27"],
        *["All teams", "リーグ平均", "전국 평균", "United States", "Deutschland", "World"],
        *["Whole country", "Entire nation", "All staff"],
    ],
)
def test_a_weighted_mean_with_a_summarys_name_is_left_out(read, name, place):
    assert np.array_equal(read(with_row(name, WEIGHTED, place))[0].values, RATES)


def test_the_question_brings_back_the_doubtful_row_but_not_a_proven_total(read):
    text = with_row("League Average", WEIGHTED, 14) + "Detection limit,0.1,0.1,0.1,0.1,0.1\n"
    (asked,) = read(text)[1].questions
    assert "row 16 (“League Average" in asked.text
    table, report = read(text, **asked.reading)
    assert table.samples.tolist() == [*NAMES, "League Average"] and not report.questions


def test_the_mean_under_any_name_is_left_out_with_a_question(read):
    table, report = read(with_row("Ligue 1", RATES.mean(axis=0).round(1), 14))
    assert np.array_equal(table.values, RATES) and [one.kind for one in report.questions] == [
        "may_be_summary"
    ]


STATISTICS = {
    **dict.fromkeys(["n", "Count", "Valid N", "Anzahl", "사례 수", "件数"], [14] * 5),
    "Min": RATES.min(axis=0),
    "Maximum": RATES.max(axis=0),
    "Range": np.ptp(RATES, axis=0).round(1),
}


@pytest.mark.parametrize("place", [0, 14])
@pytest.mark.parametrize("name", STATISTICS)
def test_a_lone_row_of_counts_or_extremes_is_left_out_with_a_question(read, name, place):
    text = with_row(name, STATISTICS[name], place)
    table, report = read(text)
    (asked,) = report.questions
    assert np.array_equal(table.values, RATES) and f"“{name}" in asked.text
    table, report = read(text, **asked.reading)
    assert table.samples[place] == name and not report.questions


@pytest.mark.parametrize("counts", ["14,14,13,13,13", "14,14,14,14,14"])
def test_a_row_of_counts_may_or_may_not_count_the_gaps(read, counts):
    table = pd.DataFrame(RATES, NAMES, list("abcde")).mask(np.eye(14, 5, 2, dtype=bool))
    assert read(f"{table.to_csv()}n,{counts}\n")[0].samples.tolist() == NAMES


def test_a_pupil_called_max_stays_with_full_marks(read):
    marks = np.minimum(np.random.default_rng(0).integers(60, 120, (14, 4)), 100)
    assert (marks.max(axis=0) == 100).all()
    table, report = read(pd.DataFrame([*marks, [100] * 4], [*NAMES, "Max"], list("abcd")).to_csv())
    assert table.samples.tolist() == [*NAMES, "Max"] and not report.questions


def test_a_nation_with_more_than_its_listed_regions_is_left_out(read):
    assert np.array_equal(read(with_row("Canada", (1.3 * RATES.sum(axis=0)).round(), 0))[0].values, RATES)


@pytest.mark.parametrize(
    ("name", "place"),
    [("Banco Nacional", 14), ("Global Foods", 6), ("Japan", 14), ("Total", 7), ("Mean Creek", 0)],
)
def test_a_sample_with_such_a_name_but_numbers_of_its_own_stays(read, name, place):
    table, report = read(with_row(name, [59.5, 4.9, 150, 4.4, 55], place))
    assert len(table.values) == 15 and not report.questions


@pytest.mark.parametrize("name", ["Allison, Hudson", "Allegheny", "Meanwood"])
def test_a_name_that_only_starts_like_a_summarys_is_a_sample(read, name):
    table, report = read(with_row(name, WEIGHTED, 0))
    assert table.samples[0] == name and not report.questions


def test_the_names_may_stand_behind_the_numbers(read):
    table = pd.DataFrame(np.vstack([RATES, WEIGHTED]), columns=list("abcde"))
    text = table.assign(team=[*NAMES, "League Average"]).to_csv(index=False)
    assert np.array_equal(read(text)[0].values, RATES)
