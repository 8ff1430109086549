"""The mathematics of PCA Dashboard, on numpy and scipy alone: arrays in, frozen results out.

The names that are imported here are public. `PCA` follows scikit-learn's conventions, and `decompose` is the
function behind it, which returns a `Decomposition`. The folders serve the dashboard, and may change:

    prepare/    transforms, and the imputation of missing cells
    fit/        the solvers, and what follows from a fit: rotations, errors and quality; maps of distances
    inference/  the number of components, intervals, cross-validation and tests of adequacy
    groups/     tests between groups, replicates and clusters
    outliers/   Hotelling's T², the residual Q, their limits, and the search for outliers

The same letters are used throughout. `x` (X) is a table of n samples by p variables, and `z` (Z) is that
table after centring and scaling. `d` is a `Decomposition` of it with r components, of which k are kept.
`estimated` is an n×p mask of the cells that were imputed. Positions and codes count from 0.
"""

from pca_core.decomposition import Decomposition, decompose
from pca_core.errors import CannotDecompose, Cause, DataError, NotFinite, NotNumbers
from pca_core.estimator import PCA

__all__ = [
    "PCA",
    "CannotDecompose",
    "Cause",
    "DataError",
    "Decomposition",
    "NotFinite",
    "NotNumbers",
    "decompose",
]
