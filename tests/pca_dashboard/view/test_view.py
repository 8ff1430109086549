from urllib.parse import parse_qs

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.errors import NotFound, UserError
from pca_dashboard.view import View, positions
from tests.tables import measurements

views = st.builds(
    View,
    center=st.booleans(),
    ddof=st.integers(0, 1),
    k=st.integers(0, 60),
    colour=st.none() | st.text(max_size=12),
    hide=st.lists(st.text(max_size=5), max_size=3).map(tuple),
    map_flip=st.sampled_from([None, "", "2"]),
    labels=st.none() | st.integers(0, 200),
    threshold=st.floats(0.01, 1),
    selected=st.sampled_from(["", "3", "1-4,9"]),
)


@given(views)
def test_a_view_survives_its_link(view):
    assert View.from_query(view.query()) == view


def test_a_link_spells_out_k_and_the_fit_even_at_their_defaults():
    assert parse_qs(View().query()) == {
        "center": ["1"],
        "scale": ["1"],
        "pareto": ["0"],
        "ddof": ["1"],
        "missing": ["iterative"],
        "transform": ["none"],
        "top": ["0"],
        "k": ["2"],
    }


def test_only_settings_that_change_the_numbers_belong_to_the_fit():
    assert (
        View(k=5, colour="a", x=3, flip="1").fit_settings == View().fit_settings != View(ddof=0).fit_settings
    )


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("k=banana", "“k” cannot be “banana”"),
        ("k=-1", "It must be 0 or more"),
        ("center=maybe", "0 or 1"),
        ("missing=guess", "'iterative', 'mean' or 'drop'"),
        ("rotation=quartimax", "'promax' or 'oblimin'"),
        ("transform=log,sqrt", "up to 8 of these with commas: log, log1p"),
        ("window=10", "It must be an odd number"),
        ("level=nan", "“level”"),
        ("selected=1;2", "3,7-9"),
        ("zoom=1e999,2,3,4", "“zoom”"),
        ("top=many", "“Keep the N most variable” cannot be “many”. It must be a whole number."),
        ("span=a-b", "“Range” cannot be “a-b”. It must be positions such as 5-20."),
        ("sacle=0", "no setting called “sacle”"),
    ],
)
def test_a_nonsense_setting_is_named(query, named):
    with pytest.raises(UserError, match=named):
        View.from_query(query)


def test_the_first_releases_varimax_is_a_rotation():
    assert [View.from_query(f"varimax={on}").rotation for on in "01"] == ["none", "varimax"]


def test_what_a_mail_program_adds_to_a_link_is_ignored():
    assert View.from_query("?k=3&utm_source=mail&fbclid=1") == View(k=3)


def test_short_lists_are_ranges_and_long_ones_are_stored(analyse):
    analysis = analyse(measurements(200))
    few, many = np.isin(np.arange(200), [2, 6, 7, 8]), np.arange(200) % 2 == 0
    assert analysis.written(few) == "3,7-9"
    assert len(analysis.written(many)) == 33
    assert (analysis.row_mask(analysis.written(many)) == many).all()
    with pytest.raises(NotFound, match="selection"):
        analyse(measurements(200)).row_mask(analysis.written(many))


@given(st.lists(st.booleans(), min_size=1, max_size=60))
def test_ranges_give_back_the_same_positions(marks):
    text = positions.write(np.array(marks), None)
    assert positions.from_ranges(text, len(marks)).tolist() == marks
