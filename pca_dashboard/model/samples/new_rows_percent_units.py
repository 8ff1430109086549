"""The conversion of new rows to the percent units of the table that they are projected on.

Rows that were read like that table have its percent units already. But a link may pair the table with any
dataset, and either of the two may have been read again since.
"""

from dataclasses import dataclass

from pca_dashboard.notices import Notice
from pca_dashboard.reading import PercentUnits, about_earlier_rules, about_guessed_percent_units
from pca_dashboard.source.source import Source
from pca_dashboard.table import Table


@dataclass(frozen=True)
class ConvertedRows:
    """A table of new rows in the first table's percent units, with the notices on converting it."""

    table: Table
    notices: list[Notice]


def converted_rows(first: Source, rows: Source) -> ConvertedRows:
    """Return the new rows with their percentages written as the first table writes them."""
    table = rows.table
    if first.table.percent_units or table.percent_units:
        percent_units = PercentUnits.of(first.table, first.origin.report.used)
        table = percent_units.apply(table, rows.origin.reading)
    notices = []
    if table.rescaled and not rows.origin.reading.percentages:
        notices.append(about_guessed_percent_units(table.rescaled))
    # An example has no owner to read it again, and only plain numbers.
    if not first.origin.is_example and (warning := about_earlier_rules(first.table, table)):
        notices.append(warning)
    return ConvertedRows(table, notices)
