from pca_dashboard.advice import interpretation
from tests.tables import SURVEY, measurements


def test_the_survey_reads_as_in_the_textbook(analyse):
    analysis = analyse(SURVEY)
    assert interpretation.summaries(analysis)[2] == "Two components keep 84.8% of the variance."
    assert interpretation.sentences(analysis) == [
        "PC1 (60.8%) contrasts Aesthetics (0.93) and Brand (0.91) with Price (−0.82).",
        "PC2 (24.0%) is mostly Software (0.96).",
        "PC2 does not stand out from noise.",
        "Keeping 2 components loses 15.2% of the variance. Price is rebuilt least well, with 34% of its "
        "own lost.",
    ]


def test_without_centring_shares_are_of_the_sum_of_squares(analyse):
    assert interpretation.summaries(analyse(SURVEY, center=False))[1].endswith("of the sum of squares.")


def test_a_group_is_named_only_for_the_component_that_it_separates(analyse):
    first, second, *_ = interpretation.sentences(analyse(measurements()))
    assert "It differs by site." in first and first.endswith("with west highest and north lowest.")
    assert "site" not in second
