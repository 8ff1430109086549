import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.samples import outliers, projection
from tests.tables import expected_scores, measurements, numbers_of

FIRST, SECOND = measurements(), measurements(9, seed=5)


def test_new_rows_take_the_first_files_transform_and_match_by_name(analyse):
    shuffled = (
        SECOND[["m5", "name", "m3", "m1", "m4", "m2"]]
        .rename(columns={"m1": "M1"})
        .assign(extra=np.arange(9) % 4 * 1.5)
    )
    analysis = analyse(FIRST, transform="log", rows=analyse(shuffled).origin.id)
    expected = expected_scores(np.log(numbers_of(FIRST)), np.log(numbers_of(SECOND)))
    assert_allclose(projection.new_rows(analysis).scores([0, 1]), expected, atol=1e-9)


def test_new_rows_keep_the_first_files_most_variable_after_a_row_wise_transform(analyse):
    def snv(x):
        return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, ddof=1, keepdims=True)

    fitted, new = snv(numbers_of(FIRST)), snv(numbers_of(SECOND))
    kept = np.sort(np.argsort(-fitted.var(axis=0))[:3])
    analysis = analyse(FIRST, transform="snv", top=3, rows=analyse(SECOND).origin.id)
    expected = expected_scores(fitted[:, kept], new[:, kept])
    assert_allclose(projection.new_rows(analysis).scores([0, 1]), expected, atol=1e-9)


def test_new_rows_are_brought_to_the_first_files_smallest_total(analyse):
    depth = numbers_of(FIRST).sum(axis=1).min()
    fitted, new = (
        np.log2(x / x.sum(axis=1, keepdims=True) * depth + 2) for x in map(numbers_of, (FIRST, SECOND))
    )
    analysis = analyse(FIRST, transform="logdepth", rows=analyse(SECOND).origin.id)
    assert_allclose(projection.new_rows(analysis).scores([0, 1]), expected_scores(fitted, new), atol=1e-9)


def test_files_without_headers_match_by_position(analyse):
    bare = [table.iloc[:, 2:].to_csv(index=False, header=False) for table in (FIRST, SECOND)]
    analysis = analyse(bare[0], rows=analyse(bare[1]).origin.id)
    expected = expected_scores(numbers_of(FIRST), numbers_of(SECOND))
    assert_allclose(projection.new_rows(analysis).scores([0, 1]), expected, atol=1e-9)
    narrow = analyse(SECOND.iloc[:, 2:5].to_csv(index=False, header=False))
    with pytest.raises(CannotAnalyse, match="3 variables and the first file has 5"):
        projection.new_rows(analysis.changed(rows=narrow.origin.id))


def test_missing_columns_are_named(analyse):
    analysis = analyse(FIRST, rows=analyse(SECOND.drop(columns=["m2", "m4"])).origin.id)
    with pytest.raises(CannotAnalyse, match="lack 2 variables of the fit: m2 and m4"):
        projection.new_rows(analysis)


def test_a_gap_in_a_new_row_is_filled_and_noted(analyse):
    gappy = SECOND.copy()
    gappy.loc[0, "m2"] = np.nan
    analysis = analyse(FIRST, rows=analyse(gappy).origin.id)
    aligned = projection.new_rows(analysis)
    assert aligned.values[0, 1] == pytest.approx(SECOND.loc[0, "m2"], abs=2)
    assert aligned.notes == ["Filled 1 missing cell of the projected rows from the model."]
    assert len(projection.new_rows(analysis.changed(missing="drop")).rows) == 8


def test_rows_left_out_are_projected_on_the_fit_without_them(analyse):
    analysis, x = analyse(FIRST, without_rows="1-3"), numbers_of(FIRST)
    assert_allclose(
        projection.left_out_rows(analysis).scores([0, 1]), expected_scores(x[3:], x[:3]), atol=1e-9
    )


def test_fitted_and_new_rows_have_their_own_t2_limits(analyse):
    analysis = analyse(FIRST, rows=analyse(SECOND).origin.id)
    new = outliers.projected_distances(analysis, projection.new_rows(analysis), 0.99)
    assert new.t2_limit == pytest.approx(2 * (60**2 - 1) / (60 * 58) * stats.f.ppf(0.99, 2, 58))
    assert outliers.fitted_distances(analysis, 0.99).t2_limit == pytest.approx(
        59**2 / 60 * stats.beta.ppf(0.99, 1, 28.5)
    )


@pytest.mark.parametrize(
    ("settings", "note"), [({"center": False}, "centring is off"), ({"k": 5}, "no residual")]
)
def test_an_undefined_limit_is_none_with_a_note(analyse, settings, note):
    found = outliers.fitted_distances(analyse(FIRST, **settings), 0.95)
    assert found.q_limit is None and note in found.notes[0]


@pytest.mark.parametrize(
    ("transform", "bad", "reason"),
    [
        ("log", [0, 1, 2, 3, 4], "no logarithm"),
        ("logcpm", [0] * 5, "no counts"),
        ("logdepth", [0] * 5, "no counts"),
        ("snv", [3] * 5, "all equal"),
    ],
)
def test_a_row_that_the_transform_cannot_take_is_skipped_and_named(analyse, transform, bad, reason):
    def spoiled(table):
        return table.assign(
            **{f"m{j + 1}": table[f"m{j + 1}"].mask(table.name == "s2", bad[j]) for j in range(5)}
        )

    second = analyse(spoiled(SECOND)).origin.id
    analysis = analyse(
        spoiled(FIRST), transform=transform, without_rows="1-2", show_left_out=True, rows=second
    )
    left_out, new = projection.shown(analysis)
    assert left_out.samples.tolist() == ["s1"] and new.samples.tolist() == SECOND.name.drop(1).tolist()
    for noun, note in zip(("left-out row", "new row"), projection.notes(analysis), strict=True):
        assert f"1 {noun}" in note and reason in note and note.endswith(": s2.")


def test_under_differences_rows_with_no_predecessor_or_no_date_are_named(analyse):
    dated = SECOND.assign(date=[f"2024-01-{day}" if day != 15 else "" for day in range(19, 10, -1)])
    analysis = analyse(FIRST, transform="differences", without_rows="1", show_left_out=True)
    notes = projection.notes(analysis.changed(rows=analyse(dated).origin.id))
    assert [note.split(": ")[-1] for note in notes] == ["s1.", "s5 and s9."]
