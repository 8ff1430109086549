"""Which readings of a file still show what its owner has since hidden."""

from pca_data.services import Services
from pca_data.store.records import Dataset
from pca_data.uploads.options import same_names


def _same_layout(services: Services, one: Dataset, other: Dataset) -> bool:
    return same_names(services.report(one).used, services.report(other).used)


def revealing_readings(services: Services, dataset: Dataset) -> list[Dataset]:
    """The other readings of this file whose links may show a column that this one ignores or skips."""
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
    only_in_sheet = bare and not dataset.reading.ignore and hidden.isdisjoint(services.report(bare).roles)

    def reveals(other: Dataset) -> bool:
        theirs = services.report(other)
        if skips_cells and other.reading.hidden != "skip":
            return True
        if only_in_sheet and not other.sample_sheet:
            return False
        if not _same_layout(services, dataset, other):
            return True  # its columns have other names, so it cannot be cleared
        if report.used.transpose and not set(report.used.ignore) <= set(theirs.used.ignore):
            return True
        return any(theirs.roles.get(name, "ignored") != "ignored" for name in hidden)

    return list(filter(reveals, others))
