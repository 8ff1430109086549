"""What sets each group apart, as the page and the report print it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pca_dashboard.advice.group_summary import Trait, traits
from pca_dashboard.messages import count, fixed
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.inference.units import units_of

MOST_ROWS = 30
MOST_LEVELS = 15
MOST_EACH = 8  # variables for one level
SMALLEST_P = 0.001  # a smaller one is printed as "< 0.001"
NOTHING = "Nothing stands out"


@dataclass(frozen=True)
class TraitsTable:
    """A table of text, with the note that stands under it."""

    header: list[str]
    rows: list[list[str]]
    note: str
    words: int  # how many of the first columns hold no numbers


def traits_table(comparison: Comparison) -> TraitsTable:
    """Return the table of the variables in which each level differs most from the others."""
    levels = comparison.levels
    labels = [
        f"{level} ({size:,})" for level, size in zip(levels[:MOST_LEVELS], comparison.sizes, strict=False)
    ]
    if len(levels) == 2:
        header = ["Variable", *labels, f"v-test of {levels[1]}"]
        rows = _rows_of_two_levels(comparison)
        words = 1
    else:
        header = [comparison.name, "Variable", "Mean", "Overall", "v-test"]
        rows = _rows_by_level(comparison, labels)
        words = 2
    _, about_the_means = comparison.means()
    said = [about_the_means, *_evidence(comparison)]
    if not comparison.why_untested:
        header.append("Adjusted p")
        tested = count(len(comparison.fit.variables), "variable")
        said.append(f"p is adjusted for testing {tested} (Benjamini–Hochberg).")
    if len(labels) < len(levels):
        said.append(f"The first {len(labels)} of {len(levels)} groups; the CSV has all.")
    full_rows = [row + [""] * (len(header) - len(row)) for row in rows]
    return TraitsTable(header, full_rows, " ".join(said), words)


def _rows_of_two_levels(comparison: Comparison) -> list[list[str]]:
    """Return a row for each telling variable, with both means. One v-test serves, as the two are opposite."""
    of_first, of_second = traits(comparison, 2 * MOST_EACH)
    rows = [
        [first.variable, first.mean, second.mean, *_test_cells(second)]
        for first, second in zip(of_first, of_second, strict=True)
    ]
    return rows or [[NOTHING]]


def _rows_by_level(comparison: Comparison, labels: list[str]) -> list[list[str]]:
    """Return a row for each telling variable of each labelled level. Only a level's first has its label."""
    most_each = min(MOST_ROWS // len(labels), MOST_EACH)
    rows = []
    for label, found in zip(labels, traits(comparison, most_each), strict=False):
        lines = [[trait.variable, trait.mean, trait.overall, *_test_cells(trait)] for trait in found]
        first, *others = lines or [[NOTHING]]
        rows.append([label, *first])
        rows += [["", *line] for line in others]
    return rows


def _evidence(comparison: Comparison) -> Iterator[str]:
    """Yield what the means and tests rest on, where that is not simply every cell."""
    if comparison.observed.are_means and (units := units_of(comparison.fit)):
        yield f"The rows of each {units.name} count as one."
    if comparison.fit.prepared.filled_cells:
        yield "Estimated values are left out."


def _test_cells(trait: Trait) -> list[str]:
    """Return the cell of a trait's v-test, and that of its p-value if it has one."""
    v = fixed(trait.v, 1)
    if trait.p is None:
        return [v]
    return [v, f"< {SMALLEST_P}" if trait.p < SMALLEST_P else f"{trait.p:.3f}"]
