import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.decomposition import PCA as ScikitPCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_core import PCA
from tests.pca_core.examples import SURVEY, planted


@pytest.mark.parametrize("shape", [(60, 8), (8, 60), (6000, 50)])
def test_it_stands_in_for_scikit_learn(shape):
    x, new = planted(*shape, 3) + 5, planted(4, shape[1], 3, seed=1)
    ours, theirs = PCA(3), ScikitPCA(3, svd_solver="full")
    assert_allclose(ours.fit_transform(x), theirs.fit_transform(x), atol=1e-9)
    for name in (
        "components_",
        "explained_variance_",
        "explained_variance_ratio_",
        "singular_values_",
        "mean_",
    ):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9)
    scores = theirs.transform(new)
    assert_allclose(ours.transform(new), scores, atol=1e-9)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores), atol=1e-9)


def test_the_divisor_n_gives_the_scores_of_standard_scaler():
    expected = make_pipeline(StandardScaler(), ScikitPCA(2)).fit_transform(SURVEY)
    assert_allclose(PCA(2, scale=True, ddof=0).fit_transform(SURVEY), expected, atol=1e-12)


def test_data_frames_work_and_their_columns_must_stay_in_order():
    frame = pd.DataFrame(SURVEY.astype(int), columns=list("abcd"))
    model = PCA(2)
    assert_allclose(model.fit_transform(frame), ScikitPCA(2).fit_transform(SURVEY), atol=1e-12)
    with pytest.raises(ValueError, match="same names"):
        model.transform(frame[list("dcba")])


def test_it_can_be_cloned_and_used_in_a_pipeline():
    y = SURVEY[:, 0]
    ours = clone(make_pipeline(PCA(), LinearRegression())).set_params(pca__n_components=2).fit(SURVEY, y)
    theirs = make_pipeline(ScikitPCA(2), LinearRegression()).fit(SURVEY, y)
    assert_allclose(ours.predict(SURVEY), theirs.predict(SURVEY))


@pytest.mark.parametrize("wanted", [0, 5, 0.9, "mle"])
def test_an_impossible_number_of_components_is_refused(wanted):
    with pytest.raises(ValueError, match="from 1 to 4"):
        PCA(wanted).fit(SURVEY)


def test_transform_needs_a_fit_and_finite_rows():
    with pytest.raises(ValueError, match="not fitted"):
        PCA().transform(SURVEY)
    with pytest.raises(ValueError, match="finite"):
        PCA().fit(SURVEY).transform([[1, 2, 3, float("nan")]])
