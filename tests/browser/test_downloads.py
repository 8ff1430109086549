import struct
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.tables import GRADES, measurements


def exported(user, label):
    if not user["#export[open]"].count():
        user["#export summary"].click()
    return user.download(user["#export"].get_by_role("button", name=label))


def test_each_table_downloads_at_the_k_on_the_page(user):
    user.open("/examples/survey")["#k [role=slider]"].press("ArrowRight")
    user.wait_for_setting("k=3")
    headers = {
        "Scores": "Participant,PC1,PC2,PC3",
        "Axes": "Variable,PC1,PC2,PC3",
        "Loadings": "Variable,PC1,PC2,PC3",
        "Eigenvalues": "Component,Eigenvalue,Share,Cumulative share",
        "Diagnostics": "Participant,T2,Q,T2 limit (0.95),Q limit (0.95),Beyond a limit,Outlier",
        "Rebuilt table": "Participant,Price,Software,Aesthetics,Brand",
        "MDS coordinates": "Participant,MDS1,MDS2,MDS3",
    }
    for label, header in headers.items():
        assert exported(user, label).path().read_text("utf-8-sig").splitlines()[0].replace('"', "") == header
    with exported(user, "workbook").path().open("rb") as file:
        assert openpyxl.load_workbook(file)["Eigenvalues"]["B2"].value == pytest.approx(2.430291)
    assert {"pca.py", "pca.R", "prepared.csv"} < set(
        zipfile.ZipFile(exported(user, "scripts").path()).namelist()
    )


def test_a_german_browser_gets_semicolons_and_decimal_commas(visitor):
    download = exported(visitor(locale="de-DE").open("/examples/survey"), "Eigenvalues")
    assert download.suggested_filename == "survey-eigenvalues.csv"
    assert download.path().read_text("utf-8-sig").splitlines()[1].startswith('"PC1";2,43029')


def test_the_report_opens_offline(user, visitor, tmp_path):
    exported(user.open("/examples/iris"), "Report").save_as(tmp_path / "report.html")
    reader = visitor(offline=True)
    reader.page.goto((tmp_path / "report.html").as_uri())
    expect(reader[".xtitle"].first).to_have_text("PC1 (73.0%)")
    expect(reader[".js-plotly-plot"]).to_have_count(7)
    expect(reader["#methods"]).to_contain_text("150 samples and 4 variables")
    expect(reader["main"]).to_contain_text("separates virginica")


def test_a_chart_saves_as_vectors_with_its_labels_and_as_a_large_png(user):
    user.upload(GRADES, "grades.csv")
    svg = user.download(user.page.get_by_title("Save Biplot as SVG"))
    drawing = svg.path().read_text("utf-8")
    assert svg.suggested_filename == "grades-biplot.svg" and "<image" not in drawing
    assert all(words in drawing for words in ("国語", "PC1 (95.2%)", "arrows are axis weights"))
    png = user.download(user.page.get_by_title("Save Biplot as PNG")).path().read_bytes()
    assert png.startswith(b"\x89PNG") and min(struct.unpack(">II", png[16:24])) >= 2400


def test_every_chart_of_every_tab_saves(user):
    user.upload(measurements(20))
    for tab in user[".tabs button"].all_text_contents():
        buttons = user.press(tab)["button.save:text-is('SVG')"].all()
        assert len(buttons) == user[".js-plotly-plot"].count()
        for button in buttons:
            assert user.download(button).path().read_text("utf-8").startswith("<svg")
            user.page.wait_for_timeout(110)  # Chromium lets a page start ten downloads a second
