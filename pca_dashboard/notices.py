"""What a user should know about a file or a result: questions, checks and notes, as one type.

A question is about how the file was read. A check says that the picture may mislead. A note says what was
done unasked. Code tells notices apart by their kind, and never by their wording.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

Category = Literal["question", "check", "note"]
Value = str | int | float
Index = Annotated[int, Field(ge=0, le=10**9)]  # bounded, since a fix comes back from the browser


@dataclass(frozen=True)
class Fix:
    """A change of view: new settings, and the rows, variables and categories to leave out."""

    settings: dict[str, Any] = field(default_factory=dict)
    rows: list[Index] = field(default_factory=list)
    variables: list[Index] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Notice:
    """One thing to know, in whole sentences, with the button that acts on it if there is one."""

    category: Category
    kind: str  # what was found or done, such as "row_totals"
    # The sentences, with a named placeholder for each value, as `str.format` takes them. Text from a user's
    # file may hold braces, so it belongs among the values and never in the wording.
    wording: str
    values: dict[str, Value] = field(default_factory=dict)
    label: str = ""  # the text of the button, or empty if there is none
    fix: Fix | None = None  # the change of view that the button makes
    reading: dict[str, Any] = field(default_factory=dict)  # the change of reading that it makes for the owner
    keep: dict[str, Any] = field(default_factory=dict)  # for a question, the change that settles it as read
    component: int | None = None  # the unrotated component that it is about, counted from 0

    @property
    def text(self) -> str:
        """The sentences as the user reads them."""
        return self.wording.format_map(self.values)

    def with_fix(self, label: str, fix: Fix) -> "Notice":
        """Return this notice with a button that changes the view."""
        return replace(self, label=label, fix=fix)

    def about(self, index: int, name: str) -> "Notice":
        """Return this notice as one about an unrotated component, whose name fills `{component}`."""
        return replace(self, component=index, values={**self.values, "component": name})

    def with_reading(self, label: str, **changes: Any) -> "Notice":
        """Return this notice with a button that reads the file again with these options."""
        return replace(self, label=label, reading=changes)


def note(kind: str, wording: str, /, **values: Value) -> Notice:
    """Return a notice that says what was done unasked."""
    return Notice("note", kind, wording, _plain(values))


def check(kind: str, wording: str, /, **values: Value) -> Notice:
    """Return a notice that says why the picture may mislead."""
    return Notice("check", kind, wording, _plain(values))


def question(kind: str, wording: str, /, **values: Value) -> Notice:
    """Return a notice that asks how a file should be read."""
    return Notice("question", kind, wording, _plain(values))


def _plain(values: dict[str, Value]) -> dict[str, Value]:
    """Return the values with numpy's numbers as Python's, since notices are stored as JSON."""
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}


def texts(notices: Iterable[Notice]) -> list[str]:
    """Return the text of each notice."""
    return [notice.text for notice in notices]
