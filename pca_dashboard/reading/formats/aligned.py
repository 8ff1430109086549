"""Columns lined up by eye, where names hold blanks too or cells are left empty.

pandas.read_fwf cuts a name such as "wet days" in two, and joins columns that are not quite in line.
"""

import re
from itertools import pairwise
from statistics import median_low

Rows = list[list[str]]

_NUMBER = re.compile(r"[+\-−]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?")
_WORD = re.compile(r"[^\W\d][^ ]* [(\[][^ ]*[)\]]|[^ ]+")  # "force (N)" is one name
_RUN_TOGETHER = re.compile(r"(?:^|\s)[+\-−]?[\d.,]+\s+[+\-−]?[\d.,]+$|\s[+\-−]?\d+[.,]\d+(?:[eE].*)?$|  ")


def split_aligned(text: str, separator: str) -> Rows | None:
    """The first way of splitting that gives even rows. None leaves the text to the ordinary splitter."""
    if '"' in text or separator not in " \t":
        return None
    lines = text.split("\n")[:-1]
    return _split_tabs(lines) if separator == "\t" else _split_blanks([line.expandtabs() for line in lines])


def _split_tabs(lines: list[str]) -> Rows | None:
    """Typists put one tab after a long name and two after a short one."""
    table = [line.strip() for line in lines if "\t" in line.strip()]
    uneven = len({line.count("\t") for line in table}) > 1
    if not uneven or len({len(re.findall("\t+", line)) for line in table}) > 1:
        return None
    return [[cell.strip() for cell in re.split("\t+", line.strip())] for line in lines]


def _split_blanks(lines: list[str]) -> Rows | None:
    words = [_WORD.findall(line) for line in lines]
    body = _body(words)
    if len(body) < 2:
        return None
    header = [body[0] - 1] if body[0] and words[body[0] - 1] else []
    steps = {len(words[below]) - len(words[above]) for above, below in pairwise(body)}
    if _even(words, header + body) or (len(body) > 2 and steps in ({1}, {-1})):  # a triangle of distances
        return words
    wide = [re.split(" {2,}", line.strip()) for line in lines]
    if _even(wide, header + body) and _apart(wide, body):
        return wide
    if _even(words, body):
        return words
    if any("  " in lines[at] for at in body):
        for table in (header + body, body):
            cut = _cut_at_gutters(lines, table, body)
            if _even(cut, body) and _apart(cut, body):
                return cut
    return _join_names(words, body)


def _body(words: Rows) -> list[int]:
    """The lines with numbers, but for comments and for sentences that happen to hold one."""
    numbers = {at: sum(bool(_NUMBER.fullmatch(word)) for word in row[:50]) for at, row in enumerate(words)}
    numbers = {at: count for at, count in numbers.items() if count and not words[at][0].startswith("#")}
    if not numbers:
        return []
    others = {at: len(words[at][:50]) - count for at, count in numbers.items()}
    usual_numbers, usual_others = median_low(numbers.values()), median_low(others.values())
    return [at for at in numbers if others[at] <= usual_others + (3 if numbers[at] >= usual_numbers else 1)]


def _even(rows: Rows, table: list[int]) -> bool:
    return len({len(rows[at]) for at in table}) == 1 and len(rows[table[0]]) > 1


def _apart(rows: Rows, body: list[int]) -> bool:
    """Whether no number has been run together with its neighbour."""
    return not any(_RUN_TOGETHER.search(cell) for at in body for cell in rows[at])


def _cut_at_gutters(lines: list[str], table: list[int], body: list[int]) -> Rows:
    """Cut where every line of the table has a blank."""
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
    return joined if _even(joined, body) else rows
