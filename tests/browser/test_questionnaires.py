"""Rotation and categories, as a survey researcher meets them."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import BOXES, overlap
from tests.tables import mixed, questionnaire


def test_a_questionnaire_becomes_a_named_rotated_table_and_scores(user, visitor):
    table = questionnaire().assign(age=[18 + i * 7 % 50 for i in range(300)])
    user.upload(table).press("Keep 3, as suggested").press("Variables").press("Leave it out")
    user.pick("Rotation", "Oblimin (correlated)").type("Name of RC1", "Calm")
    expect(user["#loadings-table tr"].filter(has_text="Cronbach")).to_contain_text("0.910.870.81")  # psych
    expect(visitor().open(user.page.url)["#loadings-table th"]).to_contain_text(["Calm", "RC2", "RC3"])
    user["#export > button"].click()
    scores = pd.read_csv(user.download(user.page.get_by_role("button", name="Scores", exact=True)).path())
    assert scores.Calm.corr(scores.RC2) == pytest.approx(0.2472, abs=1e-4)  # GPArotation


def test_the_slider_rotates_again_and_back_returns(user):
    user.upload(questionnaire()).open(f"{user.page.url.replace('k=2', 'k=3')}&rotation=varimax")
    title = user["#biplot .xtitle"]
    before = title.text_content()
    user["#k input"].fill("2")
    expect(user.wait_for_setting("k=2")["#biplot .xtitle"]).not_to_have_text(before)
    user.page.go_back()
    expect(title).to_have_text(before)


def test_groups_take_part_from_the_dialog_and_their_labels_stand_clear(user):
    user.upload(mixed()).press("Variables…").page.get_by_label("Groups, as categories").check()
    expect(user.press("Apply")["#sidebar"]).to_contain_text("(FAMD), with 3 categories")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (40.8%)")  # FactoMineR
    labels = user["#biplot .textpoint text"].evaluate_all(BOXES)
    assert len(labels) == 12 and not [a for i, a in enumerate(labels) for b in labels[:i] if overlap(a, b)]
    user.press("Variables…").press("Untick all numbers").press("Apply")
    expect(user["#biplot .xtitle"]).to_have_text("PC1 (29.9%)")
    expect(user["#scale"]).to_have_count(0)
    user.page.go_back()
    expect(user["#scale input"]).to_be_checked()
