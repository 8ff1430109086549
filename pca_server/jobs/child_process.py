"""Calling a function in a process of its own, which can be stopped anywhere, even within LAPACK.

`multiprocessing` is not used, because its child imports the main module, and so all of Dash, which adds over
a second to every workbook's upload. Nor can a `ProcessPoolExecutor` stop a call that has begun.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import pca_server
from pca_core.cancellation import CHECK_INTERVAL, checkpoint
from pca_dashboard.errors import UserError

T = TypeVar("T")


def call_in_child(function: Callable[..., T], *arguments: object) -> T:
    """Call the function in a new process, and return its result or raise its `UserError`.

    Any other end of the child raises `ChildProcessError`. Cancelling the caller kills the child.
    """
    command = [sys.executable, "-m", __name__, str(os.getpid())]
    # `-m` imports from the working directory first, so the child starts where the parent's packages are.
    folder = Path(pca_server.__file__).parents[1]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder) as child,
        futures.ThreadPoolExecutor(1) as pool,
    ):
        exchange = pool.submit(_exchange, child, (function, arguments))
        try:
            while not futures.wait([exchange], CHECK_INTERVAL).done:
                checkpoint()
        finally:
            child.kill()
    outcome = exchange.result()
    if isinstance(outcome, UserError):
        raise outcome
    return outcome


def _exchange(child: Any, task: object) -> Any:
    """Send the child its task, and return its answer, which is a result or a `UserError`."""
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        with child.stdin:
            pickle.dump(task, child.stdin, pickle.HIGHEST_PROTOCOL)
        return pickle.load(child.stdout)
    raise ChildProcessError("The child process ended without an answer.")


def _exit_with_parent(parent: int) -> None:
    """End this process once its parent has gone, so that it spends no memory on a result for nobody."""
    while os.getppid() == parent:
        time.sleep(CHECK_INTERVAL)
    os._exit(1)


def _child_main() -> None:
    """Read a function and its arguments from standard input, and write the outcome to standard output."""
    # On Windows the parent cannot be watched, since a virtual environment's launcher stands in between.
    if os.name == "posix":
        threading.Thread(target=_exit_with_parent, args=[int(sys.argv[1])], daemon=True).start()
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        outcome = function(*arguments)
    except UserError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()


if __name__ == "__main__":
    _child_main()
