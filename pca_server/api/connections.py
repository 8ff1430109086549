"""What gunicorn and waitress do about clients that leave, stall, or are still sending when refused."""

import selectors
import socket
import time
from contextlib import suppress
from typing import Any

from pca_server.errors import Cancelled

SMALL_REQUEST = 2_000_000  # the most bytes in a request that carries no file
STALL_SECONDS = 20  # A connection that is silent for this long is dropped.
DISCARD_SECONDS = 5  # the longest time spent on reading the rest of a refused request
THREADS = 20  # in each worker; pca_server/jobs/concurrency.py shares them out


def require_client(environ: dict[str, Any]) -> None:
    """Cancel a request whose client has closed its connection."""
    if connection := environ.get("gunicorn.socket"):
        left = _is_closed(connection)
    else:
        left = environ.get("waitress.client_disconnected", lambda: False)()
    if left:
        raise Cancelled("The connection was closed before the answer was ready.")


def _is_closed(connection: socket.socket) -> bool:
    """Return True if the client has closed the connection. No data is taken from it."""
    try:
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except (BlockingIOError, ValueError):  # There is nothing to read, or this is TLS, which cannot peek.
        return False
    except OSError:
        return True


def discard_rest(connection: socket.socket) -> None:
    """Read and drop what the client is still sending, for a few seconds at most.

    Closing with unread bytes resets the connection, and the client would never see why it was refused.
    """
    deadline = time.monotonic() + DISCARD_SECONDS
    with suppress(OSError, ValueError), selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        while time.monotonic() < deadline and selector.select(1) and connection.recv(1 << 20):
            pass
