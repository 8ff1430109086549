"""A simulation of false alarms.

It measures how often new rows from the fitted population exceed the T² and Q limits, and how often outliers
are named in a table that is clean or has one wrong cell.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.tables import low_rank_plus_noise, print_markdown
from pca_core.decomposition import Scaling, decompose
from pca_core.outliers.control_limits import fitted_limits, new_row_limits
from pca_core.outliers.distances import Gauge, Rows
from pca_core.outliers.flagging import find_outliers
from pca_core.outliers.held_out import FittedRows, cross_validated_q

SHAPES = [(15, 8), (30, 10), (100, 20), (500, 50), (20, 500), (60, 400), (250, 1000)]
CONFIDENCES = (0.95, 0.99)
RANK = 3
NEW_ROWS = 1000
# The samples, the variables and the rank of each table.
# Two components are kept, so a rank of 3 leaves one large residual eigenvalue.
OUTLIER_TABLES = [
    (6, 4, 2),
    (10, 4, 2),
    (16, 4, 2),
    (30, 8, 2),
    (100, 8, 3),
    (1000, 8, 2),
    (1000, 30, 3),
    (20_000, 10, 3),
    (30, 200, 3),
    (60, 400, 3),
]
OUTLIER_RUNS = 500


def alarm_rates(n: int, p: int, k: int, scaling: Scaling, runs: int) -> list[float]:
    """Return the shares of new rows that exceed each limit.

    The first four are for T² and Q at each confidence in turn. The last is for Q at the first confidence,
    against the limit that is meant for the fitted rows.
    """
    rng = np.random.default_rng(n)
    rates = []
    for _ in range(runs):
        rows = low_rank_plus_noise(rng, n + NEW_ROWS, p, np.ones(RANK))
        fitted, new = FittedRows(rows[:n]), Rows(rows[n:])
        d = decompose(fitted.x, scaling=scaling, n_components=k + 1)
        gauge = Gauge.of(d, fitted, k)
        held_out = cross_validated_q(gauge, fitted).q
        t2, q = gauge.t2_and_q(new)
        limits = [limit for confidence in CONFIDENCES for limit in new_row_limits(d, held_out, k, confidence)]
        limits.append(fitted_limits(d, gauge.t2_and_q(fitted)[1], k, CONFIDENCES[0])[1])
        rates.append(
            [np.mean(values > limit) for values, limit in zip([t2, q, t2, q, q], limits, strict=True)]
        )
    return np.mean(rates, axis=0).tolist()


def rows() -> Iterator[list[str]]:
    """Yield a row of alarm rates for each shape, number of components and scaling."""
    cases: list[tuple[int, Scaling]] = [(RANK, "unit"), (RANK, "none"), (6, "unit")]
    for n, p in SHAPES:
        runs = 100 if n * p <= 10_000 else 15
        for k, scaling in cases:
            rates = [f"{rate:.1%}" for rate in alarm_rates(n, p, k, scaling, runs)]
            yield [f"{n}×{p:,}", f"{k}", "yes" if scaling == "unit" else "no", f"{runs}", *rates]


def outlier_rates(n: int, p: int, rank: int) -> list[float]:
    """Return four rates: two for clean tables, and two for tables with one cell ten times too large.

    For clean tables, they are the share of rows beyond the Q limit and how often any outlier is named. For
    the others, they are that share again and how often the wrong cell's row is named.
    """
    rng = np.random.default_rng(n)
    rates = []
    for _ in range(OUTLIER_RUNS):
        x = low_rank_plus_noise(rng, n, p, np.ones(rank)) + 10
        found = []
        for factor in (1, 10):
            x[0, 0] *= factor
            d = decompose(x, scaling="unit")
            gauge = Gauge.of(d, Rows(x), 2)
            _, q = gauge.t2_and_q(Rows(x))
            named = find_outliers(gauge, FittedRows(x)).rows
            found.append(np.mean(q > fitted_limits(d, q, 2, 0.95)[1]))
            found.append(len(named) > 0 if factor == 1 else 0 in named)
        rates.append(found)
    return np.mean(rates, axis=0).tolist()


def main() -> None:
    """Print the table of alarms and the table of outliers."""
    measures = ["T² at 5%", "Q at 5%", "T² at 1%", "Q at 1%", "Q at 5%, fitted rows' limit"]
    print_markdown(["Table", "k", "Scaled", "Runs", *measures], rows())
    print_markdown(
        ["Table", "Rank", "Clean: beyond Q", "Clean: any outlier", "Typo: beyond Q", "Typo: its row named"],
        (
            [f"{n:,}×{p}", rank, *(f"{rate:.1%}" for rate in outlier_rates(n, p, rank))]
            for n, p, rank in OUTLIER_TABLES
        ),
    )


if __name__ == "__main__":
    main()
