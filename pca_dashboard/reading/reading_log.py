"""The record that the reader keeps while it works on one file."""

from dataclasses import dataclass, field, replace
from typing import Any

from pca_dashboard.notices import Notice
from pca_dashboard.table import Choices, Reading


@dataclass
class ReadingLog:
    """What the reader was asked for, what it chose, and what it has to tell or ask the user."""

    asked: Reading = field(default_factory=Reading)
    choices: Choices = field(default_factory=Choices)
    # The reading options that only some files call for, with the values that were applied.
    used: dict[str, Any] = field(default_factory=dict)
    shared: list[Notice] = field(default_factory=list)
    private: list[Notice] = field(default_factory=list)
    questions: list[Notice] = field(default_factory=list)

    def share(self, *notices: Notice) -> None:
        """Add notes or checks that everyone with the link sees.

        Neither their text nor their values may quote a skipped part of the file or name an ignored column.
        """
        self.shared.extend(notices)

    def tell_owner(self, *notices: Notice) -> None:
        """Add notes that only the file's owner sees, and which may therefore quote any part of it."""
        self.private.extend(notices)

    def ask(self, topic: str, question: Notice) -> None:
        """Add a question for the owner, unless it is answered or the reading option named `topic` is set.

        Either answer adds the topic to `Reading.answered`. Stored readings hold topics, so never respell one.
        """
        if topic in self.asked.answered or getattr(self.asked, topic, None):
            return
        keep = {"answered": [topic]}
        self.questions.append(replace(question, reading=question.reading | keep, keep=keep))
