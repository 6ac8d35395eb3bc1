"""What the main story, which test_main_job.py also plays by keyboard, does not meet."""

from playwright.sync_api import expect

from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import fill_in, heading


def test_a_reviewer_is_led_to_an_error_and_disapproves(village, visit):
    village.file()
    page = visit(village.reviewer, keys_only=True)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the main content")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()

    follow(page, "Review: Pole barn")
    follow(page, "Disapprove")
    press(page, "Preview the letter")
    expect(page.get_by_role("alert")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Reasons")).to_be_focused()
    fill_in(page, {"Reasons": "The silt fence is uphill."})
    send_letter(page, "Send the disapproval")
    see(page, "The disapproval has been sent.")
    expect(page.get_by_role("status").first).to_be_focused()


def test_the_staff_menu_is_one_row_on_a_phone_until_it_is_opened(village, visit):
    page = visit(village.clerk, phone=True, keys_only=True)
    menu = page.get_by_role("navigation", name="Main")
    assert menu.bounding_box()["height"] < 2 * menu.get_by_role("link", name="Today").bounding_box()["height"]
    press(page, "More")
    expect(menu.get_by_role("button", expanded=True)).to_be_visible()
    check_accessible(page)
    follow(page, "Paper filing")
    heading(page, "Enter a paper filing")


def test_without_scripts_the_whole_menu_shows(village, visit):
    page = visit(village.clerk, phone=True, java_script_enabled=False)
    expect(page.get_by_role("link", name="Paper filing")).to_be_visible()
    expect(page.get_by_role("button", name="More")).to_have_count(0)
