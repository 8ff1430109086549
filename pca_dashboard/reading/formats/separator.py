"""Which character sets the cells apart."""

import re

_SEPARATORS = "\t;|,， "  # in a tie, the first wins
_LINES = 60
_SAMPLE = 5000  # characters that the sniffer sees
_QUOTED = re.compile(r'"(?<![^\t;|, \n]")[^"]*(?:""[^"]*)*"')  # opening with the mark makes the search quick
_DECIMAL_COMMA = re.compile(r"(?<![^\t;| ])[+-]?[\d.]*\d,\d+(?:[eE][+-]?\d+)?(?![^\t;| ])")
_FORMATTED = re.compile(r"(?<![^;|])[-$£€]?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+,\d+[%€])(?![^;|])")


def choose_separator(lines: list[str]) -> str:
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0])):
        return declared[1]
    lines = [line for line in lines[:2000] if line.strip() and not line.startswith(("#", "!"))] or lines
    # A quoted cell may well be a number, so its stand-in starts like one.
    lines = [line[:_SAMPLE] for line in _QUOTED.sub("0q", "\n".join(lines)).split("\n")]
    if "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        return ";" if "," in "".join(lines) else ","  # one column, perhaps with decimal commas
    # The lines richest in numbers, so that a long preamble in prose does not outvote a short table.
    lines = sorted(lines[:: len(lines) // _LINES + 1], key=_wordiness)
    lines = lines[: max(sum(_wordiness(line) < 0 for line in lines) * 3 // 4, 3)]
    lines = [_plain(line) for line in lines[: _SAMPLE // max(*map(len, lines), 1)]]
    sample = "\n".join(lines)
    present = [mark for mark in _SEPARATORS if mark in sample] or [","]
    # The marks within k__Bacteria;p__Firmicutes or sp|P01308|INS are as regular as any separator.
    present = [mark for mark in present if _borders_numbers(mark, lines)] or present
    if len(present) == 1:
        return present[0]
    import clevercsv  # takes a third as long to import as 100,000 clean rows take to read

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    return (dialect and dialect.delimiter) or present[0]


def _wordiness(line: str) -> int:
    return len(re.findall(r" [^\W\d]", line[:200])) - len(re.findall(r"\d+", line[:200]))


def _borders_numbers(mark: str, lines: list[str]) -> bool:
    """Whether, in most lines, the mark stands before a number or pads the line after one."""
    border = re.compile(rf"[{mark}][+-]?\.?\d|\d[{mark}]+$")
    return sum(bool(border.search(line)) for line in lines) > len(lines) / 2


def _plain(line: str) -> str:
    """The sniffer knows no commas in numbers and no runs of blanks, and would split names at blanks."""
    for number in (_FORMATTED, _DECIMAL_COMMA):
        line = line if number.fullmatch(line) else number.sub("0", line)
    if "\t" in line and not re.search(r"\d\.\d+ +-?\d+\.\d+(?:\s|$)", line):
        return re.sub("[;|,， ]", "", line)  # a tab is never part of a name
    return ("" if re.search("[;|,，]", line) else " ").join(line.split())
