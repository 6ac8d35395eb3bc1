"""A small made-up office for tests, driven through the real services."""

from contextvars import ContextVar
from datetime import date, datetime, time
from itertools import count
from zoneinfo import ZoneInfo

from django.core.files.base import ContentFile

from accounts.models import Role, User
from cases import changes, clock, files
from cases.models import ClosedDay, Contact, Mail, Office, Party
from demo.drawings import drawing
from demo.mail import accept_letters
from office.letters import deliveries
from ordinance.review import Kind
from permits.terms import Terms
from reviews.answers import Answers
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.models import Application, Submission
from reviews.services import decisions, drafts, filing
from reviews.services.versions import Signature

CENTRAL = ZoneInfo("America/Chicago")
PASSWORD = "silt fence and straw"

OWNER = {"name": "Olive Owner", "address": "N12 W34567 Sample Rd\nSampleton, WI 53000", "phone": "262-555-0101"}
CONTRACTOR = {"name": "Gus Grader", "address": "1 Gravel Way\nSampleton, WI 53000", "phone": "262-555-0102"}
ENGINEER = {"name": "Edna Engineer", "address": "2 Transit Ln\nSampleton, WI 53000", "phone": "262-555-0103"}

POLE_BARN = {
    "title": "Pole barn",
    "tax_keys": ["MRTT 0336.011"],
    "owner_type": "individual",
    "owner": OWNER,
    "description": "Build a 40 by 80 foot pole barn.",
    "disturbed_sq_ft": 3200,
    "start_on": "2027-06-01",
    "finish_on": "2027-09-01",
    "sequence": "Silt fence, then the pad, then the barn.",
    "controls": "Silt fence on the low side.",
    "stabilization": "Seed and straw.",
    "contractor": CONTRACTOR,
}
# Answers that the other kinds and sizes add.
SUBDIVISION = {
    "title": "Sample Ridge",
    "land_division": "subdivision",
    "new_road": True,
    "disturbed_sq_ft": 435600,
    "new_impervious_sq_ft": 40000,
    "other_impervious_sq_ft": 60000,
    "engineer": ENGINEER,
}
BY_KIND = {
    Kind.CERTIFICATION: {"plat_version": "Final plat, revision 2"},
    Kind.APPLICABILITY_EXEMPTION: {"agency": "Sample County", "agency_contact": "Pat Agent", "provisions": "All of it"},
    Kind.TECHNICAL_EXEMPTION: {"provisions": "Infiltration", "criteria": ["site_conditions"], "justification": "Clay."},
}


class Postman:
    """Middleware that emails letters after a page's own transaction, where a preview cannot see it."""

    village = None
    in_request = ContextVar("in_request", default=False)

    def __init__(self, handle):
        self.handle = handle

    def __call__(self, request):
        before = self.in_request.set(True)
        try:
            response = self.handle(request)
            if request.method == "POST" and response.status_code < 500 and self.village and not self.village.mail_waits:
                self.village.email_letters()
            return response
        finally:
            self.in_request.reset(before)


