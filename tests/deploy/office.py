"""A served office that is set up and used through its pages, and a record of all that it has acknowledged."""

import re
import time
from collections import Counter
from itertools import count

from launch.servers import PATIENCE_SECONDS

from tests.deploy.person import File

PASSWORD = "silt fence and straw"
OWNER, ADMINISTRATOR = "olive@sampleton.example", "ada@sampleton.example"


def days_ahead(days):
    return time.strftime("%m/%d/%Y", time.localtime(time.time() + days * 24 * 60 * 60))


ANSWERS = {
    "tax_keys": "MRTT 0336.011",
    "owner_type": "individual",
    "owner_address": "5 Barn Rd\nSampleton, WI 53000",
    "owner_phone": "262-555-0101",
    "description": "Build a pole barn.",
    "activity": "general",
    "land_division": "none",
    "disturbed_sq_ft": "3,200",
    "start_on": days_ahead(60),
    "finish_on": days_ahead(120),
    "sequence": "Fence, pad, barn.",
    "controls": "Silt fence.",
    "stabilization": "Seed and straw.",
    "installer": "owner",
}
SIGNATURE = {"signer": "Olive Owner"}


def wait_until(done, what):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not done():
        assert time.monotonic() < give_up, f"Gave up waiting until {what}."
        time.sleep(0.1)


def fill_in_an_application(owner, title, sketch):
    """For a pole barn. Returns the page for signing it."""
    typed = {**ANSWERS, "title": title}
    page = owner.open(f"{owner.open('/apply/').save(kind='permit', role='owner').path}steps/site/")
    while "/steps/" in page.path:
        files = dict.fromkeys([name for name in page.fields if name.endswith("_files")][:1], sketch)
        page = page.save(**files, **{name: value for name, value in typed.items() if name in page.fields})
    return page


class ServedOffice:
    """`site` is the running servers: it has `webs`, `person()` and `query()`."""

    def __init__(self, site, mail):
        self.site, self.mail = site, mail
        self.due_dates, self.files = {}, {}  # What the applicant was told, by application and by address.
        self._numbers = count(1)
        self.administrator, self.owner = site.person(), site.person()
        # Each web process prints a link, and the last to do so ends the others.
        links = [re.search(r"/setup/\S+", web.log)[0] for web in site.webs]
        [set_up] = [page for page in map(self.administrator.open, links) if page.status == 200]
        set_up.save(office_name="Village of Sampleton", name="Ada", email=ADMINISTRATOR, password=PASSWORD)
        self.administrator.open("/settings/mail/").save(**mail.settings)
        mail.received.clear()
        self.owner.open("/accounts/signup/").save(name="Olive Owner", email=OWNER, password1=PASSWORD)
        wait_until(lambda: mail.to(OWNER), "the link that confirms the address comes")
        self.owner.open(re.search(r"/accounts/email/confirm/\w+/", mail.to(OWNER)[0].get_content())[0]).save()
        self.wait_for_letters()

    def draft(self):
        number = next(self._numbers)
        sketch = File(f"sketch {number}.txt", b"Barn %d" % number)
        page = fill_in_an_application(self.owner, f"Barn {number}", sketch)
        self.note_upload(page, sketch)
        return page

    def file(self):
        return self.note_filing(self.draft().send(**SIGNATURE))

    def note_filing(self, page):
        assert "Application submitted" in page, page
        application = int(re.search(r"\d+", page.path)[0])
        self.due_dates.setdefault(application, re.search(r"by the end of (\w+ \d+, \d{4})", page.text)[1])
        return application

    def note_upload(self, page, file):
        rows = self.site.query(f"SELECT id FROM cases_document WHERE name = '{file.name}'")
        [address] = {f"/documents/{pk}/" for (pk,) in rows}.intersection(page.links)
        self.files[address] = file.content

    def wait_for_letters(self):
        owed = "SELECT id FROM cases_mail WHERE state = 'queued' UNION SELECT id FROM cases_letter WHERE pdf_id IS NULL"
        wait_until(lambda: not self.site.query(owed), "every letter has been made and sent")

    def audit(self):
        """Compares what the office holds, and what the mail server got, with what was acknowledged."""
        self.wait_for_letters()
        query, filings = self.site.query, Counter(self.due_dates.keys())
        filed = Counter(pk for (pk,) in query("SELECT application_id FROM reviews_submission"))
        assert filed == filings, f"Acknowledged {filings}, but the office holds {filed}."
        for address, content in self.files.items():
            assert self.owner.open(address).body == content, f"{address} is not the file that was uploaded."

        clocks = Counter(pk for (pk,) in query("SELECT application_id FROM reviews_reviewperiod"))
        assert clocks == filings, f"Each of {filings} should have one clock: {clocks}."
        for pk, due in query("SELECT application_id, CAST(due_on AS text) FROM reviews_reviewperiod"):
            told = time.strftime("%Y-%m-%d", time.strptime(self.due_dates[pk], "%B %d, %Y"))
            assert due == told, f"Application {pk} was due on {told}, and now on {due}."

        letters = query("SELECT a.id FROM cases_letter l JOIN reviews_application a ON a.case_id = l.case_id")
        assert Counter(pk for (pk,) in letters) == filings, f"Each of {filings} should have one receipt: {letters}."
        pdfs = query("SELECT name FROM cases_document WHERE uploaded_by_id IS NULL")
        assert len(pdfs) == len(letters), f"{len(letters)} letters have these PDFs: {pdfs}."
        sent = Counter(key for (key,) in query("SELECT message_id FROM cases_mail"))
        arrived = Counter(message["Message-ID"].strip() for _, message in self.mail.received)
        assert arrived == sent, f"Mail that came twice: {arrived - sent}. Mail that never came: {sent - arrived}."
        assert len(self.mail.to(OWNER)) == len(letters) + 1, "The applicant should get one link, and each letter once."
