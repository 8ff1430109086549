"""The record that the reader keeps while it works on one file."""

from dataclasses import dataclass, field, replace
from typing import Any

from pca_dashboard.notices import Notice
from pca_dashboard.table import Choices, Reading

MOST_QUESTIONS = 4
# The topics that come first, in order. An answer to an earlier one may change or settle the later ones.
_TOPICS = """
    sheet formulas hidden decimal header second_table side_by_side transpose kind breakdown repeats absent
    order scale descriptors annotations codes totals ticks far_values gaps
""".split()  # noqa: SIM905 (a list would take a line for each word)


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

    def is_open(self, topic: str) -> bool:
        """Return False if the topic is answered, or if the reading option of that name is set."""
        return topic not in self.asked.answered and not getattr(self.asked, topic, None)

    def ask(self, topic: str, question: Notice) -> None:
        """Add a question about something that the file leaves open, unless the owner has settled it.

        Where the values hold evidence for one way, make a proposal to `decision.decide` instead.
        """
        if self.is_open(topic):
            self.ask_about([topic], question)

    def ask_about(self, topics: list[str], question: Notice) -> None:
        """Add a question of which either answer adds the topics to `Reading.answered`.

        Stored readings hold topics, so never respell one.
        """
        ended = {"answered": topics}
        if not any(one.keep["answered"] == topics and one.kind == question.kind for one in self.questions):
            question = replace(question, reading=question.reading | ended, keep=question.keep | ended)
            self.questions.append(question)

    def most_serious_questions(self) -> list[Notice]:
        """Return the questions to put now, in order. The others come up as these are answered."""
        return sorted(self.questions, key=_urgency)[:MOST_QUESTIONS]


def _urgency(question: Notice) -> int:
    """Return a question's place in `_TOPICS`, by the first word of its topic."""
    topic = question.keep["answered"][0].split()[0]
    return _TOPICS.index(topic) if topic in _TOPICS else len(_TOPICS)
