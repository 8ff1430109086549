import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.advice.outlier_verdict import verdict
from pca_dashboard.model.samples import outliers, projection
from tests.tables import measurements


@pytest.fixture
def random():
    return np.random.default_rng(0)


def two_traits(random, n, p=10):
    return random.normal(size=(n, 2))[:, np.arange(p) % 2] + 0.8 * random.normal(size=(n, p))


def framed(x, **columns):
    labels = pd.DataFrame({"name": [f"s{i}" for i in range(len(x))], **columns})
    return labels.join(pd.DataFrame(x).add_prefix("m"))


def with_gaps(random, x, share):
    return np.where(random.random(x.shape) < share, np.nan, x)


def days(codes):
    return [f"day {code}" for code in codes]


def projected(analyse, first, second, **settings):
    analysis = analyse(first, rows=analyse(second).origin.id, **settings)
    return outliers.projected_distances(analysis, projection.new_rows(analysis), 0.95)


@pytest.mark.parametrize("missing", ["iterative", "mean"])
def test_one_q_limit_serves_rows_with_few_and_with_many_gaps(analyse, random, missing):
    first = framed(with_gaps(random, two_traits(random, 2000), 0.25))
    shares = np.repeat([0, 0.4], 3000)[:, None]
    second = framed(with_gaps(random, two_traits(random, 6000), shares))
    new = projected(analyse, first, second, missing=missing)
    fitted = outliers.fitted_distances(analyse(first, missing=missing), 0.95)
    alarms = [new.q[:3000] > new.q_limit, new.q[3000:] > new.q_limit, fitted.q > fitted.q_limit]
    assert_allclose([np.mean(some) for some in alarms], 0.05, atol=0.02)


def test_the_estimated_cells_of_a_wide_table_do_not_narrow_the_limit_for_new_rows(analyse, random):
    def rate():
        first, second = with_gaps(random, two_traits(random, 30, 200), 0.3), two_traits(random, 100, 200)
        new = projected(analyse, framed(first), framed(second))
        return np.mean(new.q > new.q_limit)

    assert np.mean([rate() for _ in range(8)]) < 0.1


def test_the_limits_serve_new_rows_of_small_and_of_large_batches(analyse, random):
    old, new = np.repeat(np.arange(48), [2] * 40 + [60] * 8), np.arange(7200) % 48
    shifts = 3 * random.normal(size=(48, 10))
    first, second = (framed(two_traits(random, len(one)) + shifts[one], day=days(one)) for one in (old, new))
    found = projected(analyse, first, second, adjust="day")
    for alarms in (found.t2 > found.t2_limit, found.q > found.q_limit):
        assert_allclose([alarms[new < 40].mean(), alarms[new >= 40].mean()], 0.05, atol=0.025)


def test_a_wrong_cell_does_not_make_outliers_of_the_rest_of_its_batch(analyse, random):
    x = 30 + two_traits(random, 80)
    x[6, 2] *= 100
    analysis = analyse(framed(x, day=days(np.arange(80) // 4)), adjust="day")
    assert np.flatnonzero(outliers.outlier_mask(analysis)).tolist() == [6]


def test_an_estimated_cell_has_no_share_in_either_distance(analyse):
    analysis, estimated = analyse(measurements()), np.arange(5) == 1
    shares = outliers.contributions(analysis, np.array([50, 900, 52, 49, 55.0]), estimated)
    assert not shares[:, 1].any()
    assert_allclose(shares.sum(axis=1), 1)


def test_a_row_with_too_few_values_for_a_q_is_counted_in_a_note(analyse):
    table = measurements()
    table.loc[4, ["m1", "m2", "m3"]] = np.nan
    found = outliers.fitted_distances(analyse(table), 0.95)
    assert found.q[4] == 0 and found.notes[0].startswith("Q cannot be judged for 1 sample,")


def test_the_verdict_names_the_wrong_cell_and_the_usual_values(analyse):
    table = measurements(30).assign(m3=np.random.default_rng(0).permutation(30) + 100.5)
    table.loc[table.m3.idxmax(), ["name", "m3"]] = "odd", 129_500
    found = verdict(analyse(table))
    assert found.summary == "1 outlier, set far apart from the rest of the 30 samples: odd."
    assert found.cells == ["In “odd”, “m3” is 129,500, where most lie from 105.5 to 124.5."]


def test_the_verdict_says_no_more_than_was_tested(analyse, random):
    assert "too few to rule one out" in verdict(analyse(measurements(7))).summary
    assert verdict(analyse(measurements(), center=False)) is None
    skewed = verdict(analyse(framed(np.exp(0.4 * two_traits(random, 600)))))
    assert skewed.count == 0 and "Not set apart, but farther out than normal" in skewed.summary
