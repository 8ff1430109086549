"""Choosing the columns of a long table by hand, on the Data tab."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_accessibility import audit
from tests.browser.test_column_headings import cells, choose
from tests.pca_dashboard.reading.shapes.long_tables import (
    PLACES,
    YEARS,
    coded_dimensions,
    crossed,
    packed,
    stacked_units,
    widened,
)

__all__ = ["audit"]

SAMPLES, VARIABLES, VALUES = "Samples are named by", "Variables are named by", "Values are in"
FARMS = crossed({"farm": PLACES, "crop": ["rye", "oats", "flax"]}, area=9, tons=40, rain=5)


def toggle(user, label, *columns):
    """Tick or untick some columns in a menu, and close it."""
    user.menu(label).click()
    for column in columns:
        user.page.get_by_role("option", name=column, exact=True).click()
    user.page.keyboard.press("Escape")
    return user.settle()


def expect_table(user, wide, *columns):
    expect(user["#size"]).to_have_text(f"{len(wide)} samples × {wide.shape[1]} variables")
    for name in columns:
        expect(cells(user, name).nth(7)).to_be_visible()
        shown = pd.Series(cells(user, name).all_inner_texts()[:8]).str.replace(",", "").astype(float)
        assert ((shown / wide[name].to_numpy()[:8] - 1).abs() < 1e-3).all()


def test_a_coded_dimension_is_moved_to_the_variables(user):
    long = coded_dimensions()
    expect(user.upload(long)["#to-know"]).to_contain_text("in “Zweig” are read as separate samples")
    toggle(user.press("Data"), VARIABLES, "Zweig")
    wide = widened(long, ["Kreis", "Stand"], ["Erhebung", "Zweig"], ["Wert"])
    expect_table(user, wide, "Betriebe Bau", "Betriebe Handel", "Umsatz Bau")
    expect(user.menu(SAMPLES)).not_to_contain_text("Zweig")
    expect(user["#to-know .question"]).to_have_count(0)


def test_stacked_units_are_split_and_put_side_by_side(user):
    stacked = stacked_units()
    user.upload(packed(stacked).to_csv(index=False, sep="\t"))
    expect(user["#to-know"]).to_contain_text("Are these different quantities")
    choose(user.press("Data"), "freq,measure,geo", "Split it at a character…")
    user.press("Split").pick("Holds", "A long table")
    years = [str(year) for year in YEARS]
    wide = widened(stacked, ["geo"], ["measure"], years)
    expect_table(user, wide, "KG_HAB 2018", "KG_HAB 2020", "PC 2019")
    toggle(user, VALUES, "2018")
    expect_table(user, widened(stacked, ["geo"], ["measure"], years[1:]), "PC 2020")


def test_several_picks_in_a_menu_read_the_file_once(user):
    assert user.upload(FARMS).press("Data")["#long-table"].count() == 0
    user.pick("Holds", "A long table").requests.clear()
    toggle(user, VALUES, "area", "rain")
    expect_table(user, widened(FARMS, ["farm"], ["crop"], ["tons"]), "rye")
    assert len([url for url in user.requests if "/readings?" in url]) == 1


def test_a_refused_choice_can_be_mended_from_the_same_menus(user):
    toggle(user.upload(FARMS).press("Data").pick("Holds", "A long table"), VARIABLES, "farm")
    expect(user["#message"]).to_contain_text("No column is left to name the samples")
    toggle(user, SAMPLES, "crop")
    expect(user["#size"]).to_have_text("3 samples × 24 variables")
    expect(user.menu(VARIABLES)).not_to_contain_text("crop")


def test_the_menus_pass_the_accessibility_audit(user, audit):
    audit(user.upload(coded_dimensions()).press("Data"), "A long table")
