"""Sample sheets, workbooks and new rows that leave the reader a doubt."""

from playwright.sync_api import expect

from tests.workbooks import xlsx

TABLE = "ID,x,y\n1,1.5,2\n2,3.5,1\n3,2.5,7\n4,5.5,5\n"
SHEET = '"","ID","Arm"\n"1",3,"late"\n"2",4,"late"\n"3",1,"early"\n"4",2,"early"\n'


def test_the_sample_sheets_column_is_shown_and_chosen_and_a_new_sheet_starts_afresh(user):
    user.upload(TABLE).press("Data").choose("#sample-sheet-card", SHEET)
    first_row = user["#table-grid [row-index='0']"].filter(has_text="1.5")
    expect(user.menu("Joined by its column")).to_have_text("ID")
    expect(first_row).to_contain_text("early")
    user.settle().pick("Joined by its column", "V1")
    expect(first_row).to_contain_text("late")
    user.choose("#sample-sheet-card", SHEET)
    expect(user.menu("Joined by its column")).to_have_text("ID")


def test_a_warning_without_another_way_has_one_button(user):
    user.upload(xlsx([["x", "y", "z"], [1.5, 2, "=A2"], [2, 7, "=A3"], [5, 3, "=A4"]]), "made.xlsx")
    expect(user["#foremost"]).to_contain_text("3 formulas without a saved result")
    expect(user["#foremost button"]).to_have_text(["Keep as read"])
    expect(user.press("Keep as read")["#to-know .question"]).to_have_count(0)
