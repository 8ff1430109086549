import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.inference.cross_validation import curve_end, folds, squared_errors
from tests.pca_core.examples import blanked, planted


@given(st.integers(0, 50), st.sampled_from([0, 0.15]), st.booleans())
def test_the_errors_are_those_of_a_least_squares_for_each_row_fold_and_k(seed, empty, closed):
    x = planted(40, 15, 3, seed=seed)
    rest, new, columns = x[:34], blanked(x[34:], empty), folds(np.arange(15), 4)
    mean, spread = rest.mean(axis=0), rest.std(axis=0, ddof=1)
    axes, expected = np.linalg.svd((rest - mean) / spread)[2].T, np.zeros(4)
    for row in (new - mean) / spread:
        for fold in columns:
            known = fold.known & ~np.isnan(row)
            for k in range(4):
                predictors = np.column_stack([axes[:, :k], *[1 / spread] * closed])
                scores = np.linalg.lstsq(predictors[known], row[known])[0][:k]
                expected[k] += np.nansum((row - axes[:, :k] @ scores)[fold.held] ** 2)
    model = decompose(rest, scaling="unit", n_components=3)
    assert_allclose(squared_errors(model, new, columns, 1 / spread, closed=closed), expected, rtol=1e-5)


@given(st.lists(st.integers(0, 40), min_size=1), st.integers(1, 9), st.integers(0, 4))
def test_each_place_is_held_out_once_and_nothing_within_its_reach_is_known(places, count, reach):
    places = np.array(places)
    found = folds(places, count, reach)
    assert (np.sum([fold.held for fold in found], axis=0) == 1).all()
    for fold in found:
        assert (np.abs(np.subtract.outer(places[fold.held], places[fold.known])) > reach).all()


def test_the_curve_ends_five_components_past_its_lowest_and_no_sooner_than_at_ten():
    at = np.arange(30.0)
    assert [curve_end(np.abs(at - lowest)) for lowest in (2, 12, 27)] == [10, 17, None]
