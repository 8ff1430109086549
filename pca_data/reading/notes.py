"""Notes on what was done to a file, and the phrases that they and the refusals share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pca_data.table import Question

SHOWN = 3  # how many of a kind a note names; the rest are counted


@dataclass
class Notes:
    """`shared` travels with the link. Whatever quotes a skipped or ignored part belongs in `private`."""

    shared: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def quoted(text: str) -> str:
    text = " ".join(text[:200].split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def were(count: int, noun: str, place: str = "") -> str:
    """Such as "2 lines above the table were"."""
    return " ".join(filter(None, [counted(count, noun), place, "was" if count == 1 else "were"]))


def listed(items: Iterable[str], total: int) -> str:
    """The items that were picked for show, and a count of the rest."""
    parts = list(items)
    if total > len(parts):
        parts.append(f"{total - len(parts):,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def named(names: Sequence[str], shown: int = SHOWN) -> str:
    return listed(map(quoted, names[:shown]), len(names))
