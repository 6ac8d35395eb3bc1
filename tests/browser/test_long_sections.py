from tests.browser.pages import check_accessible, see
from tests.enforcement.steps import complain


def test_a_clerk_on_a_phone_opens_the_rest_of_a_long_section_of_today(village, visit):
    for number in range(1, 10):
        complain(village, place=f"Lot {number}")
    page = visit(village.clerk, "/", phone=True)
    see(page, "3 more.")
    check_accessible(page)
    page.get_by_role("link", name="Show all 9").click()
    see(page, "Lot 9")
    assert page.url.endswith("#enforcement")
