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

Admit = Callable[[str, int], None]  # given the Authorization header and a body's size, may refuse


class Parser(HTTPRequestParser):
    """waitress spools a whole body to disk before the app sees it, so a large one is judged here."""

    admit: Admit
    admitted = 0
    error: Any

    def received(self, data: bytes) -> int:
        try:
            with refusing_when_full():
                consumed = super().received(data)
            size = self.content_length or len(self.body_rcv or ())
            if size > self.admitted + connections.SMALL_REQUEST:
                self.admit(self.headers.get("AUTHORIZATION", ""), size)
                self.admitted = size
        except UserError as error:
            self.error, self.completed, self.expect_continue = Error(str(error)), True, False
            self.error.code, self.error.reason = status_of(error), "Refused"
            return len(data)
        return int(consumed)


class JsonErrorTask(ErrorTask):
    def execute(self) -> None:
        error: Any = self.request.error
        body = json.dumps({"error": error.body}).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body)
        if self.channel.socket:
            connections.discard_rest(self.channel.socket)


class Channel(HTTPChannel):
    """Drops a client that has stopped reading: waitress would let it keep its thread for ever."""

    error_task_class = JsonErrorTask

    def write_soon(self, data: Any) -> int:
        self.last_activity = time.time()
        return int(super().write_soon(data))

    def readable(self) -> bool:
        # What follows a refused request's head is its body, and no next request.
        return not any(request.error for request in self.requests) and bool(super().readable())

    def writable(self) -> bool:
        if self.total_outbufs_len and time.time() - self.last_activity > connections.STALL_SECONDS:
            self.handle_close()
            return False
        return bool(super().writable())


def _bound(host: str, port: int) -> list[socket.socket]:
    """waitress would bind with SO_REUSEADDR, which on Windows succeeds on a port that is in use."""
    found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    addresses = {address: family for family, *_, address in found}
    return [socket.create_server(address, family=family) for address, family in addresses.items()]


def listen(application: Any, host: str, port: int, admit: Admit) -> tuple[Any, int]:
    """A server that is bound and ready to `run`, and its port."""
    sockets: dict[int, Any] = {}
    server = waitress.create_server(
        application,
        map=sockets,
        sockets=_bound(host, port),
        threads=connections.THREADS,
        connection_limit=400,
        asyncore_use_poll=True,  # select fails on descriptors past 1,023
        channel_request_lookahead=1,  # or it would not notice that a client has left
        channel_timeout=connections.STALL_SECONDS,  # never while a request is being answered
        cleanup_interval=5,
        recv_bytes=1 << 18,
        max_request_body_size=1 << 62,  # `admit` holds the limit, and names it
        clear_untrusted_proxy_headers=False,  # the app must see them, to refuse an unknown proxy
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    parser = type("Parser", (Parser,), {"admit": staticmethod(admit)})
    listeners = [listener for listener in sockets.values() if isinstance(listener, BaseWSGIServer)]
    for listener in listeners:
        listener.channel_class = type("Channel", (Channel,), {"parser_class": parser})
    return server, int(listeners[0].effective_port)
