"""What sets each group apart, as the page and the report print it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pca_dashboard.advice.group_summary import Trait, traits
from pca_dashboard.messages import count, fixed
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.inference.units import units_of

MOST_ROWS, MOST_LEVELS, MOST_EACH = 30, 15, 8
NOTHING = "Nothing stands out"


@dataclass(frozen=True)
class TraitsTable:
    header: list[str]
    rows: list[list[str]]
    note: str
    words: int  # how many of the first columns hold no numbers


def traits_table(comparison: Comparison) -> TraitsTable:
    tested, levels = not comparison.why_untested, comparison.levels
    named = [
        f"{level} ({size:,})" for level, size in zip(levels[:MOST_LEVELS], comparison.sizes, strict=False)
    ]
    if len(levels) == 2:  # each is the other's mirror image
        header = ["Variable", *named, f"v-test of {levels[1]}"]
        rows = [
            [low.variable, low.mean, high.mean, *_test_cells(high)]
            for low, high in zip(*traits(comparison, 2 * MOST_EACH), strict=True)
        ]
        rows = rows or [[NOTHING, *[""] * (3 + tested)]]
    else:
        header, rows = [comparison.name, "Variable", "Mean", "Overall", "v-test"], []
        for name, found in zip(
            named, traits(comparison, min(MOST_ROWS // len(named), MOST_EACH)), strict=False
        ):
            lines = [[one.variable, one.mean, one.overall, *_test_cells(one)] for one in found]
            for place, line in enumerate(lines or [[NOTHING, *[""] * (3 + tested)]]):
                rows.append([name * (not place), *line])
    said = [
        comparison.means()[1],
        *_evidence(comparison),
        f"p is adjusted for testing {count(len(comparison.fit.variables), 'variable')} (Benjamini–Hochberg)."
        * tested,
        f"The first {len(named)} of {len(levels)} groups; the CSV has all." * (len(named) < len(levels)),
    ]
    return TraitsTable(
        [*header, *["Adjusted p"] * tested], rows, " ".join(filter(None, said)), 1 if len(levels) == 2 else 2
    )


def _evidence(comparison: Comparison) -> Iterator[str]:
    """Yield what the means and tests rest on, where that is not simply every cell."""
    if comparison.observed.are_means and (units := units_of(comparison.fit)):
        yield f"The rows of each {units.name} count as one."
    if comparison.fit.prepared.filled_cells:
        yield "Estimated values are left out."


def _test_cells(trait: Trait) -> list[str]:
    return [fixed(trait.v, 1), *_p_cell(trait.p)]


def _p_cell(p: float | None) -> list[str]:
    return [] if p is None else ["< 0.001" if p < 0.001 else f"{p:.3f}"]
