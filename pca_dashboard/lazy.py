"""A property that is computed once for each object."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """A decorator like `functools.cached_property`, but without a lock.

    On Python 3.11, `cached_property` holds one lock for all the objects of a class, so one visitor's long fit
    would stall everybody's page.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
