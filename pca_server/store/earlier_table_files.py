"""The JSON that earlier releases stored for a dataset, brought to the form that `table_files` writes.

Stored files are never rewritten, so every form here must stay readable. Each function takes the fields of one
file as they were stored, and leaves those of today's form as they are.
"""

from typing import Any

from pca_dashboard.table import Reading

Fields = dict[str, Any]

FIRST_RULES = 1  # the edition of the reading rules, for a table that does not name one


def upgrade_table(stored: Fields) -> Fields:
    """Return the fields of table.json in today's form.

    Earlier releases stored the notes as plain strings, and listed the checks among them again as `cautions`.
    """
    fields = {"rules": FIRST_RULES, "scales": [], **stored}
    if "notices" not in fields:
        cautions = fields.pop("cautions", [])
        notes = fields.pop("notes", [])
        fields["notices"] = [_notice("check" if text in cautions else "note", text) for text in notes]
    return fields


def upgrade_report(stored: Fields) -> Fields:
    """Return the fields of report.json in today's form.

    Earlier releases stored the notes as plain strings, and each question, if they asked any, with its text.
    """
    if "notices" in stored:
        return stored
    fields = dict(stored)
    fields["notices"] = [_notice("note", text) for text in fields.pop("notes")]
    fields["questions"] = [
        _notice("question", one["text"]) | {name: one[name] for name in ("label", "reading", "keep")}
        for one in fields.get("questions", [])
    ]
    return fields


def upgrade_preview(stored: Fields) -> Fields:
    """Return the fields of preview.json in today's form.

    A preview that does not list the options that apply to its file has filled in each of them but `kind`.
    """
    if "options" in stored:
        return stored
    filled_in = [name for name, value in Reading.model_validate(stored["used"]) if value is not None]
    return {**stored, "options": [*filled_in, "kind"]}


def has_pooled_answers(template: Fields) -> bool:
    """Return True if the answer scales in this template.json may hold the answers of ignored columns."""
    return "has_earlier_rules" not in template


def _notice(category: str, text: str) -> Fields:
    """Return the fields of a notice with this text. The text is a value, since it may hold braces."""
    return {"category": category, "kind": "stored", "wording": "{text}", "values": {"text": text}}
