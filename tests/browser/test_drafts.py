"""Nothing typed or uploaded is lost, and someone other than the owner can prepare an application."""

import re

from django.urls import reverse
from playwright.sync_api import expect

from cases.models import Mail, Party
from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import choose, fill_in, heading, pdf_file, sign_and_submit, sign_up


def test_what_was_typed_survives_a_reload_even_if_it_is_not_valid_yet(village, visit):
    page = visit(village.owner, village.draft().get_absolute_url(), phone=True)
    follow(page, "Who, where and when")
    fill_in(page, {"When will work start?": "after the thaw", "When will the ground be covered": "10/15/2027"})
    expect(page.get_by_role("status")).to_have_text("Saved")
    again = visit(village.owner, page.url)  # Another browser, since one may restore a form by itself.
    expect(again.get_by_label("When will work start?")).to_have_value("after the thaw")
    expect(again.get_by_label("When will the ground be covered")).to_have_value("10/15/2027")


def test_an_upload_shows_progress_and_survives_a_form_error(village, visit):
    page = visit(village.clerk)
    follow(page, "Paper filing")
    held = []
    page.route("**/uploads/", lambda route: held.append(route))
    with page.expect_request("**/uploads/"):
        page.get_by_label("Scan of the application form").set_input_files(pdf_file("form.pdf"))
    expect(page.get_by_role("progressbar", name="Uploading form.pdf")).to_be_visible()
    press(page, "Record the filing")
    see(page, "Waiting for the upload to finish")
    held[0].continue_()

    expect(page.get_by_role("alert")).to_contain_text("Project name")
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.get_by_role("checkbox", name="form.pdf")).to_be_checked()
    check_accessible(page)


def test_an_engineer_gets_the_owner_to_sign_by_link(village, visit):
    edna = village.user("Edna Engineer")
    engineer = visit(edna, village.draft(by=edna, role=Party.Role.ENGINEER).get_absolute_url())
    follow(engineer, "Check, sign and submit")
    follow(engineer, "Send them a link to sign")
    fill_in(engineer, {"The landowner's email address": "olive@home.example"})
    press(engineer, "Send the link")
    see(engineer, "The link is on its way to olive@home.example.")

    link = re.search(r"/invitations/\S+/", Mail.objects.get(to="olive@home.example").body)[0]
    owner = visit(path=link, phone=True)
    heading(owner, "Review and sign an application")
    check_accessible(owner)
    sign_up(owner, "Olive Owner", "olive@home.example")
    press(owner, "Accept the invitation")
    sign_and_submit(owner, "Olive Owner")

    follow(engineer, "My cases")
    see(engineer, "The office must answer by the end of March 15, 2027.")


def test_the_owner_signs_on_the_builders_phone(village, visit):
    gus = village.user("Gus Grader")
    page = visit(gus, f"{village.draft(by=gus, role=Party.Role.CONTRACTOR).get_absolute_url()}check/", phone=True)
    fill_in(page, {"Landowner's full name": "Gus Grader"})
    choose(page, "I own the land")
    press(page, re.compile("^Submit "))
    see(page, "You cannot sign for them.")
    check_accessible(page)
    fill_in(page, {"Landowner's full name": "Olive Owner"})
    press(page, re.compile("^Submit "))
    see(page, "We will mail the receipt to Olive Owner, at N12 W34567 Sample Rd")


def test_two_people_on_one_page_lose_nothing(village, visit):
    path = reverse("step", args=[village.draft().pk, "narrative"])
    mine, theirs = visit(village.owner, path, phone=True), visit(village.owner, path)
    fill_in(theirs, {"Order of work": "Berm, then the pad.", "Keeping soil": "Straw wattles."})
    expect(theirs.get_by_role("status")).to_have_text("Saved")
    fill_in(mine, {"Keeping soil": "A stone berm."})
    expect(mine.get_by_role("status")).to_contain_text("Someone else has changed")

    press(mine, "Save and continue")
    expect(mine.get_by_role("row", name="Keeping soil")).to_contain_text("Straw wattles.")
    expect(mine.get_by_role("textbox", name="Keeping soil")).to_have_value("A stone berm.")
    expect(mine.get_by_label("Order of work")).to_have_value("Berm, then the pad.")
    check_accessible(mine)
    press(mine, "Save and continue")
    expect(visit(village.owner, path).get_by_label("Keeping soil")).to_have_value("A stone berm.")
