"""Failures that only a server has, and the HTTP status with which each of the user's errors is answered."""

from pca_dashboard.errors import CannotAnalyse, NotFound, OutOfMemory, TooLarge, Unreadable, UserError

SERVER_FAULT = "Something went wrong on the server. Its log has the details."
OUT_OF_MEMORY = (
    "The server ran out of memory. Try again later or with fewer samples or variables, or tell its operator."
)


class KeyNeeded(UserError):
    """The request needs the upload key or an owner's token, and came without it."""


class Forbidden(UserError):
    """The request is not allowed, for this visitor or from this site."""


class Gone(UserError):
    """What was asked for was stored once, but has been deleted or has expired."""


class Cancelled(UserError):
    """Nobody waits for the answer any more."""


class Busy(UserError):
    """Too much work is waiting. The same request may succeed in a moment."""


class StorageFull(UserError):
    """The data folder has reached its quota, or its disk is full."""


_STATUSES: dict[type[UserError], int] = {
    KeyNeeded: 401,
    Forbidden: 403,
    NotFound: 404,
    Gone: 410,
    TooLarge: 413,
    Unreadable: 422,
    CannotAnalyse: 422,
    Cancelled: 499,  # nginx's status for a client that has left
    Busy: 503,
    StorageFull: 507,
    OutOfMemory: 507,  # With a 503, clients would repeat the very request that took the memory.
}


def status_of(error: UserError) -> int:
    """Return the HTTP status for this error, which is 400 unless its class has another."""
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
