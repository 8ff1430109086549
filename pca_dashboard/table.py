"""A table as read from a file: what everyone with the link sees, and what only its owner sees."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from pca_dashboard.notices import Notice, texts

Role = Literal["variable", "label", "group", "ignored"]
Repeats = Literal["mean", "median", "sum", "first", "last"]
# The edition of the rules by which files are read. Raise it in a release that reads a cell as another number.
RULES = 2


class AnswerScale(BaseModel):
    """A set of answers that several columns share, and the number that each stands for."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    columns: tuple[str, ...]  # as they stand in the file
    scores: dict[str, float | None]  # None is a missing value; a number that is not listed stays as it is
    scored: bool = True  # else the columns stay as they are, and the scores are a proposal
    encoding: str | None = None  # that its columns and answers are spelled in, if another was chosen since


def by_score(scores: dict[str, float | None]) -> dict[str, float | None]:
    """From the lowest, with missing answers last."""
    return dict(sorted(scores.items(), key=lambda pair: (pair[1] is None, pair[1])))


class Reading(BaseModel):
    """How to read a file. None leaves the choice to the reader."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoding: str | None = None  # a WHATWG label, such as "euc-kr"
    language: str | None = Field(default=None, max_length=35)  # such as "en-US": the usual order in a date
    separator: str | None = Field(
        default=None, min_length=1, max_length=1, title="Separator", description="a single character"
    )  # " " is any run of blanks
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None  # of a workbook, or the member of an archive
    skip: int | None = Field(default=None, ge=0, le=1000, title="Lines to skip")
    header: int | None = Field(default=None, ge=0, le=20, title="Header rows")
    transpose: bool = False
    missing_codes: tuple[str, ...] = ()
    kind: Literal["table", "long", "distances"] | None = None
    # A long table has a row for each value. These say where its parts are.
    sample_columns: tuple[str, ...] = ()
    variable_column: str | None = None
    value_column: str | None = None
    repeats: Repeats | None = None  # how several values for one sample and variable are combined
    absent: Literal["missing", "zero"] | None = None  # what it means that a value has no row
    side_by_side: Literal["join", "first", "second", "one"] | None = None  # "one": they are a single table
    totals: Literal["read", "skip"] | None = None  # rows that sum up others, or describe the columns
    spellings: Literal["merge", "keep"] | None = None  # of one group, such as "Male" and "male"
    scales: tuple[AnswerScale, ...] = Field(default=(), title="Score")  # those that the owner has set
    sample_sheet: str | None = None  # which sheet of the sample sheet's workbook
    sample_sheet_column: str | None = None  # the sample sheet's column that names the samples
    hidden: Literal["read", "skip"] | None = None  # a sheet's hidden rows and columns; None reads and asks
    # 12% is 12 in "points" and 0.12 in "fractions". "match" is points, and converts 0.12 where it is 12%.
    percentages: Literal["match", "points", "fractions"] | None = None
    label_column: str | None = None  # of a second file: holds the first's names under another heading
    ignore: tuple[str, ...] = ()  # columns as they stand in the file, before any swap
    roles: dict[str, Role] = {}  # columns of the table, after any swap; the sample sheet's too
    answered: tuple[str, ...] = ()  # the topics of questions that are not to be asked again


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
    notices: list[Notice] = field(default_factory=list)  # the notes and checks on how the file was read
    descriptions: dict[str, str] = field(default_factory=dict)  # of variables: a question's text, or a unit
    percent_units: dict[str, float] = field(default_factory=dict)  # of those with percentages: what 1% is
    rescaled: list[str] = field(default_factory=list)  # variables put on a first file's scale by their size
    scales: list[AnswerScale] = field(default_factory=list)  # with only the columns and answers that it shows
    rules: int = RULES  # under which it was read

    @property
    def notes(self) -> list[str]:
        """The texts of all the notices, checks included."""
        return texts(self.notices)

    @property
    def cautions(self) -> list[str]:
        """The texts of the checks, which could change the result and so stand open above every tab."""
        return texts(notice for notice in self.notices if notice.category == "check")

    @property
    def has_earlier_rules(self) -> bool:
        return self.rules < RULES

    @property
    def cells(self) -> int:
        """That an analysis may have to go through."""
        return self.values.size + self.groups.size

    def names_of(self, rows: NDArray[np.intp]) -> "pd.Series[str]":
        """These samples' names: from the first label column, or else their numbers from 1."""
        if len(self.labels.columns):
            return self.labels.iloc[:, 0].take(rows).reset_index(drop=True)
        return pd.Series(rows + 1).astype("str")

    @property
    def samples(self) -> "pd.Series[str]":
        return self.names_of(np.arange(len(self.values)))


class Choices(BaseModel):
    """What the owner of a file can choose from, as far as the reader got with it."""

    columns: list[str] = []  # of a long table, as they stand in the file
    scales: list[AnswerScale] = []
    sample_sheets: list[str] = []
    sample_sheet_columns: list[str] = []  # those that match any sample
    unmatched_codes: list[str] = []


@dataclass(frozen=True, eq=False)
class ReadingReport:
    """How the file was read, for its owner alone."""

    used: Reading  # the request, with every choice that applies to this kind of file filled in
    sheets: list[str]  # the choices for `Reading.sheet`; empty for a plain file
    roles: dict[str, Role]  # every column of the table in file order, then the sample sheet's
    ignored: pd.DataFrame  # the ignored columns as text, a row per sample
    notices: list[Notice]  # the notes that quote skipped parts of the file or name an ignored column
    questions: list[Notice]  # asked where the file can be read in two ways

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)
