"""What both servers do about clients that leave, stall, or are still sending when they are refused."""

import selectors
import socket
import time
from contextlib import suppress
from typing import Any

from pca_server.errors import Cancelled

SMALL_REQUEST = 2_000_000  # bytes, for anything but a file
STALL_SECONDS = 20
THREADS = 20  # pca_server/jobs/concurrency.py shares these between slow requests and light pages


def require_client(environ: dict[str, Any]) -> None:
    """Cancel a request whose client has closed its connection."""
    if connection := environ.get("gunicorn.socket"):
        left = _is_closed(connection)
    else:
        left = environ.get("waitress.client_disconnected", lambda: False)()
    if left:
        raise Cancelled("The connection was closed before the answer was ready.")


def _is_closed(connection: socket.socket) -> bool:
    try:
        return not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except (BlockingIOError, ValueError):  # nothing to read; or TLS, which cannot peek
        return False
    except OSError:
        return True


def discard_rest(connection: socket.socket) -> None:
    """Closing on unread bytes resets the connection, and the client would never see why it was refused."""
    deadline = time.monotonic() + 5
    with suppress(OSError, ValueError), selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        while time.monotonic() < deadline and selector.select(1) and connection.recv(1 << 20):
            pass
