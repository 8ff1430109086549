"""Which character sets the cells apart."""

import re

_SEPARATORS = "\t;|,， "  # in a tie, the first wins
_LINES = 60
_SAMPLE = 5000  # characters that the sniffer sees
_QUOTED = re.compile(r'"(?<![^\t;|, \n]")[^"]*(?:""[^"]*)*"')  # opening with the mark makes the search quick
_DECIMAL_COMMA = re.compile(r"(?<![^\t;| ])[+-]?[\d.]*\d,\d+(?:[eE][+-]?\d+)?(?![^\t;| ])")


def choose_separator(lines: list[str]) -> str:
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0])):
        return declared[1]
    lines = [line for line in lines[:2000] if line.strip() and not line.startswith(("#", "!"))] or lines
    lines = [line[:_SAMPLE] for line in _QUOTED.sub("q", "\n".join(lines)).split("\n")]
    if "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        return ";" if "," in "".join(lines) else ","  # one column, perhaps with decimal commas
    # The lines richest in numbers, so that a long preamble in prose does not outvote a short table.
    lines = sorted(lines[:: len(lines) // _LINES + 1], key=_wordiness)
    lines = lines[: max(sum(_wordiness(line) < 0 for line in lines) * 3 // 4, 3)]
    sample = "\n".join(map(_plain, lines[: _SAMPLE // max(*map(len, lines), 1)]))
    present = [mark for mark in _SEPARATORS if mark in sample] or [","]
    if len(present) == 1:
        return present[0]
    import clevercsv  # takes a third as long to import as 100,000 clean rows take to read

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    return (dialect and dialect.delimiter) or present[0]


def _wordiness(line: str) -> int:
    return len(re.findall(r" [^\W\d]", line[:200])) - len(re.findall(r"\d+", line[:200]))


def _plain(line: str) -> str:
    """The sniffer knows no decimal commas and no runs of blanks, and would split names at their blanks."""
    line = line if _DECIMAL_COMMA.fullmatch(line) else _DECIMAL_COMMA.sub("0", line)
    if "\t" in line and not re.search(r"\d\.\d+ +-?\d+\.\d+(?:\s|$)", line):
        return re.sub("[;|,， ]", "", line)  # a tab is never part of a name
    return ("" if re.search("[;|,，]", line) else " ").join(line.split())
