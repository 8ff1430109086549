"""Finding the character that separates the cells of a text file."""

import re

_SEPARATORS = "\t;|,， "  # the candidates; in a tie, the first wins

# How many lines are searched for the table. They must reach past the 1,000 lines of settings or prose that
# an owner may skip.
_LINES_SEARCHED = 2000
# At most this many lines are compared, spread evenly over those that are searched. That saves time, and still
# finds a table of 40 rows under 1,000 lines of prose.
_LINES_COMPARED = 60
# The lines with more numbers than words are kept, but at least so many. In a table of answers in words, no
# line is rich in numbers, and the least wordy one may be its title.
_FEWEST_LINES = 3
# The most characters that the sniffer sees. Of a table with thousands of columns, that is part of one line.
_SNIFFED_CHARACTERS = 5000

# The line with which a file declares its separator to Excel, such as sep=; or "sep=^".
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*')
# A quoted cell, such as "Kim, J" or "a ""b""". The pattern opens with the mark, which makes the search quick,
# and only then looks back to check that the mark starts a cell.
_QUOTED = re.compile(r'"(?<![^\t;|, \n]")[^"]*(?:""[^"]*)*"')
# A whole cell that is a number with a decimal comma, such as -7,5, 1.234,5 or 1,5E3.
_DECIMAL_COMMA = re.compile(r"(?<![^\t;| ])[+-]?[\d.]*\d,\d+(?:[eE][+-]?\d+)?(?![^\t;| ])")
# A whole cell between semicolons or bars, whose comma belongs to a number: 1,204,310, $1,200.50 or 12,5%.
_FORMATTED = re.compile(r"(?<![^;|])[-$£€]?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+,\d+[%€])(?![^;|])")
# Two decimal numbers with only blanks between them, such as "1.5 2.5".
_NUMBERS_BETWEEN_BLANKS = re.compile(r"\d\.\d+ +-?\d+\.\d+(?:\s|$)")


def choose_separator(lines: list[str]) -> str:
    """Return the separator of the table in these lines. A blank stands for any run of blanks."""
    if lines and (declared := _DECLARATION.fullmatch(lines[0])):
        return declared[1]
    searched = lines[:_LINES_SEARCHED]
    lines = [line for line in searched if line.strip() and not line.startswith(("#", "!"))] or lines
    # A quoted cell may well be a number, so its stand-in starts like one.
    lines = [line[:_SNIFFED_CHARACTERS] for line in _QUOTED.sub("0q", "\n".join(lines)).split("\n")]
    if "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        # There is only one column, so any commas are decimal commas and must not split it.
        return ";" if "," in "".join(lines) else ","
    lines = [_simplify(line) for line in _richest_in_numbers(lines)]
    sample = "\n".join(lines)
    present = [mark for mark in _SEPARATORS if mark in sample] or [","]
    # The marks within k__Bacteria;p__Firmicutes or sp|P01308|INS are as regular as any separator, but they
    # do not stand next to numbers.
    present = [mark for mark in present if _borders_numbers(mark, lines)] or present
    if len(present) == 1:
        return present[0]
    # The import is put off, since it takes a third as long as reading 100,000 clean rows.
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    if dialect and dialect.delimiter:
        return str(dialect.delimiter)
    return present[0]


def _richest_in_numbers(lines: list[str]) -> list[str]:
    """Return the lines that are richest in numbers, as many as the sniffer can see.

    Choosing these keeps a long preamble in prose from outvoting a short table.
    """
    step = len(lines) // _LINES_COMPARED + 1
    lines = sorted(lines[::step], key=_wordiness)
    numeric = sum(_wordiness(line) < 0 for line in lines)
    lines = lines[: max(numeric, _FEWEST_LINES)]
    longest = max(*map(len, lines), 1)
    return lines[: _SNIFFED_CHARACTERS // longest]


def _wordiness(line: str) -> int:
    """Return the number of words that follow a blank, less the number of runs of digits."""
    return len(re.findall(r" [^\W\d]", line)) - len(re.findall(r"\d+", line))


def _borders_numbers(mark: str, lines: list[str]) -> bool:
    """Return True if, in most lines, the mark stands before a number or pads the line after one."""
    border = re.compile(rf"[{mark}][+-]?\.?\d|\d[{mark}]+$")
    return sum(bool(border.search(line)) for line in lines) > len(lines) / 2


def _simplify(line: str) -> str:
    """Return the line without the marks that would mislead the sniffer.

    The sniffer knows neither commas within numbers nor runs of blanks, and it would split names at blanks.
    """
    for number in (_FORMATTED, _DECIMAL_COMMA):
        if not number.fullmatch(line):
            line = number.sub("0", line)
    if "\t" in line and not _NUMBERS_BETWEEN_BLANKS.search(line):
        # A tab is never part of a name, so it is the separator and the other marks are not.
        return re.sub("[;|,， ]", "", line)
    if re.search("[;|,，]", line):
        return "".join(line.split())
    return " ".join(line.split())
