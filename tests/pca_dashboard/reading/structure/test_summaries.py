"""Rows that tell of other rows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_dashboard.reading.structure.summaries import find_sums

VALUES = np.random.default_rng(0).uniform(20, 90, (9, 4)).round(1)
COUNTS = np.random.default_rng(1).integers(50, 900, (9, 4))
MEAN, SD = VALUES.mean(axis=0), VALUES.std(axis=0, ddof=1)


def table_of(*parts):
    """Each part is samples, or a name and its row."""
    rows = [
        part for one in parts for part in ([one] if isinstance(one, tuple) else [(None, row) for row in one])
    ]
    lines = (
        ",".join([f"S{at}" if name is None else name, *(f"{round(float(value), 2):g}" for value in row)])
        for at, (name, row) in enumerate(rows)
    )
    return "\n".join(["name,a,b,c,d", *lines])


@pytest.mark.parametrize(
    "below",
    [
        [("Mean", MEAN), ("SD", SD), ("CV (%)", 100 * SD / MEAN)],
        [("%RSD", 100 * SD / MEAN)],
        [("평균", MEAN), ("표준편차", SD), ("변동계수", SD / MEAN)],
        [("Keskiarvo", MEAN), ("Hajonta", SD), ("Pienin", VALUES.min(axis=0))],
        [("Mean", MEAN), ("Std. Dev.", SD * 1.01), ("n", [9] * 4)],
        [("LOD", [0.5, 1, 0.2, 0.1]), ("LOQ", [1.5, 3, 0.6, 0.3])],
        [("Nachweisgrenze (mg/kg)", [0.5, 1, 0.2, 0.1])],
    ],
)
def test_statistics_and_limits_under_a_table_are_left_out(read, below):
    table, report = read(table_of(VALUES, *below))
    assert np.array_equal(table.values, VALUES) and not report.questions
    assert len(read(table_of(VALUES, *below), totals="read")[0].values) == 9 + len(below)


def test_statistics_under_each_group_are_left_out(read):
    parts = [
        one
        for rows in (VALUES[:5], VALUES[5:])
        for one in (rows, ("Mean", rows.mean(0)), ("SD", rows.std(0, ddof=1)))
    ]
    assert np.array_equal(read(table_of(*parts))[0].values, VALUES)


@pytest.mark.parametrize("name", ["Detection Limit", "MDL", "Lower reporting limit", "検出限界"])
def test_limits_above_a_table_are_left_out(read, name):
    text = table_of((name, [0.5, 1, 0.2, 0.1]), VALUES).replace(
        "\nS1,", "\nAnalysis Method,ICP,ICP,XRF,XRF\nS1,"
    )
    assert np.array_equal(read(text)[0].values, VALUES)


def test_a_town_called_lod_stays(read):
    assert len(read(table_of(VALUES, ("Lod", MEAN + 3)))[0].values) == 10


GROUPS = [COUNTS[:2], COUNTS[2:6], COUNTS[6:]]


@pytest.mark.parametrize(
    "parts",
    [
        [one for rows in GROUPS for one in (("Shire", rows.sum(0)), rows)],
        [one for rows in GROUPS for one in (rows, ("Shire", rows.sum(0)))],
        [("Realm", COUNTS.sum(0)), *(one for rows in GROUPS for one in (("Shire", rows.sum(0)), rows))],
        [("Realm", COUNTS.sum(0)), *(one for rows in GROUPS for one in (rows, ("Shire", rows.sum(0))))],
        [one for rows in GROUPS for one in (("Rounded", rows.sum(0) + np.array([1, 0, -1, 1])), rows)],
        [one for rows in GROUPS for one in (("Rate last", rows.sum(0) * [1, 1, 1, 0.3]), rows)],
        [
            ("Realm", COUNTS.sum(0)),
            *(
                one
                for rows in (COUNTS[:4], COUNTS[4:5], COUNTS[5:])
                for one in (("Shire", rows.sum(0)), rows)
            ),
        ],
    ],
)
def test_rows_that_sum_others_are_left_out_whatever_their_name(read, parts):
    table, report = read(table_of(*parts))
    assert np.array_equal(table.values, COUNTS) and not report.questions


def test_sums_are_found_in_a_long_table(read):
    counts = np.random.default_rng(2).integers(50, 900, (3000, 4))
    parts = [one for rows in np.split(counts, 300) for one in (("Shire", rows.sum(0)), rows)]
    assert np.array_equal(read(table_of(*parts))[0].values, counts)


def test_a_sum_of_few_digits_is_a_question(read):
    small = np.array([[9, 8, 0, 1], [7, 12, 1, 0], [15, 9, 2, 2], [11, 14, 0, 3]])
    table, report = read(text := table_of(small, ("Eve", small.sum(0))))
    assert len(table.values) == 4
    assert len(read(text, **report.questions[0].reading)[0].values) == 5


@pytest.mark.parametrize(
    "series", [[1, 2, 3, 4, 5, 6], [0, 1, 2, 5, 10, 20], [1, 2, 4, 8, 16, 32], [1, 2, 3, 5, 10, 15, 20, 25]]
)
def test_a_series_of_standards_has_no_sums(read, series):
    assert len(read(table_of(np.outer(series, [100, 250, 40, 1000])))[0].values) == len(series)


@settings(max_examples=60)
@given(
    st.integers(0, 2**32 - 1), st.integers(5, 300), st.integers(2, 12), st.sampled_from([3, 6, 100, 10_000])
)
def test_unrelated_rows_are_never_surely_sums(seed, rows, columns, top):
    rng = np.random.default_rng(seed)
    values = (rng.lognormal(size=(rows, 1)) * rng.uniform(0, top, (rows, columns))).round()
    found, sure = find_sums(values)
    assert not (found.any() and sure)
