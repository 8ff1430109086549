"""Under row differences, leaving out a sample leaves out its difference and changes no other."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.exports import methods
from pca_dashboard.model.inference.cross_validation import cross_validate
from pca_dashboard.model.samples import projection
from pca_dashboard.model.variables import relations
from tests.tables import expected_scores, measurements, numbers_of

JUMP = 20  # the row at which every variable rises, and stays there


def series():
    table = measurements(60, groups=("north", "south"))
    table.iloc[JUMP:, 2:] += 100
    return table.assign(name=pd.date_range("2024-01-01", periods=60).strftime("%Y-%m-%d"))


def changes(table):
    return table.select_dtypes("number").diff().iloc[1:]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(out=st.sets(st.integers(0, 59), min_size=1, max_size=30))
def test_the_other_differences_stay_as_they_are_in_any_order_of_the_file(analyse, out):
    shuffled = series().sample(frac=1, random_state=0)
    positions = ",".join(str(row + 1) for row in sorted(out))
    analysis = analyse(shuffled, transform="differences", without_rows=positions)
    assert_allclose(analysis.x, changes(series()).drop(shuffled.index[list(out)], errors="ignore"))


def test_the_jump_goes_and_the_methods_say_how(analyse):
    analysis = analyse(series(), transform="differences", without_rows=str(JUMP + 1))
    assert np.abs(analysis.x).max() < 50
    assert "We took the differences before leaving out 1 sample" in methods.paragraph(analysis)


def test_a_filter_chooses_the_series_for_fitted_and_left_out_rows_alike(analyse):
    analysis = analyse(series(), transform="differences", only=["site: north"], without_rows="21-22")
    north = changes(series()[::2])
    assert_allclose(analysis.x, north.drop(JUMP))
    shown = projection.left_out_rows(analysis)
    assert shown.rows.tolist() == [JUMP] and shown.notes == []
    expected = expected_scores(numbers_of(north.drop(JUMP)), numbers_of(north.loc[[JUMP]]))
    assert_allclose(shown.scores([0, 1]), expected)


def test_a_left_out_row_that_log_cannot_take_is_crossed_with_a_note(analyse):
    table = series()
    table.loc[5, "m2"] = 0
    analysis = analyse(table, transform="log,differences", without_rows="6,21")
    assert_allclose(analysis.x, changes(np.log(table.iloc[:, 2:].drop(5))).drop(JUMP))
    assert any("across 1 left-out sample with a value of 0 or less" in note for note in analysis.notes)


def test_earlier_steps_learn_nothing_from_left_out_rows(analyse):
    table = series()
    table.loc[:39, "m1"] = np.nan
    analysis = analyse(table, transform="differences", without_rows="1-41")
    assert_allclose(analysis.x, changes(table).loc[41:])


def test_a_gap_in_a_left_out_row_is_a_gap_in_the_next_difference(analyse):
    table = series()
    table.loc[JUMP, "m1"] = np.nan
    analysis = analyse(table, transform="differences", without_rows="21", missing="drop")
    assert_allclose(analysis.x, changes(table).dropna())


def test_an_empty_row_is_crossed_by_fitted_left_out_and_new_rows(analyse):
    table = series()
    table.iloc[JUMP - 1, 2:] = np.nan
    analysis = analyse(table, transform="differences", without_rows="21", rows=analyse(table).origin.id)
    expected = changes(table.dropna())
    assert_allclose(analysis.x, expected.drop(JUMP))
    assert_allclose(projection.left_out_rows(analysis).values, expected.loc[[JUMP]])
    assert_allclose(projection.new_rows(analysis).values, expected)


def test_the_held_out_error_and_left_out_variables_do_not_see_the_jump(analyse):
    calm = series()
    calm.iloc[JUMP:, 2:] -= 100
    view = {"transform": "differences", "without_rows": "21", "without_variables": "5"}
    with_jump, without = analyse(series(), **view), analyse(calm, **view)
    assert_allclose(cross_validate(with_jump.fit).error, cross_validate(without.fit).error)
    scores, own = with_jump.components.scores([0])[:, 0], changes(calm).m5.drop(JUMP)
    assert_allclose(relations.supplementary(with_jump, [0]).values, np.corrcoef(own, scores)[0, 1])


@pytest.mark.parametrize("out", ["1-60", "2-60", "3-60"])
def test_too_few_differences_are_refused(analyse, out):
    with pytest.raises(CannotAnalyse, match=r"at least 2 samples.*left out"):
        _ = analyse(series(), transform="differences", without_rows=out).x
