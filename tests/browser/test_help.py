"""Asking for help in the middle of a form."""

from playwright.sync_api import expect

from tests.browser.pages import check_accessible, follow, see


def test_help_opens_at_the_right_section_and_the_form_keeps_what_was_typed(village, visit):
    form = visit(village.clerk, "/office/assurances/", phone=True)
    form.get_by_role("searchbox", name="Search").fill("Half typed")
    with form.expect_popup() as opened:
        follow(form, "Help")
    page = opened.value

    expect(page.get_by_role("heading", name="Reconcile with the treasurer")).to_be_in_viewport()
    picture = page.get_by_role("img", name="The Assurance tab")
    expect(picture).to_have_js_property("complete", True)
    assert picture.evaluate("picture => picture.naturalWidth") > 1000
    check_accessible(page)
    follow(page, "All help")
    follow(page, "When a letter comes back")
    see(page, "correct the address")
    expect(form.get_by_role("searchbox", name="Search")).to_have_value("Half typed")
