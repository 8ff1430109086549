"""T² and Q of complete rows, for tests."""

from pca_core.outliers import held_out
from pca_core.outliers.distances import Gauge, Rows


def t2_and_q(d, x, k):
    return Gauge.of(d, Rows(x), k).t2_and_q(Rows(x))


def cross_validated_q(x, d, k, **options):
    return held_out.cross_validated_q(Gauge.of(d, Rows(x), k), held_out.FittedRows(x, **options)).q
