"""New rows on the scale of the table that they are projected on.

Rows that were read like that table are on it already. But a link may pair it with any dataset, and either of
the two may have been read again since.
"""

from dataclasses import dataclass

from pca_dashboard.reading import PercentUnits, about_earlier_rules, about_rescaled
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table


@dataclass(frozen=True)
class ScaledRows:
    table: Table
    conversion: str | None  # says which variables were converted by their numbers' size alone
    warning: str | None  # says that the first table should be read again

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.conversion, self.warning) if note]


def scaled_rows(first: Source, rows: Source) -> ScaledRows:
    table = rows.table
    if first.table.percent_units or table.percent_units:
        scale = PercentUnits.of(first.table, first.origin.report.used)
        table = scale.apply(table, rows.origin.reading)
    is_in_doubt = table.rescaled and not rows.origin.reading.percentages
    conversion = about_rescaled(table.rescaled) if is_in_doubt else None
    # An example has no owner to read it again, and only plain numbers.
    warning = None if first.origin.is_example else about_earlier_rules(first.table, table)
    return ScaledRows(table, conversion, warning)
