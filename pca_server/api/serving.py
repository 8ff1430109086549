"""The app's own server, for the command: waitress, which also runs on Windows."""

import json
import logging
import socket
import time
from collections.abc import Callable
from typing import Any

import waitress
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.task import ErrorTask
from waitress.utilities import Error

from pca_dashboard.errors import UserError
from pca_server.api import connections
from pca_server.errors import status_of
from pca_server.store.files import refusing_when_full

# A function that is given the Authorization header and a body's size, and raises to refuse the request.
Admit = Callable[[str, int], None]


class Parser(HTTPRequestParser):
    """A request parser that can refuse a large body while it is still arriving.

    The app cannot do that itself, since waitress spools a whole body to disk before the app sees it.
    """

    admit: Admit
    admitted = 0  # the body's size when `admit` last accepted it
    error: Any

    def received(self, data: bytes) -> int:
        """Parse the next bytes of the request, and return how many of them were used."""
        try:
            with refusing_when_full():
                consumed = super().received(data)
            size = self.content_length or len(self.body_rcv or ())
            if size > self.admitted + connections.SMALL_REQUEST:
                self.admit(self.headers.get("AUTHORIZATION", ""), size)
                self.admitted = size
        except UserError as error:
            self.error = Error(str(error))
            self.error.code = status_of(error)
            self.error.reason = "Refused"
            self.completed = True
            self.expect_continue = False
            return len(data)
        return int(consumed)


class JsonErrorTask(ErrorTask):
    """The answer to a request that is refused before it reaches the app. Like the API's, it is JSON."""

    def execute(self) -> None:
        """Send the error, and then drop what the client is still sending."""
        error: Any = self.request.error
        body = json.dumps({"error": error.body}).encode()
        self.status = f"{error.code} {error.reason}"
        self.content_length = len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body)
        if self.channel.socket:
            connections.discard_rest(self.channel.socket)


class Channel(HTTPChannel):
    """A connection that drops a client which has stopped reading, and so frees that client's thread."""

    error_task_class = JsonErrorTask

    def write_soon(self, data: Any) -> int:
        """Queue data to be sent, and count that as activity. Return the number of bytes."""
        self.last_activity = time.time()
        return int(super().write_soon(data))

    def readable(self) -> bool:
        """Return True if more should be read from the client."""
        # What follows a refused request's head is its body, which must not be parsed as the next request.
        return not any(request.error for request in self.requests) and bool(super().readable())

    def writable(self) -> bool:
        """Return True if there is something to send. Close the connection if the client has stalled."""
        if self.total_outbufs_len and time.time() - self.last_activity > connections.STALL_SECONDS:
            self.handle_close()
            return False
        return bool(super().writable())


def _bind(host: str, port: int) -> list[socket.socket]:
    """Return a listening socket for each address of the host.

    Left to itself, waitress would bind with SO_REUSEADDR, which on Windows succeeds on a port in use.
    """
    found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    addresses = {address: family for family, *_, address in found}
    return [socket.create_server(address, family=family) for address, family in addresses.items()]


def listen(application: Any, host: str, port: int, admit: Admit) -> tuple[Any, int]:
    """Return a server that is bound and ready to `run`, and its port. Port 0 takes any free one."""
    sockets: dict[int, Any] = {}
    server = waitress.create_server(
        application,
        map=sockets,
        sockets=_bind(host, port),
        threads=connections.THREADS,
        connection_limit=400,
        asyncore_use_poll=True,  # `select` fails on file descriptors past 1,023.
        channel_request_lookahead=1,  # Without this, waitress would not notice that a client has left.
        channel_timeout=connections.STALL_SECONDS,  # It does not apply while a request is being answered.
        cleanup_interval=5,
        recv_bytes=1 << 18,
        max_request_body_size=1 << 62,  # `admit` enforces the limit, with a sentence that names it.
        clear_untrusted_proxy_headers=False,  # The app must see them, to refuse an unknown proxy.
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # waitress makes parsers and channels from their classes, so `admit` reaches them through subclasses.
    parser = type("Parser", (Parser,), {"admit": staticmethod(admit)})
    listeners = [listener for listener in sockets.values() if isinstance(listener, BaseWSGIServer)]
    for listener in listeners:
        listener.channel_class = type("Channel", (Channel,), {"parser_class": parser})
    return server, int(listeners[0].effective_port)
