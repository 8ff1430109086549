import os
import time

import psutil
import pytest

from pca_core.cancellation import cancellable
from pca_server.errors import Cancelled
from pca_server.jobs.child_process import call_in_child
from pca_server.store.files import size_of


def cancel():
    raise Cancelled


def test_a_call_that_has_no_checkpoint_is_cancelled_with_its_process():
    before = psutil.Process().children()
    with pytest.raises(Cancelled), cancellable(cancel):
        call_in_child(time.sleep, 3600)
    assert psutil.Process().children() == before
    with pytest.raises(ChildProcessError):
        call_in_child(os._exit, 1)


def test_the_child_finds_the_app_from_any_working_directory(tmp_path, monkeypatch):
    (tmp_path / "pca_server.py").write_text("raise SystemExit('This is not the app.')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    assert call_in_child(size_of, tmp_path) == 2 * 4096  # a block for the folder, and one for its file
