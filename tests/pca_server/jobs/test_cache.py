import numpy as np
import pandas as pd
import pytest

from pca_server.jobs.cache import MISSING, MemoryCache, memory_size


def test_the_memory_cache_drops_the_least_recently_used():
    cache = MemoryCache(25_000)
    for name in "abac":
        if cache.get(("id", name)) is MISSING:
            cache.put(("id", name), np.zeros(1250))
    assert [cache.get(("id", name)) is not MISSING for name in "abc"] == [True, False, True]


@pytest.mark.parametrize("value", [np.zeros(125_000), pd.Series(np.zeros(125_000)), ["x" * 1000] * 1000])
def test_a_megabyte_weighs_a_megabyte(value):
    assert memory_size({"result": value}) == pytest.approx(1e6, rel=0.1)


def test_a_result_larger_than_the_memory_cache_is_kept_alone_until_the_next():
    """A page that polls would otherwise never find it, and start its job again and again."""
    cache = MemoryCache(25_000)
    cache.put(("id", "small"), 1)
    cache.put(("id", "huge"), np.zeros(10_000))
    assert cache.get(("id", "small")) is MISSING and len(cache.get(("id", "huge"))) == 10_000
    cache.put(("id", "next"), 2)
    assert cache.get(("id", "huge")) is MISSING and cache.get(("id", "next")) == 2
