"""The evidence that a column gives by itself, without a look at the other columns."""

from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.roles.codes.headings import heading_evidence, is_named_as_measurement
from pca_dashboard.reading.roles.codes.numbering import counting_evidence, date_evidence
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn


def own_evidence(column: WholeColumn) -> list[Evidence]:
    """Return what a column's heading and numbers say for and against its being no measurement."""
    named = heading_evidence(column)
    dated = date_evidence(column)
    evidence = named + dated + counting_evidence(column)
    is_named_as_year = any(one.kind == "named_as_year" for one in dated)
    if not named and not is_named_as_year and is_named_as_measurement(column):
        evidence.append(Evidence("named_as_measurement", Weight.AGAINST))
    return evidence
