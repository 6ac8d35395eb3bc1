"""An administrator looks after backups, and a restored office catches up."""

from datetime import date

from playwright.sync_api import expect

from office import background
from office.backup.recovery_sheet import Key
from tests.backup.steps import command, key_file
from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import choose, fill_in, heading
from tests.village import PASSWORD, fresh


def test_an_administrator_encrypts_backups_moves_them_to_another_disk_and_downloads_one(
    village, visit, settings, tmp_path
):
    settings.DATA_DIR, drive = tmp_path, tmp_path / "drive"
    drive.mkdir()
    village.file()
    background.back_up_if_due()
    village.configure(backup_problem="The disk is full.")
    page = visit(path="/accounts/login/", phone=True)
    page.locator("[name=login]").fill(village.administrator.email)
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Sign in")
    press(page, "Show the recovery sheet")
    check_accessible(page)
    key = Key(page.locator("#key").inner_text())
    boxes = page.locator("#boxes code").all_inner_texts()
    follow(page, "I have it on paper")
    fill_in(page, {f"Box {number}": "wrong" for number in key.asked})
    press(page, "Start encrypting")
    see(page, "That is not what box")
    fill_in(page, {f"Box {number}": boxes[number - 1] for number in key.asked})
    press(page, "Start encrypting")
    see(page, "Backups are encrypted from now on.")

    follow(page, "See what to do")
    see(page, "The disk is full.")
    follow(page, "Choose another folder")
    fill_in(page, {"Folder": str(drive)})
    press(page, "Save")
    press(page, "Back up now")
    see(page, "The last backup was made just now.")
    expect(page.get_by_role("main")).not_to_contain_text("The disk is full.")
    check_accessible(page)
    (nightly,) = drive.glob("*/*-nightly.tar.age")
    see(page, nightly.name)

    follow(page, "Download a backup")
    page.get_by_label("Your password").fill(PASSWORD)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "1 case" in command("restore", download.value.path(), "--check", "--key", key_file(tmp_path, key))


def test_a_restored_office_enters_a_lost_decision_and_is_released(village, visit):
    decided, forgotten = village.file(title="Decided barn"), village.file(title="Forgotten barn")
    village.configure(held_since=village.now)
    village.go_to(date(2027, 3, 23))

    page = visit(village.reviewer, phone=True)
    follow(page, "See what fell due")
    expect(page.get_by_role("button", name="Release the office")).to_have_count(0)
    page.get_by_role("link", name=f"Record what went out on {decided.case.number}").click()
    choose(page, "A disapproval")
    fill_in(page, {"Date it was": "3/10/2027", "What did it say?": "The silt fence is on the high side."})
    press(page, "Record it")
    heading(page, "After the restore")

    page = visit(village.administrator, phone=True)
    follow(page, "See what fell due")
    expect(page.get_by_role("listitem").filter(has_text="Will be approved by law")).to_contain_text(["Forgotten barn"])
    press(page, "Release the office")
    see(page, "Check this box to go on.")
    check_accessible(page)
    choose(page, "No notice went out in time")
    press(page, "Release the office")
    see(page, "The office is released.")
    background.sweep()
    assert (fresh(decided).state, fresh(forgotten).state) == ("disapproved", "deemed_approved")
