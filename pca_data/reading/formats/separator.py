"""Which character sets the cells apart."""

import re

_LINES = 60
_LINE_LENGTH = 330  # so that the sample stays near 20,000 characters
_QUOTED = re.compile(r'(?<![^\t;|, \n])"[^"]*(?:""[^"]*)*"')


def choose_separator(lines: list[str]) -> str:
    """The sniffer's choice among the characters that most lines of the table hold."""
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0])):
        return declared[1]
    sample = _table_lines(lines)
    candidates = _candidates(sample)
    if len(candidates) > 1:
        import clevercsv  # slow to import, and most files leave nothing to choose

        dialect = clevercsv.Sniffer().sniff("\n".join(sample), delimiters=candidates)
        if dialect is not None and dialect.delimiter in candidates:
            return str(dialect.delimiter)
    return candidates[0]


def _table_lines(lines: list[str]) -> list[str]:
    """Lines from all over the text, since titles crowd the top, with what is quoted masked."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "!", "```"))] or lines
    lines = _QUOTED.sub("q", "\n".join(lines[:2000])).split("\n")
    return [line.strip(" ")[:_LINE_LENGTH] for line in lines[:: len(lines) // _LINES + 1]]


def _candidates(lines: list[str]) -> list[str]:
    """The sniffer knows no decimal commas and no runs of blanks, so it is offered only what makes sense."""
    # Lines count by their numbers, so that a long preamble in prose does not outvote a short table.
    weights = [
        max(len(re.findall(r"\d+", line)) - len(re.findall(" [^\\W\\d]", line)), 0) + 0.1 for line in lines
    ]

    def common(pattern: str) -> bool:
        return 2 * sum(w for w, line in zip(weights, lines, strict=True) if re.search(pattern, line)) > sum(
            weights
        )

    if common("\t"):
        return [" "] if common(r"\d\.\d+ +-?\d+\.\d+(?:\s|$)") else ["\t"]
    for mark in ";| ":
        edge = re.escape(mark)
        decimal_comma = rf"(?:^|{edge}) *[+-]?[\d.]*\d,\d+(?:[eE][+-]?\d+)? *(?:{edge}|$)"
        if common(edge) and common(decimal_comma) and (mark != " " or not common(r"\D,|,\D|,[^ ]*,|,\d+\.")):
            return [mark]
    body = lines[1:]
    if "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in body) and common(","):
        return [";"]  # one column, with decimal commas
    return [mark for mark in ";|,，" if common(re.escape(mark))] or [" " if common("[ \u3000]") else ","]
