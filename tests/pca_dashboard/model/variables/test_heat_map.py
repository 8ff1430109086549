import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_dashboard.model.variables.heat_map import heat_map
from tests.tables import measurements, numbers_of

SITES = ["north", "south", "west"]  # in this order along PC1
TABLE = measurements(90)
TABLE.iloc[:, 2:] += 10 * TABLE.site.map(SITES.index).to_numpy()[:, None]


@pytest.mark.parametrize("n", [90, 900])
def test_the_heat_map_has_z_or_its_bins_means_with_like_samples_together(analyse, n):
    table = pd.concat([TABLE] * (n // 90), ignore_index=True)
    found = heat_map(analyse(table).fit, 2)
    z = pd.DataFrame(stats.zscore(numbers_of(table), ddof=1)[:, found.columns])
    assert_allclose(found.values, z.groupby(found.bin_of).mean().T, atol=1e-9)
    sites = table.site[np.argsort(found.bin_of)]
    assert found.values.shape == (5, min(n, 150)) and np.count_nonzero(np.diff(pd.factorize(sites)[0])) == 2
