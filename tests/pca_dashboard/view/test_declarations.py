import pytest

from pca_dashboard.editing.carry_over import without_positions
from pca_dashboard.errors import UserError
from pca_dashboard.view import FitSettings, View
from pca_dashboard.view.declarations import Affects, ColumnUse, Text


def test_every_setting_that_names_one_column_says_what_it_does_with_it():
    """Without that, it would keep a column's old name in another reading."""
    one_column = {name for name in View.settings_that_declare(Text.COLUMN) if View.default_of(name) != ()}
    assert one_column == {name for use in ColumnUse for name in View.settings_that_declare(use)}
    assert {"colour", "adjust", "unit"} <= one_column


def test_a_setting_that_changes_the_fit_or_the_axes_ends_a_zoom():
    looks_only = set(View.settings_that_declare(Affects.LOOKS_ONLY))
    assert looks_only.isdisjoint([*FitSettings.model_fields, "x", "y", "flip", "rotation", "biplot", "rows"])
    assert {"colour", "level", "labels"} <= looks_only


def test_positions_are_cleared_and_all_else_stays():
    kept = "k=3&flip=2&colour=site&level=0.99&rows=abc"
    positions = "without_rows=3&without_variables=1&selected=4&sample=4&zoom=0,1,0,1&selections=5:Odd"
    assert without_positions(View.from_query(f"{kept}&{positions}")) == View.from_query(kept)


def test_a_setting_is_named_as_in_a_link_and_its_attribute_in_full():
    view = View.from_query("rows=abc&level=0.99")
    assert (
        (view.new_rows_id, view.confidence)
        == ("abc", 0.99)
        == (view.value_of("rows"), view.value_of("level"))
    )
    assert view.query().endswith("&level=0.99&rows=abc")
    assert view.changes_from(View()) == {"level": 0.99, "rows": "abc"}
    assert view.without("rows", "level") == View()
    with pytest.raises(UserError, match=r"“level” cannot be “2”\. It must be less than 1"):
        view.changed(level="2")
    with pytest.raises(UserError, match="no setting called “confidence”"):
        View.from_query("confidence=0.9")
