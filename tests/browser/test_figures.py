"""The Save dialog, and the files that come of it."""

import re
import struct
import zlib
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.driver import BOXES, overlap
from tests.tables import GRADES, MARKUP, measurements

SPECIES = ["Little penguin (Eudyptula minor)", "King penguin (Aptenodytes patagonicus)", "Snares penguin"]
MEASURES = [
    "Bill length (mm)",
    "Bill depth (mm)",
    "Flipper length (mm)",
    "Body mass (g)",
    "Delta 15 N (o/oo)",
]
POINTS = 72 / 25.4  # in a mm


def birds():
    return measurements(340, groups=SPECIES).set_axis(["bird", "Species", *MEASURES], axis=1)


def saved(user, dialog):
    return user.download(dialog.get_by_role("button", name="Save figure"))


@pytest.mark.parametrize(
    ("table", "legend"),
    [(birds(), "Above"), (birds(), "Below"), (GRADES, None)],
    ids=["above", "below", "Japanese"],
)
def test_a_one_column_pdf_has_8_point_text_with_nothing_clipped_or_overlapping(visitor, table, legend):
    user = visitor(fresh=True).upload(table)
    if legend:
        user["#more-plot summary"].click()
        user.page.get_by_label(SPECIES[0], exact=True).fill("#aa0044")
        user.wait_for_setting("colours").press(f"Move {SPECIES[0]} up")
    fields = {"Size": "One column", "Format": "PDF", "Figure title": "成績と体の大きさ: " * 4}
    dialog = user.figure_dialog("Biplot", **fields, **({"Legend": legend} if legend else {}))
    user.page.evaluate("window.print = () => { window.printed = document.title }; 0")
    dialog.get_by_role("button", name="Save figure").click()
    user.page.wait_for_function("window.printed === 'table-biplot'")
    height = float(dialog.get_by_label("Height").input_value())

    pdf = user.page.pdf(prefer_css_page_size=True)
    (size,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert list(map(float, size)) == pytest.approx([85 * POINTS, height * POINTS], abs=1)
    assert b"/Subtype /Image" not in pdf and b"/Font" in pdf

    user.page.emulate_media(media="print")
    texts, (page,) = user["#print-sheet text"], user["#print-sheet > svg"].evaluate_all(BOXES)
    sizes = texts.evaluate_all(
        "(all) => all.map((one) => parseFloat(getComputedStyle(one).fontSize) * one.getCTM().a)"
    )
    assert {round(size * 72 / 96, 1) for size in sizes} - {0} == {8}
    boxes, points = texts.evaluate_all(BOXES), user["#print-sheet .scatterlayer .point"].evaluate_all(BOXES)
    assert all(
        page[0] - 1 <= box[0] and box[1] <= page[1] + 1 and page[2] <= box[2] + 2 and box[3] <= page[3] + 2
        for box in boxes
    )
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    assert not [box for box in boxes if any(overlap(box, point) for point in points)]
    assert set(MEASURES if legend else ["国語", "社会"]) <= set(texts.all_text_contents())
    if legend:
        assert user["#print-sheet .legendtext"].all_text_contents() == [SPECIES[0], SPECIES[1], SPECIES[2]]
        assert user["#print-sheet .point[style*='rgb(170, 0, 68)']"].count() == 114


@pytest.mark.parametrize("size", ["One column", "Two columns"])
def test_legends_at_the_right_stand_clear_of_the_plot(user, size):
    user.upload(birds().assign(sex=["female", "male"] * 170))["#more-plot summary"].click()
    user.pick("Shape by", "sex").tick("Group ellipses").figure_dialog("Biplot", Size=size, Legend="Right")
    user.page.emulate_media(media="print")
    legends, grid = (
        user[f"#print-sheet {part}"].evaluate_all(BOXES) for part in ("[class^=legend] text", ".ygrid")
    )
    user.page.emulate_media(media="screen")
    assert len(legends) == 8 and min(box[0] for box in legends) > max(box[1] for box in grid)
    assert not [pair for pair in combinations(legends, 2) if overlap(*pair)]
    user.press("Close")["#more-plot summary"].click()


def test_a_saved_chart_wraps_the_names_that_the_page_cuts(user):
    question = "How satisfied are you with the buses and trains in your area?"
    user.upload(measurements().rename(columns={"m1": question})).press("Variables")
    expect(user.figure_dialog("Correlation matrix", Size="One column").locator("output")).to_be_empty()
    assert question.replace(" ", "") in user["#print-sheet"].text_content().replace(" ", "")
    user.press("Close")


def test_an_svg_has_its_size_and_its_words_as_text(user):
    user.upload(GRADES, "grades.csv")
    svg = saved(
        user, user.figure_dialog("Biplot", **{"Size": "Slide", "Format": "SVG", "Figure title": MARKUP})
    )
    drawing = svg.path().read_text("utf-8")
    assert svg.suggested_filename == "grades-biplot.svg" and "<image" not in drawing and "<img" not in drawing
    assert all(
        words in drawing for words in ('width="254mm"', "国語", "PC1 (95.2%)", "arrows are axis", "&lt;img")
    )
    user.press("Close")
    assert "arrows are axis" not in saved(user, user.figure_dialog("Biplot", Caption=False)).path().read_text(
        "utf-8"
    )
    user["#save-dialog"].get_by_label("Caption").check()
    user.press("Close")


@pytest.mark.parametrize("dpi", [300, 600])
def test_a_png_has_the_pixels_and_the_resolution_of_its_size(user, dpi):
    dialog = user.open("/examples/survey").figure_dialog(
        "Scree", Width=127, Height=50.8, Format=f"PNG, {dpi} dpi"
    )
    png = saved(user, dialog).path().read_bytes()
    assert struct.unpack(">II", png[16:24]) == (5 * dpi, 2 * dpi)
    chunk = png[png.index(b"pHYs") :][:17]
    assert struct.unpack(">IIBI", chunk[4:]) == (*[round(dpi / 0.0254)] * 2, 1, zlib.crc32(chunk[:13]))
    user.press("Close")


@pytest.mark.parametrize("name", ["Trial 2.5", "Trial 2.5.CSV.gz"])
def test_a_saved_figure_is_named_after_its_dataset_without_the_extensions(user, name):
    user.upload(measurements(), name)
    assert saved(user, user.figure_dialog("Scree", Format="SVG")).suggested_filename == "Trial 2.5-scree.svg"


def test_the_dialog_says_what_does_not_fit(user):
    dialog = user.upload(measurements(60)).figure_dialog("Biplot", Width=45, Height=45)
    expect(dialog.locator("output")).to_contain_text("no room")
    dialog.get_by_label("Width").fill("5")
    expect(dialog.locator("output")).to_have_text("Width (mm) must be from 40 to 400.")
    user.press("Close")


def test_a_greyscale_figure_has_no_colour(user):
    user.open("/examples/iris")["#more-plot summary"].click()
    drawing = (
        saved(user, user.tick("Greyscale").figure_dialog("Biplot", Format="SVG")).path().read_text("utf-8")
    )
    colours = set(re.findall(r"rgb\((\d+), ?(\d+), ?(\d+)\)", drawing))
    assert len(colours) > 3 and all(len(set(colour)) == 1 for colour in colours)
    user.press("Close")["#more-plot summary"].click()


def test_every_chart_of_every_tab_saves(user):
    user.upload(measurements(20))
    for tab in user[".tabs button"].all_text_contents():
        titles = user.press(tab)[".plot"].evaluate_all("(plots) => plots.map((plot) => plot.ariaLabel)")
        assert len(titles) == user["button.save"].count() == user[".js-plotly-plot"].count()
        for title in titles:
            drawing = saved(user, user.figure_dialog(title, Format="SVG")).path().read_text("utf-8")
            assert drawing.startswith("<svg") and "<text" in drawing
            assert ("<image" in drawing) == (title == "Three components"), title
            user.page.keyboard.press("Escape")
