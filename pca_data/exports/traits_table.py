"""What sets each group apart, as the page and the report print it."""

from dataclasses import dataclass

from pca_data.analysis.comparison import Comparison
from pca_data.analysis.group_summary import traits
from pca_data.messages import count, fixed

MOST_ROWS, MOST_LEVELS, MOST_EACH = 30, 15, 8


@dataclass(frozen=True)
class TraitsTable:
    header: list[str]
    rows: list[list[str]]
    note: str


def traits_table(comparison: Comparison) -> TraitsTable:
    fit, shown = comparison.fit, min(len(comparison.levels), MOST_LEVELS)
    tested, rows = not comparison.why_untested, []
    for level, size, found in zip(
        comparison.levels[:shown],
        comparison.sizes,
        traits(comparison, min(MOST_ROWS // shown, MOST_EACH)),
        strict=False,
    ):
        lines = [[one.variable, one.mean, one.overall, fixed(one.v, 1), *_p_cell(one.p)] for one in found]
        for place, line in enumerate(lines or [["Nothing stands out", *[""] * (3 + tested)]]):
            rows.append([f"{level} ({size:,})" * (not place), *line])
    said = [
        comparison.means()[1],
        f"p is adjusted for testing {count(len(fit.variables), 'variable')} (Benjamini–Hochberg)." * tested,
        f"The first {shown} of {len(comparison.levels)} groups; the CSV has all."
        * (shown < len(comparison.levels)),
    ]
    header = [comparison.name, "Variable", "Mean", "Overall", "v-test", *["Adjusted p"] * tested]
    return TraitsTable(header, rows, " ".join(filter(None, said)))


def _p_cell(p: float | None) -> list[str]:
    return [] if p is None else ["< 0.001" if p < 0.001 else f"{p:.3f}"]
