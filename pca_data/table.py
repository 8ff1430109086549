"""A table as read from a file: what everyone with the link sees, and what only its owner sees."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

Role = Literal["variable", "label", "group", "ignored"]


class Reading(BaseModel):
    """How to read a file. None leaves the choice to the reader."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoding: str | None = None  # a WHATWG label, such as "euc-kr"
    language: str | None = Field(default=None, max_length=35)  # such as "en-US": the usual order in a date
    separator: str | None = Field(default=None, min_length=1, max_length=1)  # " " is any run of blanks
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None  # of a workbook, or the member of an archive
    skip: int | None = Field(default=None, ge=0, le=1000)  # lines above the header
    header: int | None = Field(default=None, ge=0, le=20)  # number of header rows
    transpose: bool = False
    missing_codes: tuple[str, ...] = ()
    kind: Literal["table", "distances"] | None = None
    hidden: Literal["read", "skip"] | None = None  # a sheet's hidden rows and columns; None reads and asks
    ignore: tuple[str, ...] = ()  # columns as they stand in the file, before any swap
    roles: dict[str, Role] = {}  # columns of the table, after any swap; the sample sheet's too


@dataclass(frozen=True, eq=False)
class Table:
    """Everything that a link reveals. It holds no ignored column, by value or by name."""

    values: NDArray[np.float64]  # samples × variables, C order, NaN where missing, never infinite
    variables: list[str]  # unique
    labels: pd.DataFrame  # text as typed, a row per sample; the first column, if any, names the samples
    groups: pd.DataFrame  # text ("" where missing), or float64 for a measured outcome
    dates: NDArray[np.datetime64] | None = None  # from the first label column that holds dates
    has_header: bool = True  # whether the variables' names come from the file
    is_distances: bool = False  # then `values` is a symmetric matrix and `variables` names its items
    notes: list[str] = field(default_factory=list)

    def names_of(self, rows: NDArray[np.intp]) -> "pd.Series[str]":
        """These samples' names: from the first label column, or else their numbers from 1."""
        if len(self.labels.columns):
            return self.labels.iloc[:, 0].take(rows).reset_index(drop=True)
        return pd.Series(rows + 1).astype("str")

    @property
    def samples(self) -> "pd.Series[str]":
        return self.names_of(np.arange(len(self.values)))


class Question(BaseModel):
    """Asked where a file can be read in two ways."""

    text: str
    label: str  # of the other way
    reading: dict[str, Any]  # the changes that take it
    keep: dict[str, Any]  # those that settle on the present one


@dataclass(frozen=True, eq=False)
class ReadingReport:
    """How the file was read, for its owner alone."""

    used: Reading  # the request, with every choice that applies to this kind of file filled in
    sheets: list[str]  # the choices for `Reading.sheet`; empty for a plain file
    roles: dict[str, Role]  # every column of the table in file order, then the sample sheet's
    ignored: pd.DataFrame  # the ignored columns as text, a row per sample
    notes: list[str]  # those that quote skipped parts of the file or name an ignored column
    questions: list[Question]
