import numpy as np
import pandas as pd
import pytest

from pca_server.jobs import runner
from pca_server.jobs.cache import MISSING, DiskCache, MemoryCache, memory_size
from tests.pca_server.tables import SMALL, SMALL_VALUES, holds, made_up
from tests.pca_server.watching import contents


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


def test_a_viewer_who_tries_many_settings_does_not_grow_the_memory_cache(visitor, services):
    services.jobs.memory = MemoryCache(300_000)
    content, values = made_up(1000, 5)
    id, _ = visitor.upload(content)
    for row in range(1, 21):
        assert visitor.get(f"/api/datasets/{id}/diagnostics?without_rows={row}").status == 200
    assert 100_000 < services.jobs.memory.entries.currsize <= 300_000
    assert holds(visitor.pca(id, "without_rows=1"), values[1:])


def test_the_disk_cache_stays_within_its_bytes_and_spares_the_dataset(visitor, services):
    id, _ = visitor.upload(SMALL)
    dataset, cache = services.store.get(id), DiskCache(services.store, 500_000)
    for number in range(20):
        cache.put(dataset, str(number), np.full(10_000, number) if number % 2 else ["text"] * 10_000)
    cache.put(dataset, "too large", np.zeros(100_000))
    assert 300_000 < sum(map(len, contents(dataset.folder / "cache").values())) <= 500_000
    assert cache.get(dataset, "0") is MISSING and cache.get(dataset, "19")[0] == 19
    assert holds(visitor.pca(id), SMALL_VALUES)


@pytest.mark.parametrize(
    "damage",
    [lambda content: b"", lambda content: content[:-9], lambda content: content[:-3] + b"777", None],
    ids=["emptied", "cut", "altered", "lost"],
)
@pytest.mark.parametrize("name", ["0.npy", "result.json"])
def test_a_damaged_cache_entry_is_computed_again_and_replaced(serve, monkeypatch, name, damage):
    monkeypatch.setattr(runner, "SAVE_AFTER", 0)
    services, visitor = serve()
    id, _ = visitor.upload(SMALL)
    expected, cache = visitor.pca(id).json, services.store.get(id).folder / "cache"
    whole, paths = contents(cache), list(cache.glob(f"*/{name}"))
    for path in paths:
        path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    assert paths and serve()[1].pca(id).json == expected
    assert contents(cache) == whole
