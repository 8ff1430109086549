import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.reading import Template, read_table
from pca_dashboard.table import Reading


def weather(n=40, seed=0):
    rng = np.random.default_rng(seed)
    columns = {"temp": rng.normal(8, 6, n), "wind": rng.gamma(3, 2, n), "pressure": rng.normal(1010, 8, n)}
    return pd.DataFrame(columns, [f"s{i}" for i in range(n)]).round(1)


def coded(table, cells):
    """The table's text with these codes in it, and its values with gaps in their place."""
    written, meant = table.copy(), table.copy()
    for (row, column), code in cells.items():
        written.iloc[row, column], meant.iloc[row, column] = code, np.nan
    return written.to_csv(), meant.to_numpy()


@pytest.mark.parametrize("code", [-200, -999, -99.9, -9999, 9999, 32767, -32768, 1e30, 5000])
def test_one_far_number_in_several_columns_is_missing(read, code):
    text, meant = coded(weather(), {(3, 0): code, (9, 0): code, (4, 1): code, (20, 2): code})
    table, _ = read(text)
    np.testing.assert_array_equal(table.values, meant)
    assert "4 cells marked" in table.notes[0]


def test_a_lone_customary_code_is_missing_with_a_question_that_undoes_it(read):
    text, meant = coded(weather(), {(3, 0): -999})
    table, report = read(text)
    np.testing.assert_array_equal(table.values, meant)
    (asked,) = report.questions
    assert asked.text == "−999 is read as missing, since it lies far from the other values of “temp”."
    other, report = read(text, **asked.reading)
    assert other.values[3, 0] == -999 and not report.questions
    kept, report = read(text, **asked.keep)
    assert np.isnan(kept.values[3, 0]) and not report.questions


def test_two_codes_at_one_end_are_both_missing(read):
    text, meant = coded(weather(), {(3, 0): -999, (5, 0): -888, (4, 1): -999, (6, 1): -888})
    np.testing.assert_array_equal(read(text)[0].values, meant)


def test_a_code_stays_a_number_where_it_could_be_measured(read):
    table = weather().assign(height=np.linspace(400, 999, 40).round()[np.arange(40) * 7 % 40])
    text, meant = coded(table, {(3, 0): 999, (4, 1): 999})
    np.testing.assert_array_equal(read(text)[0].values, meant)


def test_minus_one_is_missing_among_ages_but_not_among_differences(read):
    rng = np.random.default_rng(1)
    table = weather().assign(age=rng.integers(18, 80, 40), lead=np.arange(40) * 3 % 8 - 1)
    text, meant = coded(table.astype(float), {(1, 3): -1, (7, 3): -1, (30, 3): -1})
    np.testing.assert_array_equal(read(text)[0].values, meant)


def test_a_single_outlier_and_zeros_stay(read):
    table = weather()
    table.iloc[3, 1], table.iloc[[4, 8, 9], 2] = 412, 0
    found, report = read(table.to_csv())
    assert np.array_equal(found.values, table) and not report.questions


def test_a_code_enters_no_mean_of_repeats(read):
    rows = [
        f"W{well},{name},{10 * at + well + repeat}"
        for well in range(8)
        for at, name in enumerate(["pH", "Ca", "Mg"], 1)
        for repeat in (0, 2)
    ]
    rows[1], rows[3] = "W0,pH,-999", "W0,Ca,-999"
    table, _ = read("\n".join(["well,analyte,value", *rows]))
    assert table.values[:2].tolist() == [[10, 20, 31], [12, 22, 32]]


def test_a_single_new_row_has_the_first_files_code(read, save):
    text, _ = coded(weather(), {(3, 0): -200, (4, 1): -200})
    template = Template.of(Reading(), *read(text))
    path = save(",temp,wind,pressure\nnew,4.5,3,-200\n")
    table, _ = read_table(path, template.readings({})[0], template=template, min_samples=1)
    np.testing.assert_array_equal(table.values, [[4.5, 3, np.nan]])


def test_a_new_rows_number_within_the_first_files_range_is_measured(read, save):
    first = weather().assign(balance=(1500 * np.sin(np.arange(40))).round(1))
    template = Template.of(Reading(), *read(coded(first, {(3, 0): -200, (4, 1): -200})[0]))
    second = weather(8).assign(Balance=[-200, 31.5, 12, 999, 20.5, 44, 8, 27])
    text, meant = coded(second, {(5, 0): -200})
    table, report = read_table(save(text), template.readings({})[0], template=template, min_samples=1)
    np.testing.assert_array_equal(table.values, meant)
    assert not report.questions


@given(st.integers(0, 10**6), st.integers(8, 60), st.sampled_from([3, 12, 400]))
def test_skewed_counts_keep_every_value(tmp_path_factory, seed, n, p):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(np.exp(rng.normal(3, 1, p) + rng.normal(0, 0.5, (n, p))))
    path = tmp_path_factory.mktemp("counts") / "counts"
    pd.DataFrame(counts, [f"s{i}" for i in range(n)], [f"g{j}" for j in range(p)]).to_csv(path)
    table, report = read_table(path, Reading(totals="read"))
    assert not np.isnan(table.values).any() or "far_values" in [one.kind for one in report.questions]


@pytest.mark.parametrize("seed", range(4))
def test_outliers_that_many_short_columns_share_by_chance_stay(read, seed):
    rng = np.random.default_rng(seed)
    for values in (rng.standard_t(3, (8, 400)) * 5, rng.normal(70, 12, (9, 400)).clip(0, 100)):
        table = pd.DataFrame(values.round(), [f"s{i}" for i in range(len(values))]).add_prefix("g")
        assert np.array_equal(read(table.to_csv())[0].values, table)


def test_one_large_sample_with_the_same_count_in_two_columns_keeps_it(read):
    table = weather().assign(asked=90 + np.arange(40) * 7 % 31, answered=np.arange(40) * 11 % 83)
    table.loc["s39", ["asked", "answered"]] = 1049
    found, report = read(table.to_csv())
    assert found.values[-1, -2:].tolist() == [1049, 1049] and not report.questions
