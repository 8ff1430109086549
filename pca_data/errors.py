"""Failures that are the user's to see. Each message says what is wrong, where, and what to do."""

import errno

SERVER_FAULT = "Something went wrong on the server. Its log has the details."
NOT_UNDERSTOOD = "That request was not understood. Reload the page and try again."
OUT_OF_MEMORY = (
    "The server ran out of memory. Try again later or with fewer samples or variables, or tell its operator."
)


class UserError(Exception):
    """A request that cannot be met. `status` is its HTTP status."""

    status = 400


class KeyNeeded(UserError):
    status = 401


class Forbidden(UserError):
    status = 403


class NotFound(UserError):
    status = 404


class Gone(UserError):
    status = 410


class TooLarge(UserError):
    status = 413


class Unreadable(UserError):
    """The file arrived, but gave no table that can be analysed."""

    status = 422


class CannotAnalyse(UserError):
    """The table is fine, but not with these settings. `offers` has changes that would do, by label."""

    status = 422

    def __init__(self, text: str, offers: dict[str, dict[str, str]] | None = None) -> None:
        super().__init__(text)
        self.offers = offers or {}


class Cancelled(UserError):
    """Nobody waits for the answer any more."""

    status = 499  # nginx's, for a client that has left


class Busy(UserError):
    status = 503


class StorageFull(UserError):
    status = 507


class OutOfMemory(UserError):
    """Its status is not 503, since clients would then repeat the very request that took the memory."""

    status = 507


def is_out_of_memory(error: BaseException | None) -> bool:
    """Return True if the system refused memory: for an object, a mapped file, a process or a thread."""
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    if isinstance(error, RuntimeError):  # Python has no class of error for a thread that gets no stack
        return str(error) == "can't start new thread"
    return isinstance(error, MemoryError)
