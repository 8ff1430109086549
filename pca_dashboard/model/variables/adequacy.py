"""KMO and Bartlett's test of a fit, allowing for its gaps, its replicates and its order in time."""

from dataclasses import dataclass

from pca_core.arrays import Vector
from pca_core.inference import adequacy as core
from pca_dashboard.messages import number, p_value
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.evidence import values_to_relate
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import Units, units_of
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.source.caching import cached

PAIR_BY_PAIR = note(
    "pairwise_correlations",
    "Each correlation is over the samples that have both values, which tends to lower KMO.",
)
SMOOTHED = note(
    "smoothed_correlations",
    "The gaps left the correlation matrix nearly singular, so it was smoothed, and KMO is rough.",
)
IN_A_SERIES = note(
    "bartlett_in_series",
    "Bartlett's test has no p-value, because the rows of a series are not independent.",
)


@dataclass(frozen=True)
class Adequacy:
    """The Kaiser–Meyer–Olkin measure (KMO) and Bartlett's test, which say whether the variables correlate."""

    kmo: float
    variable_kmo: Vector  # NaN for a variable that is constant, or is correlated with no other
    bartlett_chi2: float | None  # None if there are too few independent rows
    bartlett_df: int | None
    bartlett_p: float | None  # None also for a series
    notices: list[Notice]  # what was allowed for

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)

    @property
    def bartlett(self) -> str:
        """The test as a paper reports it, such as "χ²(6) = 23.83, p < 0.001"."""
        if self.bartlett_chi2 is None:
            return "Not tested"
        statistic = f"χ²({self.bartlett_df}) = {number(self.bartlett_chi2)}"
        return statistic if self.bartlett_p is None else f"{statistic}, {p_value(self.bartlett_p)}"

    @property
    def sentences(self) -> list[str]:
        """The sentences that report KMO and Bartlett's test in the methods paragraph."""
        measure = f"The Kaiser–Meyer–Olkin measure was {self.kmo:.2f}"
        if self.bartlett_chi2 is None:
            return [f"{measure}.", *self.notes]
        return [f"{measure}, and Bartlett's test of sphericity gave {self.bartlett}.", *self.notes]


@cached("Testing the correlations")
def adequacy_of(fit: Fit) -> Adequacy | None:
    """Return KMO and Bartlett's test, or None if categories take part or KMO does not exist."""
    if fit.recipe.categories:
        return None
    x = values_to_relate(fit)
    estimated = fit.prepared.estimated
    of_rows = core.correlations(x, estimated)
    kmo = core.kmo(of_rows) if of_rows else None
    if not of_rows or not kmo:
        return None
    notices = []
    if estimated is not None:
        notices.append(PAIR_BY_PAIR)
    if of_rows.is_smoothed:
        notices.append(SMOOTHED)

    units = units_of(fit)
    independent = core.correlations_of_units(x, units.codes, estimated) if units else of_rows
    test = core.sphericity(independent, fit.prepared.absorbed) if independent else None
    if test is None:
        return Adequacy(kmo.overall, kmo.by_variable, None, None, None, [*notices, _why_untested(units)])
    if units:
        wording = "Bartlett's test is of the means of {count:,} units by {name}."
        notices.append(note("bartlett_of_units", wording, count=units.count, name=units.name))
    if is_series(fit):
        return Adequacy(kmo.overall, kmo.by_variable, test.chi2, test.df, None, [*notices, IN_A_SERIES])
    return Adequacy(kmo.overall, kmo.by_variable, test.chi2, test.df, test.p, notices)


def _why_untested(units: Units | None) -> Notice:
    """Return the note that says why Bartlett's test could not be made."""
    if units is None:
        return note("too_few_for_bartlett", "Bartlett's test needs more independent samples than variables.")
    return note(
        "too_few_units_for_bartlett",
        "The rows are replicates of {count:,} units by {name}, whose means are too few or too alike for "
        "Bartlett's test.",
        count=units.count,
        name=units.name,
    )
