"""Notes on what was done to a file."""

from dataclasses import dataclass, field

from pca_data.table import Question


@dataclass
class Notes:
    """`shared` travels with the link. Whatever quotes a skipped or ignored part belongs in `private`."""

    shared: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
