"""Slow results are saved on disk, so their notices and verdicts must come back as they were."""

from dataclasses import replace

import pytest

from pca_dashboard.advice.checks.fit_checks import run_checks
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_server.jobs.cache import DiskCache
from tests.tables import measurements, with_gaps

# The suggestion goes without its array, which == cannot compare.
RESULTS = {
    "notes": lambda analysis: analysis.notices,
    "checks": run_checks,
    "adequacy": lambda analysis: adequacy_of(analysis.fit).notices,
    "suggestion": lambda analysis: replace(analysis.suggestion(), noise_curve=None),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_comes_back_from_the_disk_as_it_was(analyse, services, name):
    table = measurements().assign(m3=lambda table: table.m3 * 1000)
    analysis = analyse(with_gaps(table, 0.15), scale=False)
    result = RESULTS[name](analysis)
    assert result
    dataset, cache = services.store.get(analysis.origin.id), DiskCache(services.store, 10**7)
    cache.put(dataset, name, result)
    assert cache.get(dataset, name) == result
