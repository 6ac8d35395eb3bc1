from playwright.sync_api import expect

from tests.browser.pages import see
from tests.browser.steps import heading


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(60):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            expect(control).not_to_have_css("outline-style", "none")
            return
    raise AssertionError(f"The Tab key never reaches {control}")


def enter(page, role, name):
    tab_to(page, page.get_by_role(role, name=name, exact=True))
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_reviewer_disapproves_with_the_keyboard_alone(village, visit):
    village.file()
    page = visit(village.reviewer)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the main content")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()

    enter(page, "link", "Pole barn")
    enter(page, "link", "Disapprove")
    enter(page, "button", "Preview the letter")
    expect(page.get_by_role("alert")).to_be_focused()
    tab_to(page, page.get_by_role("textbox", name="Reasons"))
    page.keyboard.type("The silt fence is uphill.")
    enter(page, "button", "Preview the letter")
    heading(page, "Check the letter")
    enter(page, "button", "Send the disapproval")
    see(page, "The disapproval has been sent.")
