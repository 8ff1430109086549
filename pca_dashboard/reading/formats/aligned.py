"""Splitting columns that were lined up by eye, where names may hold blanks and cells may be empty.

pandas.read_fwf cannot do this. It cuts a name such as "wet days" in two, and joins columns that are not quite
in line.
"""

import re
from itertools import pairwise
from statistics import median_low

Rows = list[list[str]]

# A number with either decimal mark, such as 12, -1.5, ,25, 1,234.5 or 3e-4.
_NUMBER = re.compile(r"[+\-−]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?")
# A run of characters without blanks, or a name with a bracket after it: "force (N)" is one word.
_WORD = re.compile(r"[^\W\d][^ ]* [(\[][^ ]*[)\]]|[^ ]+")
# A cell that holds more than one column. It ends with two numbers ("1.5 2") or with a blank and a decimal
# number ("Rome 3.0"), or it has two blanks in a row.
_RUN_TOGETHER = re.compile(r"(?:^|\s)[+\-−]?[\d.,]+\s+[+\-−]?[\d.,]+$|\s[+\-−]?\d+[.,]\d+(?:[eE].*)?$|  ")

# How many more words of text than the median line a row of the table may have. That admits a name such as
# "Isle of Man Airport", and keeps out a sentence with as many numbers as a row.
_EXTRA_WORDS = 3
# A line with fewer numbers than the median gets a smaller allowance. That admits an early row of a PHYLIP
# triangle, and keeps out a title such as "Survey of 5 plots in the year 2024".
_EXTRA_WORDS_IN_SHORT_ROW = 1
# Two rows that differ by one cell may be a table with a gap, so a triangle of distances needs a third.
_FEWEST_TRIANGLE_ROWS = 3


def split_aligned(text: str, separator: str) -> Rows | None:
    """Return the rows of text whose columns are lined up with blanks or tabs.

    Several ways of splitting are tried, and the first that gives rows of one length is taken. None means that
    the text is left to the ordinary splitter.
    """
    if '"' in text or separator not in " \t":
        return None
    lines = text.split("\n")[:-1]
    if separator == "\t":
        return _split_tabs(lines)
    return _split_blanks([line.expandtabs() for line in lines])


def _split_tabs(lines: list[str]) -> Rows | None:
    """Split at each run of tabs, or return None unless that is needed to make the rows even.

    Typists put one tab after a long name and two after a short one.
    """
    table = [line.strip() for line in lines if "\t" in line.strip()]
    uneven = len({line.count("\t") for line in table}) > 1
    if not uneven:
        return None
    runs_of_tabs = {len(re.findall("\t+", line)) for line in table}
    if len(runs_of_tabs) > 1:
        return None
    return [[cell.strip() for cell in re.split("\t+", line.strip())] for line in lines]


def _split_blanks(lines: list[str]) -> Rows | None:
    """Split lines at blanks, or return None if fewer than two of them look like rows of numbers.

    In turn, this tries every blank, runs of two or more blanks, the gutters between the columns, and joining
    the words of each row's name.
    """
    words = [_WORD.findall(line) for line in lines]
    body = _find_body(words)
    if len(body) < 2:
        return None
    has_header = body[0] > 0 and bool(words[body[0] - 1])
    header = [body[0] - 1] if has_header else []
    steps = {len(words[below]) - len(words[above]) for above, below in pairwise(body)}
    is_triangle = len(body) >= _FEWEST_TRIANGLE_ROWS and steps in ({1}, {-1})
    if _are_even(words, header + body) or is_triangle:
        return words
    wide = [re.split(" {2,}", line.strip()) for line in lines]
    if _are_even(wide, header + body) and _numbers_are_apart(wide, body):
        return wide
    if _are_even(words, body):
        return words
    if any("  " in lines[at] for at in body):
        for table in (header + body, body):
            cut = _cut_at_gutters(lines, table, body)
            if _are_even(cut, body) and _numbers_are_apart(cut, body):
                return cut
    return _join_names(words, body)


def _find_body(words: Rows) -> list[int]:
    """Return the positions of the lines that hold numbers, apart from comments and sentences."""
    numbers: dict[int, int] = {}
    others: dict[int, int] = {}
    for at, row in enumerate(words):
        count = sum(bool(_NUMBER.fullmatch(word)) for word in row)
        if count and not row[0].startswith("#"):
            numbers[at] = count
            others[at] = len(row) - count
    if not numbers:
        return []
    usual_numbers = median_low(numbers.values())
    usual_others = median_low(others.values())
    body = []
    for at, count in numbers.items():
        allowance = _EXTRA_WORDS if count >= usual_numbers else _EXTRA_WORDS_IN_SHORT_ROW
        if others[at] <= usual_others + allowance:
            body.append(at)
    return body


def _are_even(rows: Rows, table: list[int]) -> bool:
    """Return True if the rows at these positions all have the same number of cells, and more than one."""
    return len({len(rows[at]) for at in table}) == 1 and len(rows[table[0]]) > 1


def _numbers_are_apart(rows: Rows, body: list[int]) -> bool:
    """Return True if no number in the body has been run together with its neighbour."""
    return not any(_RUN_TOGETHER.search(cell) for at in body for cell in rows[at])


def _cut_at_gutters(lines: list[str], table: list[int], body: list[int]) -> Rows:
    """Cut the table's lines where all of them have a blank. Lines above and below it are split into words."""
    inked = {at for row in table for at, letter in enumerate(lines[row]) if letter != " "}
    with_values = {at for row in body for at, letter in enumerate(lines[row]) if letter != " "}
    starts = sorted(at for at in inked if at - 1 not in inked)
    pieces = pairwise([*starts, max(inked) + 1])
    # A piece with nothing under it is the first word of a name such as "Sepal length".
    ends = [end for start, end in pieces if not with_values.isdisjoint(range(start, end))]
    spans = list(pairwise([0, *ends[:-1], None]))
    inside = range(table[0], table[-1] + 1)
    return [
        [line[start:end].strip() for start, end in spans] if at in inside else line.split()
        for at, line in enumerate(lines)
    ]


def _join_names(rows: Rows, body: list[int]) -> Rows:
    """Join the words that open each row into one name, if that makes the rows even."""
    joined = list(rows)
    for at in body:
        first = next(i for i, word in enumerate(rows[at]) if _NUMBER.fullmatch(word) or (i and word == "NA"))
        if first:
            joined[at] = [" ".join(rows[at][:first]), *rows[at][first:]]
    return joined if _are_even(joined, body) else rows
