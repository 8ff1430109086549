"""Groups that take part in the fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.advice.explanation import explanation
from pca_dashboard.editing import edits
from pca_dashboard.editing.naming import move_names
from pca_dashboard.errors import CannotAnalyse, UserError
from pca_dashboard.exports import methods
from pca_dashboard.limits import Limits
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.results import sheets
from pca_dashboard.results.loadings_table import loadings_table
from pca_dashboard.table import Reading
from tests.tables import mixed

TABLE, ALL = mixed(), ("site", "drink", "sugar")
ANSWERS = TABLE[["name", *ALL]]


def frame(sheet):
    return pd.DataFrame(sheet.rows(slice(None)), columns=sheet.header).set_index(sheet.header[0])


def test_contributions_add_up_and_levels_lie_as_in_factominer(analyse):
    analysis = analyse(TABLE, category=ALL, ddof=0)
    quality, levels = (
        frame(sheets.variable_quality(analysis)),
        frame(sheets.levels(analysis)).set_index("Level"),
    )
    assert_allclose(
        quality["Contribution % PC1"][["m1", *ALL]], [20.54173867, 26.28125261, 1.05287307, 0.83098725]
    )
    assert_allclose(quality["cos2 or eta2 PC2"][["m1", "drink"]], [0.01422342029, 0.85820600968])
    assert_allclose(
        levels.loc[["north", "cocoa"], ["PC1", "PC2"]].abs(),
        [[2.39513422, 0.077733028], [0.47730855, 1.3393084]],
        1e-7,
    )
    assert levels.Samples["north"] == 20 and "KMO" not in quality
    assert methods.paragraph(analysis).startswith(
        "Factor analysis of mixed data (FAMD) was applied to 60 samples and 6 variables."
    )


def test_categories_alone_are_an_mca_whatever_is_set_for_numbers(analyse):
    alone = analyse(ANSWERS, center=False, scale=False, transform="log", top=1)
    for analysis in alone, analyse(TABLE, category=ALL, without_variables="1-3"):
        assert_allclose(analysis.fit.model.eigenvalues[:2] / 3, [0.598859661, 0.388394484])
        assert "3 times those of FactoMineR" in analysis.notes[-1]
        assert methods.paragraph(analysis).startswith("Multiple correspondence analysis (MCA)")


def test_a_category_is_not_said_to_explain_the_component_that_it_made(analyse):
    assert explanation(analyse(TABLE).components, 0).column == "site"
    analysis = analyse(TABLE, category=["site"])
    assert explanation(analysis.components, 0) is None
    assert "took part in the fit" in Comparison.of(analysis, "site").why_untested


def test_empty_cells_are_a_level_and_a_sample_without_numbers_stays(analyse):
    table = TABLE.copy()
    table.loc[:4, "drink"], table.loc[7, ["m1", "m2", "m3"]] = "", np.nan
    analysis = analyse(table, category=ALL)
    assert analysis.x[:, analysis.variables.index("drink: (blank)")].nonzero()[0].tolist() == [0, 1, 2, 3, 4]
    assert len(analysis.x) == 60 and len(analysis.changed(missing="drop").x) == 59


def test_a_missing_number_is_estimated_from_the_categories_too(analyse):
    table = TABLE[["site", "m2"]].assign(m2=TABLE.m2.mask(TABLE.index == 2))
    assert analyse(table, category=["site"]).x[2, 0] > TABLE.m2.mean() + 2  # the west lies 5 above the mean


def test_a_level_whose_samples_are_all_left_out_is_no_column(analyse):
    analysis = analyse(
        TABLE, category=["site"], without_rows=",".join(map(str, range(1, 61, 3))), show_left_out=True
    )
    assert analysis.variables[3:] == ["site: south", "site: west"]
    assert "“north” in site" in projection.notes(analysis)[0]


@pytest.mark.parametrize("table", [TABLE, ANSWERS], ids=["FAMD", "MCA"])
def test_new_rows_match_levels_in_any_spelling_and_an_unknown_one_is_named(analyse, table):
    new = table.head(12).assign(drink=lambda t: t.drink.str.upper()).rename(columns={"site": "Site"})
    new.loc[3, "drink"], new.loc[5, "sugar"] = "Mate", ""
    analysis = analyse(table, category=ALL, rows=analyse(new).origin.id)
    projected = projection.new_rows(analysis)
    assert_allclose(
        projected.scores([0, 1]), np.delete(analysis.components.scores([0, 1])[:12], [3, 5], 0), atol=1e-9
    )
    (note,) = projected.notes
    assert all(
        words in note for words in ("2 new rows", "“Mate” in drink", "“(blank)” in sugar", "s4 and s6")
    )
    assert outliers.projected_distances(analysis, projected, 0.95).q_limit > 0
    with pytest.raises(CannotAnalyse, match="lack 1 variable of the fit: sugar"):
        projection.new_rows(analysis.changed(rows=analyse(table.drop(columns="sugar")).origin.id))


def test_all_the_components_rebuild_each_level(analyse):
    rebuilt = frame(sheets.rebuilt(analyse(TABLE, category=ALL, k=9)))
    assert rebuilt["drink (rebuilt)"].tolist() == TABLE.drink.tolist()
    assert_allclose(rebuilt.m1, TABLE.m1)


@pytest.mark.parametrize(
    ("rare", "label"),
    [(["mate"] * 2, "Leave out 2 samples"), (list(map("mate {}".format, range(30))), "Leave drink out")],
)
def test_a_rare_level_gets_a_check_that_one_click_ends(analyse, rare, label):
    table = mixed(200)
    assert not fit_checks.run_checks(analyse(table, category=ALL))
    table.loc[: len(rare) - 1, "drink"] = rare
    analysis = analyse(table, category=ALL)
    (check,) = [one for one in fit_checks.run_checks(analysis) if "rare level" in one.text]
    assert "“mate" in check.text and check.label == label
    assert not fit_checks.run_checks(replace(analysis, view=edits.apply_fix(analysis, check.fix)))


def test_what_cannot_be_a_category_is_refused_by_name(analyse):
    table = mixed(200).assign(town=[f"town {i % 61}" for i in range(200)])
    analysis = analyse(table, Reading(roles={"town": "group"}))
    for name, reason in {"town": "has 61 levels", "m1": "is a variable", "name": "is a label"}.items():
        with pytest.raises(CannotAnalyse, match=f"“{name}” {reason}"):
            analysis.changed(category=[name]).fit  # noqa: B018
    with pytest.raises(UserError, match="no column called “nothing”"):
        analysis.changed(category=["nothing"]).check_columns()


def test_levels_count_towards_the_limit_of_cells(analyse, services, monkeypatch):
    analysis = analyse(TABLE, category=ALL)
    monkeypatch.setattr(type(services.settings), "limits", Limits(cells=700))
    with pytest.raises(CannotAnalyse, match="720 cells, and the limit is 700"):
        analysis.fit  # noqa: B018


def test_many_long_headings_fit_in_a_link(analyse):
    headings = [f"{j}. 가장 자주 마시는 음료는 무엇입니까?" for j in range(40)]
    analysis = analyse(pd.DataFrame({name: mixed(seed=j).drink for j, name in enumerate(headings)}))
    view = edits.keep_variables(analysis, "0" + "1" * 39)
    assert len(view.query()) < 200 and replace(analysis, view=view).categories == tuple(headings[1:])
    assert edits.keep_variables(replace(analysis, view=view), "1" * 40).category == ()


def test_a_name_follows_its_component_when_a_category_joins(analyse):
    old = analyse(ANSWERS, category=["drink", "sugar"], names=["1:Sweet"])
    view, _ = move_names(old, old.changed(category=()))
    assert view.names == ("1:Sweet",)
    view, said = move_names(
        analyse(TABLE, category=["drink", "sugar"], without_variables="1-3", names=["1:Sweet"]),
        analyse(TABLE, category=ALL, names=["1:Sweet"]),
    )
    assert view.names == ("2:Sweet",) and said == ["“Sweet” is now PC2."]


def test_an_outside_group_is_not_credited_with_what_a_category_explains_better(analyse):
    table = TABLE.assign(coast=np.where(TABLE.site == "north", "inland", "coastal"))
    assert explanation(analyse(table.drop(columns="site")).components, 0).column == "coast"
    assert explanation(analyse(table, category=["site"]).components, 0) is None


def test_a_level_has_one_loading_on_the_page_and_in_the_files(analyse):
    analysis = analyse(ANSWERS)
    table, exported = loadings_table(analysis), frame(sheets.loadings(analysis))
    assert_allclose(table.loadings, exported.loc[table.words[0]])
    assert_allclose(np.sum(table.loadings**2, axis=0) / 3, [0.598859661, 0.388394484])


def test_equal_eigenvalues_are_noted_where_they_leave_a_kept_axis_open(analyse):
    one = analyse(TABLE, category=["site"], without_variables="1-3")
    assert "PC1 and PC2 have equal eigenvalues" in one.notes[-1]
    assert "equal" not in " ".join([*one.changed(rotation="varimax").notes, *analyse(ANSWERS).notes])
