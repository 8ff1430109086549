import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from layouts.figures import loadings
from tests.tables import experiment, spectra


def test_wavelengths_stand_at_their_values_and_gene_ids_in_order(analyse):
    assert loadings.along_variables(analyse(spectra(p=20)))[0][[0, -1]].tolist() == [900, 938]
    assert loadings.along_variables(analyse(experiment(20)))[0].tolist() == list(range(20))


def test_the_correlation_matrix_puts_similar_variables_together(analyse):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(80, 2))[:, [0, 1] * 3] + random.normal(0, 0.4, (80, 6)))
    table.columns = ["a1", "b1", "a2", "b2", "a3", "b3"]
    figure = loadings.correlation_matrix(analyse(table.assign(a3=-table.a3)))
    names = list(figure.layout.yaxis.ticktext)
    assert "".join(name[0] for name in names) in ("aaabbb", "bbbaaa")
    assert_allclose(figure.data[0].z, table.assign(a3=-table.a3)[names].corr(), atol=1e-12)
