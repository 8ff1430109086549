"""Failures that are the user's to see. Each message says what is wrong, where, and what to do."""

SERVER_FAULT = "Something went wrong on the server. Its log has the details."
NOT_UNDERSTOOD = "That request was not understood. Reload the page and try again."


class Refusal(Exception):
    """A request that cannot be met. `status` is its HTTP status."""

    status = 400


class KeyNeeded(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Gone(Refusal):
    status = 410


class TooLarge(Refusal):
    status = 413


class Unreadable(Refusal):
    """The file arrived, but gave no table that can be analysed."""

    status = 422


class CannotAnalyse(Refusal):
    """The table is fine, but not with these settings."""

    status = 422


class Cancelled(Refusal):
    """Nobody waits for the answer any more."""

    status = 499  # nginx's, for a client that has left


class Busy(Refusal):
    status = 503


class StorageFull(Refusal):
    status = 507
