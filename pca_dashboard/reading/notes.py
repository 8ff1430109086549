"""Notes on what was done to a file, and questions where it can be read in two ways."""

from dataclasses import dataclass, field
from typing import Any

from pca_dashboard.table import Choices, Question, Reading


@dataclass
class Notes:
    """`shared` travels with the link. Whatever quotes a skipped or ignored part belongs in `private`."""

    asked: Reading = field(default_factory=Reading)
    choices: Choices = field(default_factory=Choices)
    used: dict[str, Any] = field(default_factory=dict)  # the options that few files call for, as applied
    shared: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    def caution(self, text: str) -> None:
        """Add a shared note that could change the result, so that the page shows it without a click."""
        self.shared.append(text)
        self.cautions.append(text)

    def ask(self, topic: str, text: str, label: str, **other_way: Any) -> None:
        """Ask unless the owner has answered, or has set the reading option that `topic` names."""
        if topic not in self.asked.answered and not getattr(self.asked, topic, None):
            keep = {"answered": [topic]}
            self.questions.append(Question(text=text, label=label, reading=other_way | keep, keep=keep))
