"""Read by `gunicorn app:server` in this folder. Options on the command line override it."""

import os
import socket
import struct
from contextlib import suppress

from gunicorn.workers.gthread import ThreadWorker

from pca_server.api import connections


class Worker(ThreadWorker):
    """gthread, which on its own lets a stalled client keep a thread for ever."""

    def handle(self, conn):
        limit = struct.pack("ll", connections.STALL_SECONDS, 0)
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):  # gthread resets Python's own timeout
            conn.sock.setsockopt(socket.SOL_SOCKET, option, limit)
        stays_open = super().handle(conn)
        if not stays_open:
            # Left to gthread, this wait for the client's end would hold up the loop that serves everyone.
            with suppress(OSError):
                conn.sock.shutdown(socket.SHUT_WR)
                connections.discard_rest(conn.sock)
                conn.sock.shutdown(socket.SHUT_RD)
        return stays_open


worker_class = Worker
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
threads = connections.THREADS
preload_app = False  # neither the job threads nor an SQLite connection survives a fork
control_socket_disable = True
accesslog = None  # a path holds a dataset's id, which is all that viewing needs
timeout = 120  # of a silent worker, and not of a request
keepalive = 30
limit_request_line = 8190  # a link holds every setting
sendfile = False  # it would wait for a stalled reader for ever


def post_fork(server, worker):
    """Share out the cores before numpy loads: BLAS threads that find none free spin, and slow every page."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, cores // server.cfg.workers)))
