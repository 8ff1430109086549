import numpy as np
import pytest

from pca_core import cancellation
from pca_core.cancellation import cancellable, checkpoint
from pca_core.decomposition import decompose
from pca_core.fit import solvers
from pca_core.fit.moments import moments_and_scatter


class Cancelled(Exception):
    pass


def cancel():
    raise Cancelled


@pytest.mark.parametrize(
    "solve",
    [solvers.by_qr, solvers.by_gram, solvers.by_lanczos, lambda x, *_: moments_and_scatter(x)],
    ids=["qr", "gram", "lanczos", "covariance"],
)
def test_every_solver_can_be_cancelled(solve, monkeypatch):
    x = np.random.default_rng(0).normal(size=(50, 40))
    model = decompose(x)
    monkeypatch.setattr(cancellation, "CHECK_INTERVAL", 0)
    with pytest.raises(Cancelled), cancellable(cancel):
        solve(x, model, 2)
    checkpoint()  # outside the block, nothing is cancelled
