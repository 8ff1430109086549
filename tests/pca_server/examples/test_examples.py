import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.variables import relations
from pca_server.examples import open_example
from pca_server.stored import StoredView


@pytest.fixture
def example(services):
    return lambda name, **changes: StoredView(services, *open_example(services, name)).analysis.changed(
        **changes
    )


def test_an_example_is_stored_once(services):
    assert open_example(services, "survey")[0].id == open_example(services, "survey")[0].id


def test_the_textbook_tables_give_the_textbook_figures(example):
    grades = example("grades")
    assert_allclose(grades.fit.model.explained_ratio, [0.9518791, 0.0344102, 0.0127550, 0.0009556], atol=1e-7)
    assert_allclose(grades.components.scores(range(2))[0], [-2.161412, 0.414977], atol=1e-6)
    assert_allclose(
        example("survey").fit.model.eigenvalues, [2.430291, 0.961202, 0.464670, 0.143836], atol=1e-6
    )
    cement = example("cement", scale=False).fit.model
    assert_allclose(cement.eigenvalues, [517.7969, 67.4964, 12.4054, 0.2372], atol=1e-4)


def test_iris_gives_the_standard_deviations_of_prcomp(example):
    assert_allclose(
        np.sqrt(example("iris").fit.model.eigenvalues),
        [1.7083611, 0.9560494, 0.3830886, 0.1439265],
        atol=1e-7,
    )


def test_the_cities_lie_nearly_flat(example):
    cities = example("cities")
    london, paris = (cities.table.variables.index(name) for name in ("London", "Paris"))
    assert cities.table.values[london, paris] == pytest.approx(344, abs=3)
    assert distance_map(cities).goodness_of_fit[0] > 0.99


def test_the_clouds_first_component_holds_about_76_percent(example):
    cloud = example("cloud")
    assert cloud.x.shape == (1000, 2)
    assert_allclose(cloud.x.mean(axis=0), [10, 13], atol=0.2)
    assert cloud.fit.model.explained_ratio[0] == pytest.approx(5.3 / 7, abs=0.015)


def test_the_synthetic_tissues_are_wide_named_as_such_and_separate(example):
    tissues = example("tissues")
    assert tissues.x.shape[1] == 18_000 and "synthetic" in tissues.origin.dataset.upload.name
    assert tissues.table.groups["Tissue"].nunique() == 8
    assert relations.eta_squared(tissues, [0, 1]).values.min() > 0.9
