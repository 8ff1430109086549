"""The settings that gunicorn reads when it starts in this folder. Its command line overrides them."""

import os
import socket
import struct
from contextlib import suppress

from gunicorn.workers.gthread import ThreadWorker

from pca_server.api import connections


class Worker(ThreadWorker):
    """gunicorn's threaded worker, changed so that a stalled client cannot keep a thread for ever."""

    def handle(self, conn):
        """Answer a request within the limits on stalling. The result is true if the connection stays open."""
        # The timeouts are set in the kernel, as a struct timeval, since gunicorn resets Python's own.
        limit = struct.pack("ll", connections.STALL_SECONDS, 0)
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            conn.sock.setsockopt(socket.SOL_SOCKET, option, limit)
        stays_open = super().handle(conn)
        if not stays_open:
            # Wait here for the client to finish. gunicorn would wait in the loop that serves everyone.
            with suppress(OSError):
                conn.sock.shutdown(socket.SHUT_WR)
                connections.discard_rest(conn.sock)
                conn.sock.shutdown(socket.SHUT_RD)
        return stays_open


worker_class = Worker
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
threads = connections.THREADS
preload_app = False  # Neither the job threads nor an SQLite connection survives a fork.
control_socket_disable = True
accesslog = None  # A path holds a dataset's id, which is all that viewing needs.
timeout = 120  # seconds for which a worker may be silent; a request may take longer
keepalive = 30
limit_request_line = 8190  # bytes; gunicorn's largest limit, since a link holds every setting
sendfile = False  # With sendfile, a worker would wait for a stalled reader for ever.


def post_fork(server, worker):
    """Share out the cores before numpy loads: BLAS threads that find none free spin, and slow every page."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, cores // server.cfg.workers)))
