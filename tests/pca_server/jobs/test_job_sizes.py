"""A small file can ask for much work. Jobs must either avoid it, or be queued by it."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from layouts.tabs.components import stability_of
from pca_core.groups import between_groups
from pca_core.inference import stability
from pca_dashboard.model.groups import clustering
from pca_dashboard.model.samples import projection
from pca_dashboard.model.variables import variable_order
from pca_dashboard.model.variables.heat_map import heat_map
from pca_server.jobs.runner import JobRunner
from tests.tables import measurements

ROWS, CATEGORIES, LEVELS = 400, 3, 50
EXPANDED = ROWS * (2 + CATEGORIES * LEVELS)


def peak_bytes(compute):
    tracemalloc.start()
    try:
        return compute(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_confounding_takes_no_memory_for_pairs_of_levels_that_never_meet():
    subjects = np.arange(8000) // 2
    share, peak = peak_bytes(lambda: between_groups.confounding(subjects // 2, subjects))
    assert share == pytest.approx(1)  # each subject lies within one family
    assert peak < 200 * len(subjects)


def test_the_smallest_p_takes_no_memory_for_groups_that_a_stratum_lacks():
    subjects = np.arange(8000) // 2
    codes = subjects % 100
    codes[1] = 1  # the only subject whose two samples can be swapped to any effect
    smallest, peak = peak_bytes(lambda: between_groups.smallest_p(codes, subjects))
    assert smallest == pytest.approx(1 / 2)
    assert peak < 200 * len(subjects)


@pytest.fixture
def sizes(monkeypatch):
    """The size of each job that was asked for, by the name of its function."""
    found, result = {}, JobRunner.result

    def recorded(runner, job, deadline):
        found[job.key.split("(")[0].rsplit(".")[-1]] = job.cells
        return result(runner, job, deadline)

    monkeypatch.setattr(JobRunner, "result", recorded)
    return found


def with_many_levels():
    random, table = np.random.default_rng(0), measurements(ROWS, 2).drop(columns="site")
    for name in ("farm", "breed", "feed"):
        table[name] = [f"{name} {level}" for level in random.permutation(ROWS) % LEVELS]
    return table


@pytest.fixture
def expanded(analyse):
    return analyse(with_many_levels(), category=["farm", "breed", "feed"])


def test_jobs_on_categories_are_sized_with_a_column_for_each_level(expanded, sizes):
    expanded.components.scores([0])
    expanded.suggestion()
    assert sizes["_decomposition"] == sizes["_scores"] == sizes["suggestion"] == EXPANDED


def test_preparing_is_sized_by_the_levels_before_they_are_expanded(expanded, sizes):
    assert expanded.x.size == sizes["prepare"] == EXPANDED


def test_new_rows_are_sized_by_their_own_number_and_the_fits_width(analyse, expanded, sizes):
    new = analyse(with_many_levels().head(100))
    projection.new_rows(expanded.changed(rows=new.origin.id)).scores([0])
    assert sizes["_prepare"] == sizes["_scores"] == EXPANDED // 4


def test_associations_are_sized_by_the_pairs_of_levels(analyse, sizes):
    analysis = analyse(with_many_levels().head(80), category=["farm", "breed", "feed"])
    variable_order.correlations(analysis.fit, 2)
    assert sizes["correlations"] == analysis.x.shape[1] ** 2


def test_a_tree_is_sized_by_the_pairs_of_samples(analyse, sizes):
    fit = analyse(measurements(200, 3)).fit
    heat_map(fit, 2)
    clustering.tree(fit, 2)
    assert sizes["tree"] == sizes["heat_map"] == 200 * 199 / 2


@pytest.mark.parametrize(
    ("settings", "is_resampled"),
    [
        ({"k": 50}, True),
        ({"k": 5, "rotation": "oblimin"}, True),
        ({"k": 50, "rotation": "oblimin"}, False),
        ({"k": 50, "rotation": "oblimin", "intervals": True}, True),
    ],
)
def test_many_rotated_components_are_resampled_only_on_request(analyse, monkeypatch, settings, is_resampled):
    class Started(Exception):
        pass

    def start(*_, **__):
        raise Started

    monkeypatch.setattr(stability, "bootstrap", start)
    analysis = analyse(
        pd.DataFrame(np.random.default_rng(0).normal(size=(100, 60))).add_prefix("v"), **settings
    )
    if is_resampled:
        with pytest.raises(Started):
            stability_of(analysis)
    else:
        assert stability_of(analysis) is None
