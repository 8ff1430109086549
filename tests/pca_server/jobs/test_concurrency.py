from concurrent.futures import ThreadPoolExecutor

import pytest

from pca_server.errors import Busy
from pca_server.jobs.concurrency import ConcurrencyLimit


def test_a_thread_that_enters_twice_holds_one_place_until_it_has_left_both():
    limit = ConcurrencyLimit(1)

    def enter():
        with limit.place():
            return "admitted"

    with ThreadPoolExecutor(1) as another_request:
        with limit.place():
            assert enter() == "admitted"
            with pytest.raises(Busy):
                another_request.submit(enter).result()
        assert another_request.submit(enter).result() == "admitted"
