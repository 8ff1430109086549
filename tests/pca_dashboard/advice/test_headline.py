import numpy as np
import pandas as pd
import pytest

from pca_dashboard.advice import interpretation
from pca_dashboard.advice.headline import doubts, headline
from pca_dashboard.table import Reading
from tests.pca_core.examples import with_singular_values
from tests.tables import SURVEY, experiment, lapack_pca, measurements, numbers_of, spectra


def words(analysis):
    return [line.split(") ", 1)[1] for line in headline(analysis)]


def test_a_treatment_and_a_cell_line_are_named_before_any_gene(analyse):
    first, second = words(analyse(experiment(), scale=False))
    assert first == "separates treated from control." and second.startswith("differs by celltype")


def test_without_groups_the_variables_are_contrasted(analyse):
    assert headline(analyse(SURVEY, names=["1:Style"])) == [
        "Style (PC1, 60.8%) contrasts Aesthetics and Brand with Price.",
        "PC2 (24.0%) is mostly Software.",
    ]
    assert words(analyse(SURVEY, x=2, y=1, flip="1")) == [
        "is mostly Software.",
        "contrasts Price with Aesthetics and Brand.",
    ]


def test_groups_are_given_no_order_and_one_apart_is_separated(analyse):
    gradient = measurements(100, groups=["north", "south", "inland", "coast", "islands"])
    assert words(analyse(gradient))[0] == "differs by site."
    apart = measurements(120, groups=["north", "islands"])
    apart.loc[apart.index % 4 == 0, "site"] = "south"
    assert words(analyse(apart))[0].startswith("separates islands from ")
    assert (
        words(analyse(measurements(groups=["No", "Yes"])))[0] == "differs by site: it separates Yes from No."
    )


def test_groups_that_were_dealt_at_random_are_seldom_credited(analyse):
    credited = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        table = pd.DataFrame(random.normal(size=(8, 4))).add_prefix("v")
        table = table.assign(
            **{f"group {name}": random.permutation(["left", "right"] * 4) for name in "abcdef"}
        )
        analysis = analyse(table)
        assert len(analysis.columns.groups) == 6
        credited += words(analysis)[0].startswith(("separates", "differs"))
    assert credited <= 3


def test_a_measured_outcome_is_followed(analyse):
    table = measurements().drop(columns="site")
    scores = lapack_pca(numbers_of(table))[2][:, 0]
    outcome = 80 - scores + np.random.default_rng(1).normal(size=60)
    found = words(analyse(table.assign(octane=outcome), Reading(roles={"octane": "group"})))[0]
    assert found == f"follows octane (r = −{-np.corrcoef(scores, outcome)[0, 1]:.2f})."


def test_a_component_that_is_only_the_mean_or_a_crumb_gets_no_meaning(analyse):
    table = measurements()
    assert words(analyse(table, center=False))[0] == "is mostly the mean, since Centre is off."
    assert words(analyse(table.assign(m1=table.m1 * 1000), scale=False))[1] == "holds next to nothing."


def with_eigenvalues(*values):
    return pd.DataFrame(with_singular_values(400, len(values), np.sqrt(values))).add_prefix("v")


@pytest.mark.parametrize(
    ("values", "settings", "doubt"),
    [
        ((40, 20, *[1] * 10), {}, None),
        ((40, *[1] * 11), {}, "PC2 does not stand out from noise."),
        ((1,) * 12, {}, "PC1 and PC2 do not stand out from noise."),
        ((40, 20, 19.5, *[1] * 9), {}, "PC2 cannot be told from PC3: other samples may mix them."),
        (
            (40, *[1] * 11),
            {"rotation": "varimax"},
            "The rotation mixes 2 components, but only 1 stands out from noise.",
        ),
    ],
)
def test_the_headline_and_the_longer_reading_doubt_the_same_components(analyse, values, settings, doubt):
    analysis = analyse(with_eigenvalues(*values), scale=False, **settings)
    assert doubts(analysis, analysis.plane) == ([doubt] if doubt else [])
    assert doubt is None or doubt in interpretation.sentences(analysis)


@pytest.mark.parametrize(
    ("values", "ending"),
    [
        ((20, 19, 18, *[1] * 9), "A gap follows PC3, so the space that they span is well defined."),
        (0.9 ** np.arange(12), "Later components were not tested."),
        ((1.1, 1.05, 1, 0.95), "so neighbouring axes are interchangeable."),
    ],
)
def test_a_space_is_claimed_only_where_a_gap_ends_it(analyse, values, ending):
    analysis = analyse(with_eigenvalues(*values), scale=False)
    (said,) = interpretation.stability_sentences(analysis, analysis.stability())
    assert said.endswith(ending)


def test_a_far_larger_component_is_not_doubted_just_because_the_samples_are_few(analyse):
    analysis = analyse(experiment(), scale=False)
    assert analysis.components.interchangeable()[0][:2] == [0, 1]
    assert not any("PC1 cannot" in doubt for doubt in doubts(analysis, [0]))


def test_a_spectrum_is_described_by_its_bands(analyse):
    assert words(analyse(spectra(), scale=False))[0].startswith("rises with the range around 9")
