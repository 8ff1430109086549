"""A reason to distrust the picture, and its fix."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

Index = Annotated[int, Field(ge=0, le=10**9)]  # a fix comes back from the browser


@dataclass(frozen=True)
class Fix:
    """A change of view: settings, and rows, variables and categories to leave out."""

    settings: dict[str, Any] = field(default_factory=dict)
    rows: list[Index] = field(default_factory=list)
    variables: list[Index] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Check:
    kind: str  # what was found, as the API names it
    text: str
    label: str = ""  # of its button
    fix: Fix | None = None
    reading: dict[str, Any] = field(default_factory=dict)  # what the button changes instead, for the owner
    about: int | None = None  # the unrotated component whose name is to lead the text
