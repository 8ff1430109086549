from playwright.sync_api import expect

from tests.tables import measurements, spectra


def test_spectra_go_from_the_check_through_a_derivative_to_a_validated_k(user):
    user.upload(spectra()).follow("Use SNV, unscaled")
    user.pick("+ Add a step", "Savitzky–Golay, for derivatives and smoothing")
    assert (user.type("Window", "7").view["transform"], user.view["window"]) == ("snv,savgol", "7")
    assert user.press("Move Savitzky–Golay up").view["transform"] == "savgol,snv"
    expect(user.press("Remove SNV").menu("+ Add a step")).to_be_focused()
    user.press("Before and after…")
    expect(user["#effect-card h3"]).to_have_text(["As read", "After Savitzky–Golay"])
    assert user.press("Components").press("Held-out error").view["k"] == "3"  # as many as the bands
    expect(user.press("Overview")["#reconstruction .legend"]).to_contain_text("Held out, lowest at 3")
    near = user.figure("reconstruction", "layout.xaxis.range[1]")
    user["#k input"].fill("25")
    user.wait_for_setting("k=25")
    assert near < 25 < user.figure("reconstruction", "layout.xaxis.range[1]")


def test_log_on_zeros_is_mended_with_one_click_as_often_as_it_is_tried(user):
    table = measurements()
    table.loc[3, "m2"] = 0
    user.upload(table).pick("+ Add a step", "Log, for skewed values").press("Close")
    user.pick("+ Add a step", "Log, for skewed values").press("Treat zeros as missing")
    assert user.view["transform"] == "zeros_as_missing,log"
    assert user.press("Remove Zeros as missing").press("Use Log(1 + x)").view["transform"] == "log1p"
    expect(user["#alert"]).to_be_hidden()


def test_a_view_is_repeated_on_a_new_file_and_can_be_compared_again(user):
    user.upload(measurements(), "may.csv").press("Variables").type("Name of PC1", "Size")
    first = user.page.url
    user.choose("#open label:has([name=repeat])", measurements(seed=1).drop(columns="m5"), "june.csv")
    expect(user["#repeat-dialog"]).to_contain_text("Missing or empty in this file: m5.")
    expect(user["#repeat-table td"].first).to_have_text("Size (PC1)")
    assert user.settle().press("Show the analysis").view["names"] == "1:Size" and user.page.url != first
    user.page.reload()
    user.settle()["#open > button"].click()
    user.press("Repeat may.csv again, and compare")
    expect(user["#repeat-title"]).to_be_visible()
    user.press("Show the analysis")
