"""What was read from a file, in about one line: the samples, the variables, the groups and what is set aside.

The sentences name ignored columns, so they are for the file's owner alone.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from pca_dashboard.messages import listing, plural, quoted
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.table import ReadingReport, Table

ONE_LINE = 170  # characters that fit beside the line's two buttons, in a window 1440 pixels wide
# The kinds of the reader's notes whose `count` says how much of the file never reached the table.
ROWS_LEFT_OUT = (
    *("lines_skipped_above", "lines_skipped_within", "lines_skipped_below", "hidden_rows_left_out"),
    *("totals_left_out", "flagged_rows", "unplaced_rows", "nameless_rows"),
    *("rows_before_first", "file_rows_dropped", "rows_filtered"),
)
COLUMNS_LEFT_OUT = ("not_swapped", "hidden_columns_left_out", "empty_columns")
SAMPLES_LEFT_OUT = ("samples_dropped",)


@dataclass(frozen=True)
class Brevity:
    """How many names a sentence may list, and how many characters each may have."""

    most_names: int
    longest_name: int

    def name(self, name: str) -> str:
        """Write a name in quotation marks, without its middle if it is long. Many differ only at the end."""
        if len(name) > self.longest_name:
            end = self.longest_name // 3
            name = f"{name[: self.longest_name - end - 1]}…{name[-end:]}"
        return quoted(name)

    def names(self, names: Sequence[str], unnamed: int = 0) -> str:
        """Write the first few names, and the number of the others together with those that are unnamed."""
        return listing(map(self.name, names), len(names) + unnamed, self.most_names)


# Each is tried in turn, until the sentences fit on a line. The last is used even if they do not.
BREVITIES = (Brevity(6, 40), Brevity(4, 24), Brevity(3, 20), Brevity(2, 16), Brevity(1, 16))


def reading_summary(table: Table, report: ReadingReport, categories: Collection[str] = ()) -> list[Notice]:
    """Return the sentences that say what was read. `categories` are the groups that take part in the fit."""
    for brevity in BREVITIES:
        sentences = [
            _samples(table, report, brevity),
            *_variables(table, brevity),
            *_groups_and_labels(table, report, categories, brevity),
            *_set_aside(table, report, brevity),
        ]
        if _width(" ".join(texts(sentences))) <= ONE_LINE:
            break
    return sentences


def _width(text: str) -> int:
    """Return a text's width in Latin characters. A Korean, Japanese or Chinese character counts as two."""
    return sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in text)


def _samples(table: Table, report: ReadingReport, brevity: Brevity) -> Notice:
    """Say what a sample is in the file, and what names it."""
    count = len(table.values)
    if table.is_distances:
        return note("read_distances", "The file holds the distances between {count:,} items.", count=count)
    if keys := _pivoted_by(report):
        wording = plural(
            len(keys),
            "Each of the {count:,} values of {columns} is a sample.",
            "Each of the {count:,} combinations of {columns} is a sample.",
        )
        return note("read_samples", wording, count=count, columns=brevity.names(keys))
    is_swapped = report.used.transpose
    if not len(table.labels.columns):
        if is_swapped:
            wording = "Each column is a sample, known by its number."
        else:
            wording = "Each row is a sample, known by its number."
        return note("read_samples", wording)
    label = table.labels.columns[0]
    # A swap makes the table's first column from the file's headings, under a name that the file lacks.
    if is_swapped and report.used.header != 0 and label == next(iter(report.roles)):
        return note("read_samples", "Each column is a sample, named by its heading.")
    if is_swapped:
        wording = "Each column is a sample, named by {label}."
    else:
        wording = "Each row is a sample, named by {label}."
    return note("read_samples", wording, label=brevity.name(label))


def _pivoted_by(report: ReadingReport) -> Sequence[str]:
    """Return the columns of a long table that tell its samples apart, or none for any other table."""
    used = report.used
    if used.kind != "long":
        return ()
    return used.variable_columns if used.transpose else used.sample_columns


def _variables(table: Table, brevity: Brevity) -> Iterator[Notice]:
    """Name the numeric variables, or the first and the last of many, where a stray id or outcome stands."""
    names = table.variables
    if table.is_distances or not names:
        return
    if not table.has_header:
        wording = plural(
            len(names),
            "The one variable has no name in the file.",
            "The {count:,} variables have no names in the file.",
        )
        yield note("read_variables", wording, count=len(names))
    elif len(names) == 1:
        yield note("read_variables", "The one variable is {name}.", name=brevity.name(names[0]))
    elif len(names) <= brevity.most_names:
        yield note("read_variables", "The variables are {names}.", names=brevity.names(names))
    else:
        wording = "The {count:,} variables run from {first} to {last}."
        first, last = brevity.name(names[0]), brevity.name(names[-1])
        yield note("read_variables", wording, count=len(names), first=first, last=last)


def _groups_and_labels(
    table: Table, report: ReadingReport, categories: Collection[str], brevity: Brevity
) -> Iterator[Notice]:
    """Name the groups that take part in the fit, the other groups, and the labels that name no sample."""
    fitted = set(categories)
    if names := [name for name in table.groups.columns if name in fitted]:
        wording = plural(
            len(names),
            "The category that takes part is {names}.",
            "The categories that take part are {names}.",
        )
        yield note("read_categories", wording, names=brevity.names(names))
    if names := [name for name in table.groups.columns if name not in fitted]:
        wording = plural(len(names), "The group is {names}.", "The groups are {names}.")
        yield note("read_groups", wording, names=brevity.names(names))
    if names := [name for name in table.labels.columns[1:] if name not in _pivoted_by(report)]:
        wording = plural(len(names), "Another label is {names}.", "Other labels are {names}.")
        yield note("read_labels", wording, names=brevity.names(names))


def _set_aside(table: Table, report: ReadingReport, brevity: Brevity) -> Iterator[Notice]:
    """Name the ignored columns, and count the columns and rows of the file that never reached the table."""
    columns = _counted(table, COLUMNS_LEFT_OUT)
    if ignored := [name for name, role in report.roles.items() if role == "ignored"]:
        wording = plural(len(ignored) + columns, "{names} is set aside.", "{names} are set aside.")
        yield note("read_without_columns", wording, names=brevity.names(ignored, columns))
    elif columns:
        wording = plural(columns, "1 column is set aside.", "{count:,} columns are set aside.")
        yield note("read_without_columns", wording, count=columns)
    if rows := _counted(table, ROWS_LEFT_OUT):
        wording = plural(rows, "1 row is set aside.", "{count:,} rows are set aside.")
        yield note("read_without_rows", wording, count=rows)
    if samples := _counted(table, SAMPLES_LEFT_OUT):
        wording = plural(samples, "1 sample is dropped.", "{count:,} samples are dropped.")
        yield note("read_without_samples", wording, count=samples)


def _counted(table: Table, kinds: Collection[str]) -> int:
    """Return the sum of the counts in the table's notices of these kinds."""
    return sum(int(notice.values.get("count", 0)) for notice in table.notices if notice.kind in kinds)
