import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.tables import SURVEY


def exported(user, label):
    if not user["#export :popover-open"].count():
        user["#export > button"].click()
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
    }
    for label, header in headers.items():
        assert exported(user, label).path().read_text("utf-8-sig").splitlines()[0].replace('"', "") == header
    mapped = exported(user.press("Distances"), "MDS coordinates").path().read_text("utf-8-sig")
    assert mapped.splitlines()[0].replace('"', "") == "Participant,MDS1,MDS2,MDS3"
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
    expect(reader[".js-plotly-plot"]).to_have_count(11)
    expect(reader["#groups"]).to_contain_text("Species accounts for 72.2%")  # vegan's adonis2
    expect(reader["#methods"]).to_contain_text("150 samples and 4 variables")
    expect(reader["main"]).to_contain_text("separates setosa from virginica")
    expect(reader["#loadings-table tfoot tr"].first).to_have_text("Eigenvalue2.920.91")


def test_the_loadings_table_pastes_with_its_formatting_and_as_plain_cells(user):
    table = SURVEY.replace("Brand", "=<i>Brand</i>")
    user.upload(table).press("Variables").type("Name of PC1", "Style").pick("Leave blank under", "0.25")
    expect(user.press("Copy table")["#loadings-status"]).to_have_text("Copied.")
    assert user.page.evaluate("navigator.clipboard.readText()").splitlines()[:6] == [
        "Variable\tStyle\tPC2\tCommunality",
        "Aesthetics\t0.93\t\t0.88",
        "'=<i>Brand</i>\t0.91\t\t0.85",
        "Price\t-0.82\t\t0.66",
        "Software\t-0.28\t0.96\t0.99",
        "Eigenvalue\t2.43\t0.96\t",
    ]
    document = user.page.context.new_page()
    document.set_content("<div contenteditable>x</div>")
    document.locator("div").press("Control+V")
    expect(document.locator("table b")).to_have_text(["0.93", "0.91", "−0.82", "0.96"])
    expect(document.get_by_role("cell", name="0.85")).to_have_css("text-align", "right")
    expect(document.locator("th").first).to_have_css("border-bottom-style", "solid")
    expect(document.get_by_role("cell", name="=<i>Brand</i>")).to_have_css("border-bottom-style", "none")
    document.close()
