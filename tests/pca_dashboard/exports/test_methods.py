from importlib.metadata import version

import pca_dashboard
from pca_dashboard.exports import methods
from tests.tables import SURVEY


def test_the_methods_paragraph_says_what_was_done(analyse):
    assert methods.paragraph(analyse(SURVEY)) == (
        "Principal component analysis was applied to 16 samples and 4 variables. The analysed table had no "
        "missing values. Variables were centred and scaled to unit variance, with the divisor n − 1. Each "
        "row was treated as an independent sample. The Kaiser–Meyer–Olkin measure was 0.68, and Bartlett's "
        "test of sphericity gave χ²(6) = 23.83, p < 0.001. Parallel analysis by sign flips, with a search "
        "for components that stronger ones hide, suggested 1 component. We kept 2 components, holding "
        "84.8% of the variance (PC1 60.8% and PC2 24.0%). Each axis was signed so that its largest weight "
        f"is positive. The software was PCA Dashboard {pca_dashboard.__version__}, with NumPy "
        f"{version('numpy')} and SciPy {version('scipy')}."
    )
    changed = methods.paragraph(analyse(SURVEY, without_rows="3", transform="log", top=3, flip="1"))
    for words in ("excluded 1 sample (P3)", "natural logarithms", "3 most variable of 4", "PC1 was flipped"):
        assert words in changed
