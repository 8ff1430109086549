from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.fit import samples
from tests.pca_core.examples import SURVEY

SCALED = decompose(SURVEY, scaling="unit")


def test_contributions_and_cos2_match_factominer():
    assert_allclose(samples.sample_contributions(SCALED.scores(SURVEY, 2))[1], [11.73113913, 21.70226024])
    assert_allclose(
        samples.sample_cos2(SCALED, SURVEY, *[SCALED.axes[:, :2]] * 2)[1], [0.5688864031, 0.4162428789]
    )
