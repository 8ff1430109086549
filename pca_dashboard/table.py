"""A table as read from a file: what everyone with the link sees, and what only its owner sees."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

from pca_dashboard.notices import Notice, texts

Role = Literal["variable", "label", "group", "ignored"]
Repeats = Literal["mean", "median", "sum", "first", "last"]
# The edition of the rules by which files are read. Raise it in a release that reads a cell as another number.
RULES = 2
MOST_HEADER_ROWS = 20
MOST_ROWS = 10**9
RowNumber = Annotated[int, Field(ge=1, le=MOST_ROWS)]


class AnswerScale(BaseModel):
    """A set of answers that several columns share, and the number that each answer stands for."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    columns: tuple[str, ...]  # named as they are in the file
    # The score of each answer. None makes it a missing value, and a number that is not listed stays as it is.
    scores: dict[str, float | None]
    scored: bool = True  # if False, the columns stay as they are, and the scores are only a proposal
    # The encoding in which the columns and answers are spelled, if the owner has since chosen another.
    encoding: str | None = None

    @property
    def asks_for_scores(self) -> bool:
        """True if the columns are to be scored but no scores are given, so that the reader proposes them."""
        return self.scored and not self.scores


def by_score(scores: dict[str, float | None]) -> dict[str, float | None]:
    """Return the scores in rising order, with the answers that count as missing last."""
    return dict(sorted(scores.items(), key=lambda pair: (pair[1] is None, pair[1])))


class Reading(BaseModel):
    """The options by which a file is read. An option that is None leaves the choice to the reader."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    encoding: str | None = None  # a WHATWG label, such as "euc-kr"
    # A language tag such as "en-US", which gives the usual order of day and month in a date.
    language: str | None = Field(default=None, max_length=35)
    # A blank as the separator stands for any run of blanks.
    separator: str | None = Field(
        default=None, min_length=1, max_length=1, title="Separator", description="a single character"
    )
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None  # the sheet of a workbook, or the member of an archive
    skip: int | None = Field(default=None, ge=0, le=MOST_ROWS, title="Lines to skip")
    header: int | None = Field(default=None, ge=0, le=MOST_HEADER_ROWS, title="Header rows")
    # The next three options number the file's rows from 1, as a spreadsheet does.
    first_row: int | None = Field(default=None, ge=1, le=MOST_ROWS, title="First row")
    last_row: int | None = Field(default=None, ge=1, le=MOST_ROWS, title="Last row")
    drop_rows: tuple[RowNumber, ...] = Field(default=(), title="Rows to drop")
    transpose: bool = False
    # With samples in columns, the columns of numbers that describe the variables, such as their masses.
    descriptors: tuple[str, ...] | None = None
    # By a column's name, the character at which its cells are split into several columns.
    split: dict[str, Annotated[str, Field(min_length=1, max_length=1)]] = {}
    keep_values: dict[str, tuple[str, ...]] = {}  # by a column's name, the cells whose rows alone are kept
    drop_values: dict[str, tuple[str, ...]] = {}  # by a column's name, the cells whose rows are dropped
    drop_samples: tuple[RowNumber, ...] = ()  # samples without a name of their own, by `ReadingReport.places`
    missing_codes: tuple[str, ...] = ()
    # Numbers that stand for a missing value only where they lie beyond all of a column's other values.
    far_codes: tuple[float, ...] = ()
    far_values: Literal["missing", "read"] | None = None  # "read" takes every number as it is written
    gaps: Literal["missing", "zero"] | None = None  # what a cell without a number means in every variable
    zero_columns: tuple[str, ...] = ()  # the variables in which it means 0, whatever `gaps` says
    kind: Literal["table", "long", "distances"] | None = None
    # A long table has a row for each value. The next three options name its columns.
    sample_columns: tuple[str, ...] = ()
    variable_columns: tuple[str, ...] = ()
    value_columns: tuple[str, ...] = ()
    repeats: Repeats | None = None  # how several values for one sample and variable are combined
    absent: Literal["missing", "zero"] | None = None  # what it means that a value has no row
    side_by_side: Literal["join", "first", "second", "one"] | None = None  # "one" reads them as one table
    # For rows that sum up others or describe the columns. "proven" skips them only where there is no doubt.
    totals: Literal["read", "skip", "proven"] | None = None
    spellings: Literal["merge", "keep"] | None = None  # for spellings of a level, such as "Male" and "male"
    scales: tuple[AnswerScale, ...] = Field(default=(), title="Score")  # the answer scales set by the owner
    sample_sheet: str | None = None  # the sheet to read in the sample sheet's workbook
    sample_sheet_column: str | None = None  # the sample sheet's column that names the samples
    hidden: Literal["read", "skip"] | None = None  # for hidden rows and columns; None reads them and asks
    # 12% is 12 in "points" and 0.12 in "fractions". "match" is points, and converts 0.12 where it is 12%.
    percentages: Literal["match", "points", "fractions"] | None = None
    # The column of a second file that names its samples, if its heading is not that of the first file.
    label_column: str | None = None
    ignore: tuple[str, ...] = ()  # columns, named as they are in the file before any swap
    roles: dict[str, Role] = {}  # by the column's name after any swap, the sample sheet's columns included
    answered: tuple[str, ...] = ()  # the topics of questions that are not to be asked again

    @property
    def is_long(self) -> bool:
        """True if the options say that the table is long, or name any column of a long table."""
        return self.kind == "long" or bool(
            self.kind is None and (self.sample_columns or self.variable_columns or self.value_columns)
        )

    @model_validator(mode="before")
    @classmethod
    def _take_single_columns(cls, options: Any) -> Any:
        """Accept `variable_column` and `value_column`, which each stand for a list of one column."""
        if not isinstance(options, dict):
            return options
        options = dict(options)
        for single in ("variable_column", "value_column"):
            if single in options:
                name = options.pop(single)
                options[f"{single}s"] = () if name is None else (name,)
        return options


@dataclass(frozen=True, eq=False)
class Table:
    """Everything that a link reveals of a file. A table holds no ignored column, by value or by name."""

    values: NDArray[np.float64]  # samples × variables, C order, NaN where missing, never infinite
    variables: list[str]  # the names, which are unique
    labels: pd.DataFrame  # text as typed, a row per sample; the first column, if any, names the samples
    groups: pd.DataFrame  # text ("" where missing), or float64 for a measured outcome
    dates: NDArray[np.datetime64] | None = None  # from the first label column that holds dates
    has_header: bool = True  # whether the variables' names come from the file
    is_distances: bool = False  # then `values` is a symmetric matrix and `variables` names its items
    notices: list[Notice] = field(default_factory=list)  # the notes and checks on how the file was read
    # For the variables that have one, a description such as a question's text or the units of measurement.
    descriptions: dict[str, str] = field(default_factory=dict)
    # For the variables with percentages, the number that stands for 1%: either 1 or 0.01.
    percent_units: dict[str, float] = field(default_factory=dict)
    # The variables that were converted to a first file's percent units, going by their numbers' size alone.
    rescaled: list[str] = field(default_factory=list)
    # The answer scales, with only the columns and answers that the link may show.
    scales: list[AnswerScale] = field(default_factory=list)
    rules: int = RULES  # the edition of the rules under which the file was read

    @property
    def notes(self) -> list[str]:
        """The texts of all the notices, checks included."""
        return texts(self.notices)

    @property
    def cautions(self) -> list[str]:
        """The texts of the checks on how the file was read."""
        return texts(notice for notice in self.notices if notice.category == "check")

    @property
    def has_earlier_rules(self) -> bool:
        """True if the file was read under rules that read some cells as other numbers than today's do."""
        return self.rules < RULES

    @property
    def cells(self) -> int:
        """The number of cells that an analysis may have to go through."""
        return self.values.size + self.groups.size

    def names_of(self, rows: NDArray[np.intp]) -> "pd.Series[str]":
        """Return the names of these samples: their first label, or without labels their numbers from 1."""
        if len(self.labels.columns):
            return self.labels.iloc[:, 0].take(rows).reset_index(drop=True)
        return pd.Series(rows + 1).astype("str")

    @property
    def samples(self) -> "pd.Series[str]":
        """The names of all the samples."""
        return self.names_of(np.arange(len(self.values)))


