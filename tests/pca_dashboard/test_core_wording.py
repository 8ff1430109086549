from unittest.mock import Mock

import numpy as np
import pytest

from pca_core.errors import Cause, DataError
from pca_core.inference.rank_rules import Verdict
from pca_dashboard import core_wording
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.distance_map import distance_map
from tests.tables import measurements


@pytest.mark.parametrize("cause", Cause)
def test_every_cause_of_a_refusal_has_a_sentence(cause):
    text = core_wording.refusal(DataError(cause, row=1, column=2, value=-3, shape=(4, 5)))
    assert text.endswith(".") and "{" not in text


@pytest.mark.parametrize("verdict", Verdict)
def test_every_verdict_on_k_has_a_sentence(verdict):
    text = core_wording.reason_for(Mock(k=2, verdict=verdict))
    assert text.endswith(".") and "{" not in text


def test_the_reason_for_no_intervals_counts_samples_or_units():
    assert core_wording.why_no_intervals(150, 4, of_units=False) is None
    assert "With 5 samples" in core_wording.why_no_intervals(5, 3, of_units=False)
    assert "401 variables and only 20 units" in core_wording.why_no_intervals(20, 401, of_units=True)


@pytest.mark.parametrize(
    ("failing", "ask"),
    [
        ("pca_dashboard.model.fit.decompose", lambda analysis: analysis.fit),
        ("pca_dashboard.model.components.rotate", lambda analysis: analysis.components),
        ("pca_core.fit.mds.euclidean_mds", distance_map),
    ],
)
def test_a_failure_of_lapack_is_a_refusal_and_no_fault(analyse, monkeypatch, failing, ask):
    monkeypatch.setattr(failing, Mock(side_effect=np.linalg.LinAlgError("SVD did not converge")))
    with pytest.raises(CannotAnalyse, match="The computation did not converge"):
        ask(analyse(measurements(), rotation="varimax"))
