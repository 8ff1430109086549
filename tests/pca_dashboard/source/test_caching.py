import numpy as np
import pytest

from pca_dashboard.prepare.transforms import TRANSFORMS
from pca_dashboard.source.caching import cache_key, cached
from pca_dashboard.view import FitSettings
from pca_dashboard.view.field_types import TRANSFORM_NAMES
from tests.stored import context_of
from tests.tables import measurements

CHANGED = {
    "center": False,
    "scale": False,
    "pareto": True,
    "ddof": 0,
    "missing": "mean",
    "transform": "snv",
    "window": 3,
    "derivative": 2,
    "top": 3,
    "without_rows": "2",
    "without_variables": "2",
    "category": ["site"],
    "only": ["site: north"],
    "adjust": "site",
}


def with_a_missing_value():
    table = measurements()
    table.loc[3, "m1"] = np.nan
    return table


@pytest.mark.parametrize("setting", FitSettings.model_fields)
def test_every_setting_that_changes_the_numbers_changes_the_fits_key(analyse, setting):
    analysis = analyse(with_a_missing_value(), transform="savgol", window=5 if setting == "window" else 3)
    assert cache_key(analysis.changed(**{setting: CHANGED[setting]}).fit) != cache_key(analysis.fit)


def test_a_key_follows_the_dataset_and_not_how_it_is_shown_or_waited_for(analyse):
    one, other = analyse(measurements()), analyse(measurements())
    assert cache_key(context_of(one).changed(k=4, flip="1", colour="").within(60).analysis.fit) == cache_key(
        one.fit
    )
    assert cache_key(other.fit) != cache_key(one.fit)
    assert cache_key(one.changed(flip="1").components) != cache_key(one.components)


def test_scaling_prepares_a_table_again_only_where_values_are_estimated(analyse):
    whole, incomplete = analyse(measurements(), transform="snv"), analyse(with_a_missing_value())
    assert whole.changed(scale=False).x is whole.x
    assert incomplete.changed(scale=False).x[3, 0] != incomplete.x[3, 0]


def test_an_argument_that_has_no_key_is_refused():
    with pytest.raises(TypeError, match="ndarray"):
        cache_key([1, np.zeros(3)])
    assert len({cache_key(value) for value in (1, "1", True, [1], None, "None", ["a,b"], ["a", "b"])}) == 8


def test_a_cached_function_runs_once_for_each_argument_and_may_call_another(analyse):
    calls, source = [], analyse(measurements()).source

    @cached("Doubling")
    def double(source, number):
        calls.append(number)
        return 2 * number

    @cached("Adding")
    def add_one(source, number):
        return double(source, number) + 1

    assert [double(source, 1), double(source, 1), add_one(source, 1), add_one(source, 2)] == [2, 2, 3, 5]
    assert double(source, 2) == 4 and calls == [1, 2]


def test_a_link_can_name_every_transform_and_no_other():
    assert set(TRANSFORM_NAMES) == set(TRANSFORMS)