class Village:
    """Open Monday to Friday with no holidays and no fees, and its mail has been tested. It is March 1, 2027."""

    def __init__(self, monkeypatch):
        self.go_to(date(2027, 3, 1))
        monkeypatch.setattr(clock, "now", lambda: self.now)
        self.mail_waits = False  # Otherwise the mail server takes each letter as soon as it is written.
        monkeypatch.setattr(changes, "mend", [*changes.mend, self._email_at_once])
        monkeypatch.setattr(Postman, "village", self)
        Office.load()
        self.configure(
            name="Village of Sampleton",
            address="100 Main St\nSampleton, WI 53000",
            public_url="https://permits.example",
            signer_name="Rita Reviewer",
            signer_title="Village Engineer",
            calendar_confirmed=True,
            mail_tested=True,
        )
        Contact.objects.create(kind="dnr", name="Sample DNR Office", address="3 State St\nSampleton, WI 53000")
        Contact.objects.create(kind="authority", name="Plan Commission", email="plan@sampleton.example")
        self.clerk = self.user("Carl Clerk", Role.CLERK)
        self.reviewer = self.user("Rita Reviewer", Role.REVIEWER)
        self.inspector = self.user("Ivan Inspector", Role.INSPECTOR)
        self.administrator = self.user("Ada Administrator", Role.ADMINISTRATOR)
        self.owner = self.user("Olive Owner")
        self._uploads = count(1)

    def go_to(self, day, at=time(10)):
        self.now = datetime.combine(day, at, CENTRAL)

    def by(self, user):
        """The actor and time arguments of a service."""
        return {"actor": user, "now": self.now}

    def email_letters(self):
        accept_letters(Mail.objects.all(), self.now)

    def post(self, letter, on=None, **details):
        """The clerk mails the addressee's copy."""
        deliveries.record_sent(fresh(letter).addressed, how="mailed", on=on, **details, **self.by(self.clerk))
        return fresh(letter)

    def _email_at_once(self, case_id, now):
        if not (self.mail_waits or Postman.in_request.get()):
            accept_letters(Mail.objects.filter(case=case_id), now)

    def configure(self, **settings):
        Office.objects.update(**settings)

    def close_on(self, *days):
        ClosedDay.objects.bulk_create(ClosedDay(day=day, name="Holiday") for day in days)

    def user(self, name, *roles):
        user = User(name=name, email=f"{name.split()[0].lower()}@sampleton.example", email_confirmed=True)
        user.set_roles(roles)
        user.set_password(PASSWORD)
        user.save()
        return user

    def upload(self, name="plan.pdf", by=None):
        content = drawing("other", project=name, owner="Olive Owner", revision=next(self._uploads))
        return files.store(ContentFile(content), name=name, by=by or self.owner, now=self.now)

    def draft(self, kind=Kind.PERMIT, *, by=None, role=Party.Role.OWNER, case=None, **answers):
        """A complete draft of the pole barn, with these answers changed and every required document attached."""
        by = by or self.owner
        if case:
            application = drafts.start_next(case, kind, **self.by(by))
        else:
            application = drafts.start(kind, role=role, **self.by(by))
        changes = {**({} if case else POLE_BARN), **BY_KIND.get(kind, {}), **answers}
        drafts.save_step(application, "site", changes=changes, **self.by(by))
        found = assess(application, drafts.working_answers(drafts.working_copy(fresh(application), by)))
        missing = {each.kind: [self.upload(f"{each.kind}.pdf", by).pk] for each in found.missing_documents}
        documents = {**found.answers.documents, **missing}
        drafts.save_step(application, "documents", changes={"documents": documents}, **self.by(by))
        return fresh(application)

    def submit(self, draft, by=None):
        by = by or self.owner
        return filing.submit(draft, signature=Signature(Submission.Method.ONLINE, by.name, "Landowner"), **self.by(by))

    def file(self, kind=Kind.PERMIT, *, by=None, **answers):
        return self.submit(self.draft(kind, by=by, **answers), by)

    def file_on_paper(self, kind=Kind.PERMIT, *, received_on=None, confirmed=False, **answers):
        return filing.file_on_paper(
            kind,
            Answers.model_validate({**POLE_BARN, **BY_KIND.get(kind, {}), **answers}),
            signature=Signature(Submission.Method.PAPER, "Olive Owner", "Landowner"),
            received_on=received_on or self.now.date(),
            confirmed=confirmed,
            **self.by(self.clerk),
        )

    def approve_permit(self, application, **terms):
        """With no fee or assurance owed, the permit issues at once."""
        terms = Terms(**{"expires_on": date(2027, 12, 31), "engineer_waived": True, **terms})
        decisions.approve(application, approval=Approval(terms=terms), **self.by(self.reviewer))
        return Application.objects.get(pk=application.pk).permit


def fresh(row):
    return type(row).objects.get(pk=row.pk)
