import numpy as np
import pytest

from pca_dashboard.editing import edits
from pca_dashboard.errors import UserError
from tests.tables import measurements


def test_a_name_selects_its_sample_and_part_of_one_selects_all_that_have_it(analyse):
    analysis = analyse(measurements(12))
    assert edits.select_named(analysis, " S1 ").selected == "1"
    assert edits.select_named(analysis, "1").selected == "1,10-12"
    with pytest.raises(UserError, match="No sample has"):
        edits.select_named(analysis, ".*")


def test_an_outline_holds_the_points_inside_it_and_not_those_in_its_notch():
    letter_u = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]
    x, y = np.array([[0.5, 2], [1.5, 2], [2.5, 2], [1.5, 0.5], [4, 1]]).T
    assert edits.inside(letter_u, x, y).tolist() == [True, False, True, True, False]
