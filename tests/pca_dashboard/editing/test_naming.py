import numpy as np
import pandas as pd
import pytest

from pca_dashboard.editing.naming import move_names
from pca_dashboard.errors import UserError
from pca_dashboard.results import sheets
from pca_dashboard.view import View
from pca_server.uploads.carrying import view_for_reading
from pca_server.uploads.rereading import reread
from tests.stored import context_of
from tests.tables import measurements


def two_blocks():
    """Scaled, the three of a make PC1. Unscaled, the two of b do, and b2 has the larger weight."""
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 2))[:, [0, 0, 0, 1, 1]] + random.normal(
        0, [0.2, 0.2, 0.2, 0.1, 0.1], (200, 5)
    )
    return pd.DataFrame(values * [1, 1, 1, 5, -9], columns=["a1", "a2", "a3", "b1", "b2"])


@pytest.mark.parametrize("flip", ["", "2"])
def test_names_move_with_their_components_and_keep_their_direction(analyse, flip):
    old = analyse(two_blocks(), names=["1:A", "2:B"], flip=flip)
    view, said = move_names(old, old.changed(scale=False))
    assert view.named == {0: "B", 1: "A"} and len(said) == 2
    before, after = old.components.scores([0, 1]), old.changed(**view.model_dump()).components.scores([1, 0])
    assert all(np.corrcoef(before[:, j], after[:, j])[0, 1] > 0.95 for j in (0, 1))


def test_a_name_stays_through_a_small_change_and_goes_with_its_variables(analyse):
    old = analyse(two_blocks(), names=["1:A", "2:B"])
    assert move_names(old, old.changed(without_rows="1-5"))[0].named == {0: "A", 1: "B"}
    view, said = move_names(old, old.changed(without_variables="4-5"))
    assert view.named.get(0) == "A" and 1 not in view.named and "“B”, so that name is dropped" in said[0]


def test_a_general_component_does_not_lend_its_name_to_one_of_its_parts(analyse):
    random = np.random.default_rng(0)
    traits = random.normal(size=(300, 4)) + 0.5 * random.normal(size=(300, 1))
    old = analyse(
        pd.DataFrame(np.repeat(traits, 3, axis=1) + random.normal(0, 0.5, (300, 12))).add_prefix("q"),
        names=["1:All"],
    )
    assert move_names(old, old.changed(without_variables="4-12"))[0].named == {}
    assert move_names(old, old.changed(without_variables="1,4,7,10"))[0].named == {0: "All"}


def test_a_name_survives_differences_and_twice_the_variables(analyse):
    series = analyse(two_blocks().cumsum(), names=["1:A"], without_variables="4-5")
    assert move_names(series, series.changed(transform="differences"))[0].named == {0: "A"}
    genes = analyse(measurements(30, 200), names=["1:Site"], top=50)
    assert move_names(genes, genes.changed(top=200))[0].named


def test_names_go_to_another_reading_by_their_loadings(analyse, services):
    old = analyse(two_blocks(), names=["2:B"])
    roles = {"a1": "ignored", "a2": "ignored"}
    for changes, named in (({"roles": roles}, {0: "B"}), ({"transpose": True}, {})):
        view, _ = view_for_reading(context_of(old), reread(services, old.origin.dataset, changes))
        assert view.named == named


def test_no_two_columns_of_an_export_get_the_same_heading(analyse):
    analysis = analyse(measurements(), k=5, names=["1:Site", "2:PC1", "3:Size", "4:size", "5:Shape"])
    assert sheets.scores(analysis).header[2:] == [
        "Site (PC1)",
        "PC1 (PC2)",
        "Size (PC3)",
        "size (PC4)",
        "Shape",
    ]


@pytest.mark.parametrize("entry", ["Size", "0:Size", "1:", f"1:{'x' * 41}", "1:a\nb"])
def test_a_malformed_name_is_refused_with_an_example(entry):
    with pytest.raises(UserError, match="as 1:Size"):
        View.parse({"names": [entry]})
