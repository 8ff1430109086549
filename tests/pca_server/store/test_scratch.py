"""Folders for work in progress, and the sweep that every deletion runs over them."""

import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from pca_server.store.files import Scratch
from tests.pca_server.tables import SMALL

FILE_CALLS = {"open", "flock", "mkdir", "scandir", "stat", "lstat", "unlink", "rmdir"}


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path / "scratch")


def interrupted(action, step, other):
    """Runs `action`, and `other` just before its `step`th call on a file. False if it made fewer."""
    steps = itertools.count()

    def watch(frame, event, function):
        if event == "c_call" and function.__name__ in FILE_CALLS and next(steps) == step:
            other()

    sys.setprofile(watch)
    try:
        action()
    finally:
        sys.setprofile(None)
    return next(steps) > step


def test_work_may_end_at_any_moment_of_a_sweep(scratch):
    for step in itertools.count():
        with ExitStack() as work:
            work.enter_context(scratch.folder())
            if not interrupted(scratch.sweep, step, work.close):
                break
        assert not any(scratch.root.iterdir())
    assert step > 3


def test_a_sweep_may_come_at_any_moment_of_work(scratch):
    def sweep():
        with ThreadPoolExecutor(1) as another_request:
            another_request.submit(scratch.sweep).result()

    def work():
        with scratch.folder() as folder:
            (folder / "file").write_text("mine")
            sweep()  # the lock must hold, even if an earlier sweep removed its file
            assert (folder / "file").read_text() == "mine"

    for step in itertools.count():
        if not interrupted(work, step, sweep):
            break
        assert not any(scratch.root.iterdir())
    assert step > 3


def test_a_lock_that_a_crash_left_without_its_folder_is_swept(scratch):
    (scratch.root / "abandoned.lock").touch()
    scratch.sweep()
    assert not any(scratch.root.iterdir())


def test_the_scraps_of_a_crash_are_swept_and_work_in_progress_is_not(services):
    scratch = services.store.scratch
    (scratch.root / "abandoned").mkdir()
    (scratch.root / "abandoned/file").write_bytes(SMALL)
    (services.store.uploads / "unrecorded").mkdir()
    with scratch.folder() as busy:
        services.start_maintenance()
        assert set(scratch.root.iterdir()) == {busy, busy.with_suffix(".lock")}
    assert not any(services.store.uploads.iterdir())
