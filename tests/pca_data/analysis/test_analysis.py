import io
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_data.analysis import Analysis, distinct_axes, edits
from pca_data.analysis import fit as fit_module
from pca_data.errors import UserError
from pca_data.jobs.runner import Pending
from pca_data.uploads import intake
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
        _ = slow.within(0).fit.model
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


def test_a_new_role_keeps_what_was_left_out_by_name(analyse):
    old = analyse(measurements(), without_variables="3", without_rows="5", colour="site", scale=False)
    dataset = intake.reread(old.services, old.dataset, {"roles": {"m1": "group", "site": "ignored"}})
    new = Analysis(old.services, dataset, edits.carried_over(old, dataset))
    assert new.variables == ["m2", "m4", "m5"]
    assert (new.view.without_rows, new.view.scale, new.view.colour) == ("5", False, None)


def test_a_column_ignored_in_the_sample_sheet_does_not_put_earlier_links_in_doubt(analyse):
    table = measurements(6, 9)
    first = analyse(table.drop(columns="site").set_index("name").T.to_csv())
    services, sheet = (
        first.services,
        table[["name", "site"]].assign(barcode=list("uvwxyz")).to_csv(index=False).encode(),
    )
    swapped = intake.reread(services, first.dataset, {"transpose": True})
    joined = intake.reread(services, swapped, {}, sample_sheet=intake.Incoming(io.BytesIO(sheet), len(sheet)))
    assert services.report(joined).roles["barcode"] == "ignored"
    assert intake.revealing_readings(services, joined) == []
    assert intake.revealing_readings(
        services, intake.reread(services, joined, {"roles": {"site": "ignored"}})
    ) == [joined]
