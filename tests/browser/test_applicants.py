"""The administrator finds an account that is being misused, turns it off, and turns it on again."""

from cases import quotas
from cases.models import Document
from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import fill_in
from tests.village import PASSWORD


def test_the_administrator_deactivates_an_applicant(village, visit):
    stranger = village.user("Sam Stranger")
    Document.objects.filter(pk=village.upload(by=stranger).pk).update(size=790 * quotas.MB)
    page = visit(village.administrator, "/settings/", phone=True)
    follow(page, "Applicants' accounts")
    follow(page, "Most unsent files")
    see(page, "790.0 MB of unsent files")
    check_accessible(page)
    page.set_viewport_size({"width": 1100, "height": 600})
    follow(page, "Deactivate Sam Stranger")
    fill_in(page, {"Reason": "Uploads films."})
    press(page, "Deactivate")

    theirs = visit(path="/accounts/login/")
    fill_in(theirs, {"Email": stranger.email, "Password": PASSWORD})
    press(theirs, "Sign in")
    see(theirs, "This account is not active")

    follow(page, "Reactivate Sam Stranger")
    fill_in(page, {"Reason": "They were plans."})
    press(page, "Reactivate")
    see(page, "Deactivate Sam Stranger")