class FileExcerpt(BaseModel):
    """Some rows of a file as it stands, and what became of them. Rows have a spreadsheet's numbers."""

    start: int  # the number of the file's first row
    end: int  # the number of its last row
    width: int  # the number of cells in its longest row
    cells: dict[int, list[str]]  # the first cells of each row in the excerpt
    header: list[int] = []
    samples: list[int] = []  # the rows in the excerpt that are read
    span: tuple[int, int] | None = None  # the first and the last of all the rows that are read
    cited: int | None = None  # the row for which the file was refused


class Choices(BaseModel):
    """What the owner of a file can choose from, as far as the reader got with the file."""

    columns: list[str] = []  # the columns of a long table, named as they are in the file
    scales: list[AnswerScale] = []
    sample_sheets: list[str] = []  # the sheets of the sample sheet's workbook
    sample_sheet_columns: list[str] = []  # the sample sheet's columns that match any sample
    excerpt: FileExcerpt | None = None  # the rows in which the owner can mark the table
    unmatched_codes: list[str] = []  # the owner's missing codes that no cell has
    filtered: dict[str, list[str]] = {}  # for each column that rows are kept by, its values in all the rows
    start: dict[str, list[str]] = {}  # for a refused file, the first cells of its first columns
    roles: dict[str, Role] = {}  # for a refused file, the roles that its owner has given to those columns


@dataclass(frozen=True, eq=False)
class ReadingReport:
    """An account of how a file was read, which is for its owner alone."""

    used: Reading  # the request, with every choice that applies to this kind of file filled in
    sheets: list[str]  # the choices for `Reading.sheet`; empty for a plain file
    roles: dict[str, Role]  # every column of the table in file order, then the sample sheet's
    ignored: pd.DataFrame  # the ignored columns as text, a row per sample
    notices: list[Notice]  # the notes that quote skipped parts of the file or name an ignored column
    questions: list[Notice]  # asked where the file can be read in two ways, the most serious first
    # Each sample's row in the file, from 1. After a swap that is a column, after a pivot one of its rows.
    places: NDArray[np.int64] | None = None

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)
