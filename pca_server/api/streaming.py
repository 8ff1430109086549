"""Answers that are sent while they are still being made."""

from collections.abc import Iterator
from itertools import chain
from typing import AnyStr

HELD_BACK = 1 << 20  # bytes or characters


def with_start_made(chunks: Iterator[AnyStr]) -> Iterator[AnyStr]:
    """Return the same chunks, having made the first megabyte of them already.

    Once the status is sent, a failure can only break the connection. Until then it is answered with a
    sentence, so a short answer is made whole, and a long one has shown that it can start.
    """
    made = []
    size = 0
    for chunk in chunks:
        made.append(chunk)
        size += len(chunk)
        if size >= HELD_BACK:
            break
    return chain(made, chunks)
