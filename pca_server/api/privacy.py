"""Keeping a link, and the data behind it, from other sites, search engines and logs."""

import logging
import re
import traceback
from typing import NoReturn

from flask import Response

from pca_server import services

SECRET = re.compile(r"[0-9a-f]{20,}|(?<=Bearer )\S+")  # ids, tokens and keys, even if cut short
LOGGERS = ("gunicorn.error", "gunicorn.access", "waitress", services.__name__)


def protect(response: Response, script_hashes: list[str]) -> Response:
    """Add the security and privacy headers to a response, and return it.

    `script_hashes` name the inline scripts that the page may run.
    """
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; "
        # Plotly and AG Grid write their own styles, and draw images and icons from data URLs.
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
    response.headers.update(
        {
            "Content-Security-Policy": policy,
            "Referrer-Policy": "no-referrer",
            "X-Robots-Tag": "noindex, nofollow",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
        }
    )
    # Browsers may keep only what has an ETag. That is Dash's own scripts, among them Plotly's 5 MB.
    response.headers.setdefault("Cache-Control", "no-cache" if "ETag" in response.headers else "no-store")
    return response


def keep_secrets_out_of_logs(own: logging.Logger) -> None:
    """Blank ids, tokens and keys in the app's `own` log, and in those of the servers and the maintenance."""
    for logger in (own, *map(logging.getLogger, LOGGERS)):
        logger.addFilter(_redact)


def raise_unprinted(error: Exception) -> NoReturn:
    """Raise a callback's error again, so that it is logged.

    Without such a handler, Dash prints the error, which bypasses the log and its filter.
    """
    raise error


def _redact(record: logging.LogRecord) -> bool:
    """Blank the secrets in a log record and its traceback, and return True so that it is kept.

    Servers name the path of a request that failed, and a path holds a dataset's id.
    """
    text = record.getMessage()
    if record.exc_info and record.exc_info[1]:
        text += "\n" + "".join(traceback.format_exception(record.exc_info[1]))
    record.msg, record.args, record.exc_info = SECRET.sub("[hidden]", text), None, None
    return True
