"""The files in a dataset's folder: its table, and the report, preview, choices and template of its reading.

`earlier_table_files` brings the JSON of earlier releases to the form that is written here.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import feather

from pca_dashboard.notices import Notice
from pca_dashboard.reading import RawPreview, Template, with_shown_scales, without_first_files_words
from pca_dashboard.table import AnswerScale, Choices, Reading, ReadingReport, Table
from pca_server.store import earlier_table_files as earlier
from pca_server.store.array_files import file_bytes, load_array, save_array
from pca_server.store.earlier_table_files import Fields

TEMPLATE = "template.json"  # only a dataset that was read like another has this file

# The fields of a `Table` that JSON holds as they are.
_PLAIN_FIELDS = (
    "variables",
    "has_header",
    "is_distances",
    "descriptions",
    "percent_units",
    "rescaled",
    "rules",
)
# The fields of a `Notice` that the reader sets.
_NOTICE_FIELDS = ("category", "kind", "wording", "values", "label", "reading", "keep")


def save(folder: Path, table: Table, report: ReadingReport) -> None:
    """Write a table and its report. Whatever is for the owner alone goes to report.json or ignored.arrow."""
    save_array(folder / "values.npy", np.ascontiguousarray(table.values))
    for file, array in (("dates.npy", table.dates), ("places.npy", report.places)):
        (folder / file).unlink(missing_ok=True)  # an earlier attempt in this folder may have left one
        if array is not None:
            save_array(folder / file, array)
    for name, frame in (("labels", table.labels), ("groups", table.groups), ("ignored", report.ignored)):
        columns = pa.table({str(column): pa.array(cells) for column, cells in frame.items()})
        feather.write_feather(columns, folder / f"{name}.arrow", compression="uncompressed")
    public = {name: getattr(table, name) for name in _PLAIN_FIELDS}
    public["scales"] = [scale.model_dump() for scale in table.scales]
    public["notices"] = [_notice_fields(notice) for notice in table.notices]
    private = {
        "used": report.used.model_dump(),
        "sheets": report.sheets,
        "roles": report.roles,
        "notices": [_notice_fields(notice) for notice in report.notices],
        "questions": [_notice_fields(question) for question in report.questions],
    }
    _write_json(folder / "table.json", public)
    _write_json(folder / "report.json", private)


def load_table(folder: Path) -> Table:
    """Return the table that is stored in a dataset's folder."""
    values = load_array(folder / "values.npy")
    dates = folder / "dates.npy"
    fields = earlier.upgrade_table(_read_json(folder / "table.json"))
    fields["scales"] = [AnswerScale(**scale) for scale in fields["scales"]]
    fields["notices"] = [Notice(**notice) for notice in fields["notices"]]
    table = Table(
        values=values,
        labels=_load_frame(folder / "labels.arrow", len(values)),
        groups=_load_frame(folder / "groups.arrow", len(values)),
        dates=load_array(dates) if dates.exists() else None,
        **fields,
    )
    # Under the first rules, answer scales were stored with the answers of ignored columns among them.
    if table.rules == earlier.FIRST_RULES and (scales := load_choices(folder).scales):
        return with_shown_scales(table, scales, load_report(folder))
    return table


def load_report(folder: Path) -> ReadingReport:
    """Return the report of how a dataset was read, which is for its owner alone."""
    fields = earlier.upgrade_report(_read_json(folder / "report.json"))
    places = folder / "places.npy"
    return ReadingReport(
        used=Reading.model_validate(fields["used"]),
        sheets=fields["sheets"],
        roles=fields["roles"],
        ignored=_load_frame(folder / "ignored.arrow", 0),
        notices=[Notice(**notice) for notice in fields["notices"]],
        questions=[Notice(**question) for question in fields["questions"]],
        places=load_array(places) if places.exists() else None,
    )


def add_private_note(folder: Path, notice: Notice) -> None:
    """Add a note for the owner to the report that `save` has just written."""
    fields = _read_json(folder / "report.json")
    fields["notices"].append(_notice_fields(notice))
    _write_json(folder / "report.json", fields)


def save_preview(folder: Path, preview: RawPreview) -> None:
    """Write the preview of a dataset's file."""
    _write_json(folder / "preview.json", vars(preview) | {"used": preview.used.model_dump()})


def load_preview(folder: Path) -> RawPreview:
    """Return the preview of a dataset's file. It is empty if the file crashed the reader."""
    if not (folder / "preview.json").exists():
        return RawPreview([], Reading(), [], [])
    fields = earlier.upgrade_preview(_read_json(folder / "preview.json"))
    return RawPreview(
        fields["rows"], Reading.model_validate(fields["used"]), fields["sheets"], fields["options"]
    )


def save_choices(folder: Path, choices: Choices) -> None:
    """Write what a dataset's owner can choose from when reading the file again."""
    (folder / "choices.json").write_text(choices.model_dump_json(), "utf-8")


def load_choices(folder: Path) -> Choices:
    """Return what a dataset's owner can choose from, which is nothing if no choices were stored."""
    path = folder / "choices.json"
    choices = Choices.model_validate_json(path.read_bytes()) if path.exists() else Choices()
    template = folder / TEMPLATE
    if choices.scales and template.exists() and earlier.has_pooled_answers(_read_json(template)):
        choices.scales = list(map(without_first_files_words, choices.scales))
    return choices


def load_template(folder: Path) -> Template | None:
    """Return what is kept of the first file that a dataset was read like, or None if it was read alone."""
    if not (folder / TEMPLATE).exists():
        return None
    fields = _read_json(folder / TEMPLATE)
    template = Template.model_validate(fields)
    if earlier.has_pooled_answers(fields):
        template.scales = tuple(map(without_first_files_words, template.scales))
    return template


def _notice_fields(notice: Notice) -> Fields:
    return {name: getattr(notice, name) for name in _NOTICE_FIELDS}


def _read_json(path: Path) -> Fields:
    return dict(json.loads(path.read_text("utf-8")))


def _write_json(path: Path, fields: Fields) -> None:
    path.write_text(json.dumps(fields), "utf-8")


def _load_frame(path: Path, n_rows: int) -> pd.DataFrame:
    """Return the stored columns. Without any, the file holds no height, so the frame gets `n_rows` rows."""
    columns = feather.read_table(pa.BufferReader(file_bytes(path)))
    return columns.to_pandas() if columns.num_columns else pd.DataFrame(index=range(n_rows))
