from tests.browser.pages import check_accessible, follow, press, see
from tests.signing_in import App
from tests.village import PASSWORD


def set_up(page):
    """Returns the phone's app and the recovery codes."""
    app = App(page.locator("#key").inner_text())
    assert page.get_by_alt_text("QR code").evaluate("image => image.naturalWidth")
    check_accessible(page)
    page.get_by_label("Code from the app").fill(app.code())
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Turn it on")
    see(page, "Print this page or write them down")
    codes = page.locator("#codes li").all_inner_texts()
    check_accessible(page)
    press(page, "I have kept them")
    return app, codes


def sign_in(page, user):
    page.get_by_label("Email").fill(user.email)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def test_an_office_requires_two_factor_and_a_clerk_sets_it_up_then_loses_the_phone(village, visit):
    office = visit(village.administrator, "/settings/")
    follow(office, "Two-factor sign-in")
    check_accessible(office)
    follow(office, "set it up for yourself")
    set_up(office)
    office.get_by_label("Require it of all staff").check()
    press(office, "Save")

    clerk = visit(None, "/office/cases/", phone=True)
    sign_in(clerk, village.clerk)
    see(clerk, "The office requires this of all staff")
    app, codes = set_up(clerk)
    assert clerk.url.endswith("/office/cases/")
    for code in (app.code(), codes[0]):
        clerk = visit(None, "/accounts/two-factor/", phone=True)
        sign_in(clerk, village.clerk)
        check_accessible(clerk)
        clerk.get_by_label("Code").fill(code)
        clerk.keyboard.press("Enter")
        see(clerk, "Move to a new phone")
    see(clerk, "You have 9 recovery codes left")
    check_accessible(clerk)

    office.goto("/settings/two-factor/")
    check_accessible(office)
    office.get_by_role("link", name="Reset for a lost phone").click()
    office.get_by_label("I have spoken with them").check()
    check_accessible(office)
    press(office, "Reset it")
    see(office, "Carl Clerk can now sign in with their password")
    clerk.reload()
    sign_in(clerk, village.clerk)
    see(clerk, "Set up two-factor sign-in")
