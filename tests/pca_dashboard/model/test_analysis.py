import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.editing import edits
from pca_dashboard.errors import UserError
from pca_dashboard.model import fit as fit_module
from pca_dashboard.model.components import distinct_axes
from pca_dashboard.source.runner import Pending
from tests.stored import context_of
from tests.tables import lapack_pca, measurements, numbers_of


def test_display_settings_never_refit(analyse, monkeypatch):
    first, fits = analyse(measurements()), []
    real = fit_module.decompose
    monkeypatch.setattr(fit_module, "decompose", lambda *a, **k: fits.append(k) or real(*a, **k))
    for changes in ({}, {"colour": "m1"}, {"label": ""}, {"x": 3}, {"flip": "1"}, {"k": 4}):
        assert first.changed(**changes).fit.model.rank == 5
    assert len(fits) == 1
    assert first.changed(scale=False).fit.model.scaling == "none"
    assert len(fits) == 2


def test_one_slow_fit_does_not_hold_up_another_visitor(analyse, monkeypatch):
    slow, quick = analyse(measurements(seed=1), ddof=0), analyse(measurements(seed=2))
    started, release, real = threading.Event(), threading.Event(), fit_module.decompose

    def stalling(x, **options):
        if options["ddof"] == 0:
            started.set()
            assert release.wait(60)
        return real(x, **options)

    monkeypatch.setattr(fit_module, "decompose", stalling)
    waiter = threading.Thread(target=lambda: slow.fit.model)
    waiter.start()
    assert started.wait(60)
    with pytest.raises(Pending, match="Finding the components"):
        _ = context_of(slow).within(0).analysis.fit.model
    assert quick.fit.model.rank == 5 and waiter.is_alive()
    release.set()
    waiter.join()


def test_a_flip_mirrors_scores_axes_and_intervals_together(analyse):
    plain = analyse(measurements())
    flipped = plain.changed(flip="2")
    _, axes, scores = lapack_pca(numbers_of(measurements()))
    assert_allclose(flipped.components.scores(range(2)), scores * [1, -1], atol=1e-9)
    assert_allclose(flipped.components.axes([0, 1]), axes * [1, -1], atol=1e-9)
    assert_allclose(
        flipped.components.intervals().loadings_low[:, 1], -plain.components.intervals().loadings_high[:, 1]
    )


@pytest.mark.parametrize(
    ("wanted", "rank", "axes"),
    [([1, 2], 4, [0, 1]), ([3, 3], 4, [2, 0]), ([9, 1], 3, [0, 1]), ([1, 2], 1, [0])],
)
def test_axes_are_distinct_and_exist(wanted, rank, axes):
    assert distinct_axes(wanted, rank) == axes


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
