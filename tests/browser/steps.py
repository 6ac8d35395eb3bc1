"""Steps that several stories share."""

import re
from io import BytesIO

from playwright.sync_api import expect
from pypdf import PdfReader

from demo.drawings import drawing
from tests.browser.pages import activate, check_accessible, follow, press, see, set_checked, type_in
from tests.village import PASSWORD


def fill_in(page, answers):
    """Labels are matched by how they start, since many end in “(optional)”."""
    for label, answer in answers.items():
        type_in(page.get_by_role("textbox", name=re.compile(f"^{re.escape(label)}")), answer)


def choose(page, *labels):
    for label in labels:
        set_checked(page.get_by_label(re.compile(rf"^\s*{re.escape(label)}")))


def heading(page, words):
    expect(page.get_by_role("heading", level=1)).to_have_text(words)


def pdf_file(name, kind="sketch", revision=0):
    content = drawing(kind, project="Pole barn", owner="Hazel Home", revision=revision)
    return {"name": name, "mimeType": "application/pdf", "buffer": content}


def attach(page, label, file):
    with page.expect_file_chooser() as chooser:
        activate(page.get_by_label(label).and_(page.locator("[type=file]")), "Space")
    chooser.value.set_files(file)
    expect(page.get_by_role("checkbox", name=file["name"])).to_be_checked()


def sign_up(page, name, email):
    follow(page, "Create an account")
    create_an_account(page, name, email)


def create_an_account(page, name, email):
    fill_in(page, {"Your name": name, "Email": email, "Password": PASSWORD})
    check_accessible(page)
    press(page, "Create my account")


def sign_and_submit(page, name):
    heading(page, "Check your answers")
    fill_in(page, {"Type your full name to sign": name})
    press(page, re.compile("^Submit "))
    heading(page, "Application submitted")


def approve(page, *, expires):
    """From the review page to the filled-in form, for a permit that needs no assurance."""
    follow(page, "Approve")
    fill_in(page, {"Permit expires": expires})
    choose(page, "None required")


def print_the_tray(page):
    """The words on each page of the tray's one PDF."""
    sent = []

    def keep(route):  # Chromium hands a PDF to its viewer, where a test cannot read it.
        sent.append(route.fetch().body())
        route.fulfill(body="Printed", content_type="text/plain")

    page.context.route(page.url, keep, times=1)
    with page.expect_popup() as opened:
        press(page, "Open the PDF to print")
    opened.value.wait_for_load_state()
    opened.value.close()
    page.goto(page.url)  # As the page does itself when its tab is back in front.
    return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(BytesIO(sent[0])).pages]


def record_the_tray_as_mailed(page):
    if page.get_by_role("button", name="Open the PDF to print").count():
        print_the_tray(page)
    press(page, "Record as sent")
    see(page, "The tray is empty.")
