"""A rotation reaches everything that is shown or exported."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.advice import interpretation
from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.advice.headline import headline
from pca_dashboard.editing import edits
from pca_dashboard.editing.naming import move_names
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.exports import methods
from pca_dashboard.model.components import sample_cos2
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.results import sheets
from pca_dashboard.results.loadings_table import loadings_table
from tests.tables import SURVEY, lapack_pca, measurements, numbers_of, questionnaire

TABLE, KEPT = questionnaire(), [0, 1, 2]
X = numbers_of(TABLE)
Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
rotations = pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])


def numbers(sheet):
    return sheet.numbers(slice(None))


def test_unrotated_contributions_and_cos2_match_factominer(analyse):
    components = analyse(SURVEY).components
    assert_allclose(components.contributions([0, 1])[1], [3.13782421, 95.40513840])
    assert_allclose(components.cos2([0, 1])[1], [0.07625825914, 0.9170362941])
    assert_allclose(sample_cos2(components)[1], [0.5688864031, 0.4162428789])


@rotations
def test_exported_scores_and_loadings_rebuild_what_the_components_held(analyse, rotation):
    analysis = analyse(TABLE, k=3, rotation=rotation, flip="2")
    scores, pattern, (_, axes, plain) = (
        numbers(sheets.scores(analysis)),
        numbers(sheets.loadings(analysis)),
        lapack_pca(X, 3),
    )
    assert sheets.scores(analysis).headers == ["RC1", "RC2", "RC3"]
    assert_allclose(scores @ pattern.T, plain @ axes.T, atol=1e-9)
    assert_allclose(np.cov(scores.T), analysis.components.intercorrelations(KEPT), atol=1e-9)
    assert_allclose(np.corrcoef(X.T, scores.T)[:12, 12:], numbers(sheets.structure(analysis)), atol=1e-9)
    assert_allclose(Z @ numbers(sheets.axes(analysis)), scores, atol=1e-9)
    assert_allclose(analysis.components.scores([2, 0]), scores[:, [2, 0]], atol=1e-9)
    assert_allclose(numbers(sheets.ranked(analysis))[:, 1], np.sort(scores[:, 0])[::-1], atol=1e-9)
    assert_allclose(analysis.components.contributions(KEPT).sum(axis=0), 100)
    assert_allclose(
        sample_cos2(analysis.components).sum(axis=1), np.sum(plain**2, axis=1) / np.sum(Z**2, axis=1)
    )
    assert_allclose(numbers(sheets.scores(analysis.changed(flip=""))) * [1, -1, 1], scores)


@rotations
def test_new_rows_are_rotated_and_their_distances_are_not(analyse, rotation):
    analysis = analyse(TABLE, k=3, rotation=rotation, rows=analyse(TABLE.head(9)).origin.id)
    assert_allclose(
        projection.new_rows(analysis).scores(KEPT), analysis.components.scores(KEPT)[:9], atol=1e-9
    )
    rotated, plain = (
        outliers.fitted_distances(one, 0.95) for one in (analysis, analysis.changed(rotation="none"))
    )
    assert_allclose([rotated.t2, rotated.q], [plain.t2, plain.q])


def test_components_past_the_kept_and_the_eigenvalues_stay_as_they_are(analyse):
    analysis = analyse(TABLE, k=3, rotation="oblimin", x=4, y=1, names=["1:Calm"])
    eigenvalues, _, plain = lapack_pca(X, 4)
    assert analysis.components.names(analysis.plane) == ["PC4", "Calm"]
    assert_allclose(analysis.components.scores(analysis.plane)[:, 0], plain[:, 3], atol=1e-9)
    sheet = sheets.eigenvalues(analysis)
    assert sheet.leading.Component[0] == "PC1"
    assert_allclose(numbers(sheet)[:, 0], eigenvalues)


def test_the_table_and_the_sentences_of_a_questionnaire_match_psych(analyse):
    analysis = analyse(TABLE, k=3, rotation="oblimin", names=["1:Calm"])
    table = loadings_table(analysis)
    assert [name for name in table.words[0] if "(R)" in name] == ["calm4 (R)", "warm4 (R)", "tidy4 (R)"]
    footer = {cells[0].text: [cell.text for cell in cells[1:4]] for cells in table.footer}
    assert footer["Variance"] == ["3.18", "2.90", "2.55"] and footer["Cronbach's α"] == [
        "0.91",
        "0.87",
        "0.81",
    ]
    assert footer["RC2"] == ["0.25", "1.00", ""] and footer["RC3"] == ["0.23", "0.21", "1.00"]
    assert headline(analysis)[0].startswith("Calm (RC1, 26.5%) contrasts calm")
    assert "Calm and RC2 go together most (r = 0.25)" in " ".join(interpretation.sentences(analysis))
    for words in ("direct oblimin", "r = 0.21 to 0.25", "α was 0.91 for Calm, 0.87 for RC2"):
        assert words in methods.paragraph(analysis)
    structure = loadings_table(analysis.changed(structure=True))
    expected = TABLE[structure.words[0][0]].corr(pd.Series(analysis.components.scores([1])[:, 0]))
    assert structure.loadings[0, 1] == pytest.approx(expected) and "structure matrix" in structure.note


def test_measurements_get_no_alpha_and_no_reversed_items(analyse):
    table = loadings_table(analyse(measurements().assign(m1=lambda t: -t.m1), rotation="varimax"))
    assert "α" not in table.note and len(table.footer) == 3


def test_a_name_follows_its_component_to_another_rotation_or_is_dropped(analyse):
    old = analyse(TABLE, k=3, rotation="varimax", names=["1:Calm", "3:Tidy"])
    view, said = move_names(old, old.changed(rotation="oblimin"))
    new = replace(old, view=view)
    assert view.names == old.view.names and not said
    assert np.corrcoef(old.components.scores([2])[:, 0], new.components.scores([2])[:, 0])[0, 1] > 0.95
    assert "No component here is like “Calm”" in move_names(old, old.changed(rotation="none"))[1][0]


random = np.random.default_rng(5)
ODD_ITEMS = {
    "age and weight are not on the items' scale of 1 to 5": TABLE.assign(
        age=random.integers(18, 70, 300), weight=random.uniform(0.5, 2, 300)
    ),
    "stray loads on no component": TABLE.assign(stray=random.integers(1, 6, 300)),
    "both loads on two components": TABLE.assign(
        both=np.where(random.random(300) < 0.5, TABLE.calm1, TABLE.warm1)
    ),
}


@pytest.mark.parametrize("evidence", ODD_ITEMS)
def test_an_odd_item_is_named_and_one_click_leaves_it_out(analyse, evidence):
    analysis = analyse(ODD_ITEMS[evidence], k=3, rotation="oblimin")
    (check,) = fit_checks.run_checks(analysis)
    fixed = replace(analysis, view=edits.apply_fix(analysis, check.fix))
    assert (
        evidence in check.text
        and fixed.variables == list(TABLE.columns[1:])
        and not fit_checks.run_checks(fixed)
    )


def test_a_check_calls_a_component_as_the_page_does(analyse):
    analysis = analyse(measurements().assign(m3=lambda t: t.m3 * 1000), scale=False, names=["1:Size"])
    assert fit_checks.run_checks(analysis)[0].text.startswith("Size shows")
    assert fit_checks.run_checks(analysis.changed(rotation="varimax"))[0].text.startswith(
        "Before rotation, PC1 shows"
    )


def test_an_oblique_rotation_with_impossible_shares_is_refused(analyse):
    table = measurements().assign(m1=lambda t: 40 * t.m1 - 1700)
    with pytest.raises(CannotAnalyse, match="no shares of their own"):
        analyse(table, center=False, scale=False, rotation="promax").components  # noqa: B018
