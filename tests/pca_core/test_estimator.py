import subprocess
import sys

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.decomposition import PCA as ScikitPCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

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


@pytest.mark.parametrize("wanted", [0, 5, 1.0, 1.5, "mle"])
def test_an_impossible_number_of_components_is_refused(wanted):
    with pytest.raises(ValueError, match="from 1 to 4"):
        PCA(wanted).fit(SURVEY)


def test_transform_needs_a_fit_and_finite_rows():
    with pytest.raises(ValueError, match="not fitted"):
        PCA().transform(SURVEY)
    with pytest.raises(ValueError, match="finite"):
        PCA().fit(SURVEY).transform([[1, 2, 3, float("nan")]])


@pytest.mark.filterwarnings("ignore:Estimator PCA does not inherit")
@pytest.mark.parametrize("model", [PCA(), PCA(0.9, scale=True, whiten=True)], ids=repr)
def test_scikit_learns_estimator_checks_pass(model):
    results = estimator_checks.check_estimator(model, on_skip=None)
    assert len(results) > 40
    assert {one["check_name"] for one in results if one["status"] != "passed"} == {"check_array_api_input"}


@pytest.mark.parametrize(
    "check",
    [
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_global_output_transform_pandas",
        "check_global_set_output_transform_polars",
    ],
)
def test_its_checks_of_names_and_data_frames_pass(check):
    getattr(estimator_checks, check)("PCA", PCA())


def test_it_can_end_a_pipeline_that_gives_data_frames():
    frame = pd.DataFrame(SURVEY, [f"p{i}" for i in range(len(SURVEY))], list("abcd"))
    ours, theirs = (
        clone(make_pipeline(StandardScaler(), last).set_output(transform="pandas")).fit(frame)
        for last in (PCA(2), ScikitPCA(2))
    )
    pd.testing.assert_frame_equal(ours.transform(frame), theirs.transform(frame))
    assert ours[-1].feature_names_in_.tolist() == list("abcd")
    check_is_fitted(ours)
    with pytest.raises(NotFittedError):
        check_is_fitted(PCA())
    assert not hasattr(ours[-1].fit(SURVEY), "feature_names_in_")


@pytest.mark.parametrize("share", [0.3, 0.8, 0.95, 0.9999])
def test_a_share_and_whitening_give_scikit_learns_scores(share):
    x = planted(60, 8, 3)
    ours, theirs = PCA(share, whiten=True), ScikitPCA(share, whiten=True, svd_solver="full")
    assert_allclose(ours.fit_transform(x), scores := theirs.fit_transform(x), atol=1e-9)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores), atol=1e-9)


def test_it_works_without_loading_scikit_learn_or_pandas():
    code = "import sys, pca_core; pca_core.PCA(1).fit_transform([[1, 2], [3, 5]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "pca_core" in loaded.split() and {"sklearn", "pandas"}.isdisjoint(loaded.split())
