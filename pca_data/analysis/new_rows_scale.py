"""New rows on the scale of the table that they are projected on.

Rows that were read like that table are on it already. But a link may pair it with any dataset, and either of
the two may have been read again since.
"""

from dataclasses import dataclass

from pca_data.analysis.source import Source
from pca_data.reading import FirstScale, about_earlier_rules, about_rescaled
from pca_data.store.records import Dataset
from pca_data.table import Table


@dataclass(frozen=True)
class ScaledRows:
    table: Table
    conversion: str | None  # says which variables were converted by their numbers' size alone
    warning: str | None  # says that the first table should be read again

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.conversion, self.warning) if note]


def scaled_rows(first: Source, rows: Dataset) -> ScaledRows:
    table = first.services.table(rows)
    if first.table.percent_units or table.percent_units:
        scale = FirstScale.of(first.table, first.services.report(first.dataset).used)
        table = scale.apply(table, rows.reading)
    is_in_doubt = table.rescaled and not rows.reading.percentages
    conversion = about_rescaled(table.rescaled) if is_in_doubt else None
    # An example has no owner to read it again, and only plain numbers.
    warning = None if first.dataset.upload.example else about_earlier_rules(first.table, table)
    return ScaledRows(table, conversion, warning)
