import numpy as np
from numpy.testing import assert_allclose

from layouts.figures import arrows
from layouts.figures.biplot import biplot
from layouts.figures.steps import Steps
from tests.layouts.figures.traces import samples_of, trace_of
from tests.tables import SURVEY, experiment, lapack_pca, measurements, numbers_of, spectra


def test_the_biplot_draws_scores_and_axes_on_one_scale_with_a_stated_factor(analyse):
    figure = biplot(analyse(measurements()))
    _, axes, scores = lapack_pca(numbers_of(measurements()))
    factor = float(figure.layout.meta["caption"].split("× ")[1].rstrip("."))
    quiver = trace_of(figure, "quiver")
    assert_allclose(samples_of(figure)[1], scores, atol=1e-9)
    assert_allclose(sorted(zip(quiver.u, quiver.v, strict=True)), sorted(map(tuple, axes * factor)))
    assert (figure.layout.yaxis.scaleanchor, figure.layout.yaxis.scaleratio) == ("x", 1)


def test_the_other_biplot_draws_standardised_scores_with_loadings(analyse):
    figure = biplot(analyse(SURVEY, biplot="loadings"))
    assert figure.layout.xaxis.title.text == "PC1 (60.8%)"
    assert_allclose(samples_of(figure)[1].std(axis=0, ddof=1), 1)
    assert_allclose(
        sorted(trace_of(figure, "quiver").u), [-0.815191, -0.276149, 0.908127, 0.929948], atol=1e-6
    )


def test_with_many_variables_the_strongest_are_drawn_and_counted():
    tips = np.column_stack([np.arange(1.0, 31), np.zeros(30)])
    chosen, caption = arrows.strongest(tips, 4)
    assert (chosen.tolist(), caption) == ([29, 28, 27, 26], "The 4 strongest of 30 variables.")


def test_a_wide_table_gets_few_light_arrows_and_spectra_none(analyse):
    usual, wide = (trace_of(biplot(analyse(table)), "quiver") for table in (measurements(), experiment()))
    assert len(wide.u) <= 6 and wide.marker.line.width < usual.marker.line.width
    assert "quiver" not in [trace.type for trace in biplot(analyse(spectra())).data]
    assert len(trace_of(biplot(analyse(spectra(), arrows=3)), "quiver").u) == 3


def test_without_centring_the_axes_hold_the_arrows_from_their_origin(analyse):
    analysis = analyse(measurements(), center=False)  # every value lies near 50
    for figure in (biplot(analysis), Steps(analysis).eigenvectors()):
        quiver = trace_of(figure, "quiver")
        for (low, high), tips in zip(figure.layout.meta["window"], (quiver.u, quiver.v), strict=True):
            assert low < min(0, *tips) and max(0, *tips) < high


def test_a_caption_does_not_count_labels_which_the_browser_may_hide(analyse):
    analysis = analyse(measurements(300), colour="")
    assert (
        biplot(analysis)
        .layout.meta["caption"]
        .endswith("The outermost samples are labelled where there is room.")
    )
    assert "The selected and outermost" in biplot(analysis.changed(selected="7")).layout.meta["caption"]
