"""A table and its reading report as files."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather

from pca_dashboard.reading import RawPreview, Template, with_shown_scales, without_first_files_words
from pca_dashboard.table import AnswerScale, Choices, Question, Reading, ReadingReport, Table
from pca_server.store.array_files import file_bytes, load_array, save_array

_JSON_FIELDS = (
    "variables",
    "has_header",
    "is_distances",
    "notes",
    "cautions",
    "descriptions",
    "percent_units",
    "rescaled",
    "rules",
)
TEMPLATE = "template.json"  # of a dataset that was read like another
_FIRST_RULES = 1  # of a table that does not name its rules


def save(folder: Path, table: Table, report: ReadingReport) -> None:
    save_array(folder / "values.npy", np.ascontiguousarray(table.values))
    (folder / "dates.npy").unlink(missing_ok=True)  # of an earlier attempt in this folder
    if table.dates is not None:
        save_array(folder / "dates.npy", table.dates)
    for name, frame in (("labels", table.labels), ("groups", table.groups), ("ignored", report.ignored)):
        columns = pa.table({str(column): pa.array(cells) for column, cells in frame.items()})
        feather.write_feather(columns, folder / f"{name}.arrow", compression="uncompressed")
    public = {name: getattr(table, name) for name in _JSON_FIELDS}
    public["scales"] = [scale.model_dump() for scale in table.scales]
    private = {
        "used": report.used.model_dump(),
        "sheets": report.sheets,
        "roles": report.roles,
        "notes": report.notes,
        "questions": [question.model_dump() for question in report.questions],
    }
    (folder / "table.json").write_text(json.dumps(public), "utf-8")
    (folder / "report.json").write_text(json.dumps(private), "utf-8")


def load_table(folder: Path) -> Table:
    values = load_array(folder / "values.npy")
    dates = folder / "dates.npy"
    fields = {"rules": _FIRST_RULES, **json.loads((folder / "table.json").read_text("utf-8"))}
    fields["scales"] = [AnswerScale(**scale) for scale in fields.get("scales", [])]
    table = Table(
        values=values,
        labels=_load_frame(folder / "labels.arrow", len(values)),
        groups=_load_frame(folder / "groups.arrow", len(values)),
        dates=load_array(dates) if dates.exists() else None,
        **fields,
    )
    if table.rules == _FIRST_RULES and (scales := load_choices(folder).scales):
        return with_shown_scales(table, scales, load_report(folder))
    return table


def load_report(folder: Path) -> ReadingReport:
    fields = json.loads((folder / "report.json").read_text("utf-8"))
    fields["used"] = Reading.model_validate(fields["used"])
    fields["questions"] = [Question(**question) for question in fields.get("questions", [])]
    return ReadingReport(ignored=_load_frame(folder / "ignored.arrow", 0), **fields)


def add_private_note(folder: Path, note: str) -> None:
    fields = json.loads((folder / "report.json").read_text("utf-8"))
    (folder / "report.json").write_text(json.dumps({**fields, "notes": [*fields["notes"], note]}), "utf-8")


def save_preview(folder: Path, preview: RawPreview) -> None:
    fields = vars(preview) | {"used": preview.used.model_dump()}
    (folder / "preview.json").write_text(json.dumps(fields), "utf-8")


def load_preview(folder: Path) -> RawPreview:
    if not (folder / "preview.json").exists():  # the file crashed its reader
        return RawPreview([], Reading(), [], [])
    fields = json.loads((folder / "preview.json").read_text("utf-8"))
    used = Reading.model_validate(fields["used"])
    # A preview without `options` has filled in each one that applies.
    options = fields.get("options", [name for name, value in used if value is not None] + ["kind"])
    return RawPreview(fields["rows"], used, fields["sheets"], options)


def save_choices(folder: Path, choices: Choices) -> None:
    (folder / "choices.json").write_text(choices.model_dump_json(), "utf-8")


def load_choices(folder: Path) -> Choices:
    path = folder / "choices.json"
    choices = Choices.model_validate_json(path.read_bytes()) if path.exists() else Choices()
    if choices.scales and (folder / TEMPLATE).exists() and _has_pooled_answers(_template_fields(folder)):
        choices.scales = list(map(without_first_files_words, choices.scales))
    return choices


def load_template(folder: Path) -> Template | None:
    if not (folder / TEMPLATE).exists():
        return None
    fields = _template_fields(folder)
    template = Template.model_validate(fields)
    if _has_pooled_answers(fields):
        template.scales = tuple(map(without_first_files_words, template.scales))
    return template


def _template_fields(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / TEMPLATE).read_text("utf-8")))


def _has_pooled_answers(template: dict[str, Any]) -> bool:
    """Return True for a template from before the first file's scales were cleared of its ignored columns."""
    return "has_earlier_rules" not in template


def _load_frame(path: Path, rows: int) -> pd.DataFrame:
    columns = feather.read_table(pa.BufferReader(file_bytes(path)))
    return columns.to_pandas() if columns.num_columns else pd.DataFrame(index=range(rows))
