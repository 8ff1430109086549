"""A view as the query of a link. Where that would be too long, its long settings are kept in the store."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from pca_dashboard.errors import NotFound
from pca_dashboard.view.view import View, pairs_of, query_of
from pca_server.errors import StorageFull
from pca_server.store.files import digest
from pca_server.store.records import Dataset, Store

STORED = "stored"  # the parameter that names the settings in the store
LONGEST_SERVED = 7900  # bytes of a query; gunicorn and nginx refuse a request line of over 8,190
LONGEST_QUERY = 4000  # bytes; this leaves room for what the browser adds by itself, such as a zoom
LONGEST_SETTING = 100  # bytes; when a query is too long, the settings that are longer than this are stored


@dataclass(frozen=True)
class Link:
    """The query of a link, and the settings that were taken out of it to keep it short."""

    query: str
    stored: str = ""  # the settings that the query's parameter `stored` stands for, as a query


def write(store: Store, dataset: Dataset, view: View) -> Link:
    """Return the link for a view of this dataset, with a query that every documented server accepts."""
    pairs = view.settings()
    whole = query_of(pairs)
    if len(whole) <= LONGEST_QUERY:
        return Link(whole)
    long_names = {
        name
        for name in dict(pairs)
        if len(query_of([pair for pair in pairs if pair[0] == name])) > LONGEST_SETTING
    }
    stored = query_of([pair for pair in pairs if pair[0] in long_names])
    key = _key(dataset, stored)
    try:
        store.put_list(dataset.upload, key, zlib.compress(stored.encode()))
    except StorageFull:
        if len(whole) > LONGEST_SERVED:
            raise
        return Link(whole)  # Links must open on a full disk too.
    short_pairs = [pair for pair in pairs if pair[0] not in long_names]
    return Link(query_of([*short_pairs, (STORED, key)]), stored)


def read(store: Store, dataset: Dataset, parameters: Iterable[tuple[str, str]]) -> View:
    """Return the view of a link to this dataset. A setting that it spells out overrides a stored one."""
    pairs = list(parameters)
    given = dict(pairs)
    if key := given.get(STORED):
        stored = zlib.decompress(store.get_list(dataset.upload, key)).decode(errors="replace")
        if key != _key(dataset, stored):
            raise NotFound("This link's settings belong to another reading of the file. Check the link.")
        pairs += [pair for pair in pairs_of(stored) if pair[0] not in given]
    return View.from_pairs(pair for pair in pairs if pair[0] != STORED)


def _key(dataset: Dataset, stored: str) -> str:
    """Return the name under which these settings are stored.

    It ties them to one reading, since they may name a column that another reading ignores.
    """
    return digest(f"{dataset.id} {stored}")
