"""Failures that are the user's to see. Each message says what is wrong, where, and what to do."""

import errno

NOT_UNDERSTOOD = "That request was not understood. Reload the page and try again."


class UserError(Exception):
    """A request cannot be met, and the message tells the user why."""


class NotFound(UserError):
    """Something was asked for by a name or an id that does not exist."""


class TooLarge(UserError):
    """The input is past one of the stated limits."""


class Unreadable(UserError):
    """The file arrived, but gave no table that can be analysed."""


class CannotAnalyse(UserError):
    """The table is fine, but cannot be analysed with these settings.

    `offers` holds changes to the view that would work, each under the label of its button.
    """

    def __init__(self, text: str, offers: dict[str, dict[str, str]] | None = None) -> None:
        super().__init__(text)
        self.offers = offers or {}


class OutOfMemory(UserError):
    """The system refused the memory that the work needed."""


def is_out_of_memory(error: BaseException | None) -> bool:
    """Return True if the system refused memory: for an object, a mapped file, a process or a thread."""
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    if isinstance(error, RuntimeError):  # Python has no class of error for a thread that gets no stack
        return str(error) == "can't start new thread"
    return isinstance(error, MemoryError)
