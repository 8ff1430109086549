"""Which readings of a file still show what its owner has since hidden."""

from pca_dashboard.reading import match_names
from pca_server.services import Services
from pca_server.store.records import Dataset
from pca_server.uploads.options import same_names


def _same_layout(services: Services, one: Dataset, other: Dataset) -> bool:
    """Return True if the two datasets were read with the same options for naming their columns."""
    return same_names(services.report(one).used, services.report(other).used)


def revealing_readings(services: Services, dataset: Dataset) -> list[Dataset]:
    """Return the other readings of this file whose links may show what this one ignores or skips."""
    report = services.report(dataset)
    hidden = {name for name, role in report.roles.items() if role == "ignored"}
    skips_cells = dataset.reading.hidden == "skip"
    if not hidden and not dataset.reading.ignore and not skips_cells:
        return []
    others = [
        other
        for other in services.store.readings_of(dataset.upload)
        if other.id != dataset.id and not other.error
    ]
    # What the file itself holds is known from the same reading without a sample sheet, if there is one.
    bare = next(
        (other for other in others if not other.sample_sheet and _same_layout(services, dataset, other)), None
    )
    only_in_sheet = False
    if bare and not dataset.reading.ignore:
        only_in_sheet = hidden.isdisjoint(services.report(bare).roles)

    def reveals(other: Dataset) -> bool:
        theirs = services.report(other)
        if skips_cells and other.reading.hidden != "skip":
            return True
        if only_in_sheet and not other.sample_sheet:
            return False
        if not _same_layout(services, dataset, other):
            return True  # Its columns have other names, so the hidden ones may be among them.
        if report.used.transpose and not set(report.used.ignore) <= set(theirs.used.ignore):
            return True
        return any(theirs.roles.get(name, "ignored") != "ignored" for name in hidden)

    return list(filter(reveals, others))


def revealing_new_rows(services: Services, dataset: Dataset, readings: list[Dataset]) -> list[Dataset]:
    """Return the readings of projected files that show a column which this reading hides.

    A column is hidden if this reading ignores it, or if it is shown only by `readings`, which are the
    revealing readings of the same file.
    """
    projected = [rows for rows in services.store.new_rows_of(dataset.upload) if not rows.error]
    if not projected:
        return []
    hidden = {name for name, role in services.report(dataset).roles.items() if role == "ignored"}
    hidden.update(dataset.reading.ignore)
    shown_here = _shown_names(services, dataset)
    for other in readings:
        theirs = _shown_columns(services, other)
        hidden |= theirs - match_names(theirs, shown_here).keys()
    return [rows for rows in projected if match_names(hidden, _shown_names(services, rows))]


def revoke_revealing(services: Services, dataset: Dataset) -> list[Dataset]:
    """End the links that show what this reading hides, and return their datasets.

    New rows that show nothing of the kind stay, since this reading's links and findings may use them.
    """
    readings = revealing_readings(services, dataset)
    new_rows = revealing_new_rows(services, dataset, readings)
    for rows in new_rows:
        services.store.revoke(rows)
    for reading in readings:
        services.store.move_new_rows(reading, dataset)
        services.store.revoke(reading)
    return readings + new_rows


def hiding_reading(services: Services, dataset: Dataset) -> Dataset | None:
    """Return a reading of the same sheet in which the owner chose to hide something that this one shows.

    The owner's latest choice about a column counts. Return None if there is no such reading.
    """
    readings = services.store.readings_of(dataset.upload)
    if dataset.error or len(readings) == 1:
        return None
    used = services.report(dataset).used
    shown = _shown_names(services, dataset)
    # These columns need no further look: this reading ignores them, or a later choice has been seen.
    settled = _ignored_by_choice(dataset)
    for other in reversed(readings):
        if not other.error and other.id != dataset.id and services.report(other).used.sheet == used.sheet:
            ignored = _ignored_by_choice(other) - settled
            is_later = other.created > dataset.created
            may_be_renamed = is_later and not _same_layout(services, dataset, other)
            skips_more = is_later and other.reading.hidden == "skip" and used.hidden == "read"
            if ignored & shown or (ignored and may_be_renamed) or skips_more:
                return other
        settled |= other.reading.roles.keys()
    return None


def _ignored_by_choice(dataset: Dataset) -> set[str]:
    """Return the columns that the owner chose to ignore, without those that the reader ignored unasked."""
    reading = dataset.reading
    return {*reading.ignore, *(name for name, role in reading.roles.items() if role == "ignored")}


def _shown_columns(services: Services, dataset: Dataset) -> set[str]:
    """Return the names of the table's columns that are not ignored."""
    return {name for name, role in services.report(dataset).roles.items() if role != "ignored"}


def _shown_names(services: Services, dataset: Dataset) -> set[str]:
    """Return the names of the columns that a link shows. After a swap, the file's columns are samples."""
    samples = services.table(dataset).samples if dataset.reading.transpose else ()
    return {*_shown_columns(services, dataset), *samples}
