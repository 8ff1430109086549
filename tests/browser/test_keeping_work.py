"""What a user has typed survives redraws, other tabs of the browser, and changes that are undone."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.tables import measurements, questionnaire

TRAITS = ["Agreeableness", "Conscientiousness", "Extraversion"]


def throttle(user, rate=4):
    user.page.context.new_cdp_session(user.page).send("Emulation.setCPUThrottlingRate", {"rate": rate})


def settings(user, name):
    return user.page.evaluate("(name) => pca.view().getAll(name)", name)


def with_view(user, table, query):
    return user.open(f"{user.upload(table).page.url.split('?')[0]}?{query}")


def test_names_typed_in_a_row_on_a_slow_computer_are_saved_and_copied_as_typed(visitor):
    user = with_view(visitor(fresh=True), questionnaire(), "k=3&rotation=varimax&tab=variables")
    throttle(user)
    user.page.get_by_label("Name of RC1").click()
    for name in TRAITS[:2]:
        user.page.keyboard.type(name, delay=30)
        user.page.keyboard.press("Tab")
    user.page.keyboard.type(TRAITS[2], delay=30)
    user.page.get_by_role("button", name="Copy table").click()
    expect(user["#loadings-status"]).to_have_text("Copied.")
    heading = user.page.evaluate("navigator.clipboard.readText()").splitlines()[0]
    assert all(name in heading for name in TRAITS)
    assert settings(user.settle(), "names") == [f"{j}:{name}" for j, name in enumerate(TRAITS, 1)]


def test_a_text_field_leaves_the_caret_where_the_user_put_it(user):
    with_view(user, questionnaire(), "tab=variables")
    user.page.evaluate(
        """() => {
            const box = $("#variable-tools input");
            box.focus();
            document.execCommand("insertText", false, "Size");
            return Promise.resolve().then(() => box.setSelectionRange(1, 1));
        }"""
    )
    assert user.settle()["#variable-tools input"].first.evaluate("(box) => box.selectionStart") == 1


@pytest.mark.parametrize("pause", [0, 800])
def test_typing_a_k_of_two_digits_does_not_pass_through_its_first(visitor, pause):
    user = with_view(visitor(fresh=True), questionnaire(), "k=9&rotation=varimax&names=2:Warm&names=3:Tidy")
    throttle(user)
    asked = []
    user.page.on("request", lambda request: asked.append(request.post_data or ""))
    user["#k input"].select_text()
    user.page.keyboard.type("10", delay=pause)
    user.page.keyboard.press("Enter")
    user.wait_for_setting("k=10")
    assert not [body for body in asked if "k=1&" in body or 'k=1"' in body]
    assert sorted(entry[2:] for entry in settings(user, "names")) == ["Tidy", "Warm"]


def test_dropped_names_return_with_their_components(user):
    with_view(user, questionnaire(), "k=3&rotation=varimax&tab=samples&flip=3&names=2:Warm&names=3:Tidy")
    expect(user.pick("Kept (k)", "1")["#alert"]).to_contain_text("name is dropped")
    user.pick("Kept (k)", "3")
    assert settings(user, "names") == ["2:Warm", "3:Tidy"] and user.view["flip"] == "3"


def test_clusters_get_their_names_and_colours_back_after_none_and_a_reload(user):
    with_view(user, measurements(), "tab=groups&clusters=3&cluster_names=2:Rural&colours=112233:Rural")
    user.pick("Clusters", "None").page.reload()
    user.settle().pick("Clusters", "3")
    assert (settings(user, "cluster_names"), settings(user, "colours")) == (["2:Rural"], ["112233:Rural"])

    user.type("Name of cluster 2", "").pick("Clusters", "None").pick("Clusters", "3")
    assert settings(user, "cluster_names") == []  # a name that the user took away stays away


def test_undo_brings_back_the_names_that_leaving_out_dropped(user):
    names = ["1:East", "2:Middle", "3:West"]
    north = ",".join(map(str, range(1, 61, 3)))
    query = "&".join(
        ["tab=samples", "clusters=3", f"selected={north}", *(f"cluster_names={n}" for n in names)]
    )
    with_view(user, measurements(), query)["#leave-out-selection"].click()
    expect(user.settle()["#alert"]).to_contain_text("name is dropped")
    assert settings(user.press("Undo"), "cluster_names") == names


def test_a_stale_tab_keeps_what_was_typed_and_overwrites_nothing_unasked(visitor):
    user = visitor(fresh=True).upload(measurements())
    user["#findings > button"].click()
    user.press("Save this view as a finding…").page.get_by_label("Title", exact=True).fill("First")
    user.press("Save finding")
    stale = type(user)(user.page.context.new_page(), user.url).open(user.page.url)
    user.press("Edit…")["#finding-dialog [name=words]"].fill("Newer text")
    expect(user.press("Save finding")["#finding"]).to_contain_text("Newer text")

    stale.press("Edit…")["#finding-dialog [name=words]"].fill("From the stale tab")
    expect(stale.press("Save finding")["#finding-dialog"]).to_contain_text("edited elsewhere")
    expect(stale["#finding-newer"]).to_contain_text("Newer text")
    expect(stale["#finding-dialog [name=words]"]).to_have_value("From the stale tab")
    expect(stale["#finding"]).to_contain_text("Newer text")
    expect(stale.press("Replace it with mine")["#finding"]).to_contain_text("From the stale tab")


def test_applying_one_scale_keeps_what_was_typed_for_another(user):
    points = np.random.default_rng(0).integers(0, 3, (24, 6))
    answers = np.hstack(
        [np.array(["Bland", "Warm", "Hot"])[points[:, :3]], np.array(["Dim", "Lit", "Aglow"])[points[:, 3:]]]
    )
    user.upload(pd.DataFrame(answers, columns=["soup", "stew", "pie", "hall", "porch", "attic"])).press(
        "Data"
    )
    for answer, score in {"Bland": 10, "Warm": 20, "Hot": 30, "Dim": 7, "Lit": 8, "Aglow": 9}.items():
        user.page.get_by_label(answer, exact=True).fill(str(score))
    for scale, variables in enumerate((3, 6)):
        user.page.get_by_role("button", name="Apply").nth(scale).click()
        expect(user["#size"]).to_contain_text(f"× {variables} variables")
        expect(user.settle().page.get_by_label("Aglow", exact=True)).to_have_value("9")
    notes = user["#to-know"].text_content()
    assert all(scored in notes for scored in ("“Hot” 30", "“Dim” 7", "“Lit” 8", "“Aglow” 9"))


@pytest.mark.parametrize("options", ["more-prepare", "more-plot"])
def test_tab_leaves_the_open_options(user, options):
    user.upload(measurements())[f"#{options} summary"].click()
    inside = []
    for _ in range(40):
        user.page.keyboard.press("Tab")
        inside.append(user.page.evaluate("(id) => !!document.activeElement.closest(`#${id}`)", options))
    assert inside[0] and not all(inside)
    user[f"#{options} summary"].click()
