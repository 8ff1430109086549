"""A stand-in for a long computation."""

import threading


class Held:
    """A computation that does not end until it is let go."""

    def __init__(self, compute=lambda *_: 1):
        self.compute, self.calls, self.go = compute, [], threading.Event()

    def __call__(self, *arguments, **options):
        self.calls.append(arguments)
        assert self.go.wait(60)
        return self.compute(*arguments, **options)
