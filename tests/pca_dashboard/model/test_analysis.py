import threading

import pytest

from pca_dashboard.model import fit as fit_module
from pca_dashboard.source.runner import Pending
from tests.stored import context_of
from tests.tables import measurements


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
