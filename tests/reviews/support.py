"""Short ways to act on an application. The village's day starts as Monday, March 1, 2027.

March 2027           April 2027
Mo Tu We Th Fr       Mo Tu We Th Fr
 1  2  3  4  5                 1  2
 8  9 10 11 12        5  6  7  8  9
15 16 17 18 19       12 13 14 15 16
22 23 24 25 26       19 20 21 22 23
29 30 31             26 27 28 29 30
"""

from datetime import date

import pytest
from pypdf import PdfReader

from accounts.refusals import Refused
from cases import files
from cases.letters.layout import Recipient
from cases.letters.printing import pdf_of
from cases.letters.wording import plain_text
from cases.models import Audience, Delivery, FeeRate, Mail, Party
from cases.services import parties
from cases.services.accounts import invitations
from office import background
from office.letters import deliveries
from ordinance.review import Kind
from permits.terms import Terms
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.services import checklist, comments, decisions, drafts, requests
from tests.village import ENGINEER, fresh

COUNTY = Recipient("Sample County", ["Sample County", "9 Court St", "Sampleton, WI 53000"])
TWO_ACRES = {"disturbed_sq_ft": 87120, "engineer": ENGINEER}


def march(day):
    return date(2027, 3, day)


def april(day):
    return date(2027, 4, day)


def refused(match):
    return pytest.raises(Refused, match=match)


def state(application):
    return fresh(application).state


def due(application):
    return fresh(application).clock.due_on


def words(letter):
    return plain_text(letter.content["blocks"])


def printed(letter):
    with files.open_document(pdf_of(letter)) as file:
        return " ".join(" ".join(page.extract_text() for page in PdfReader(file).pages).split())


def letter_of(application, kind):
    return application.case.letters.get(kind=kind)


def mail_to(user, subject=""):
    return list(Mail.objects.filter(to=user.email, subject__contains=subject).exclude(state=Mail.State.CANCELED))


def seen_by_applicant(case):
    """Every word that the applicant's side can read on the case or has been mailed."""
    events = [f"{event.summary} {event.detail}" for event in case.events.filter(audience=Audience.EVERYONE)]
    letters = [words(letter) for letter in case.letters.shared()]
    documents = [document.name for document in case.documents.exclude(audience=Audience.STAFF)]
    return "\n".join([*events, *letters, *documents, *(mail.body for mail in case.mail.filter(for_staff=False))])


def sweep_on(village, day):
    village.go_to(day)
    assert background.sweep() == 0


def ask(village, application, *items):
    return requests.ask_applicant(application, items=items or ["Show the stockpile."], **village.by(village.reviewer))


def ask_county(village, application):
    return requests.ask_agency(application, agency=COUNTY, question="Is it a wetland?", **village.by(village.reviewer))


def answer(village, application, by=None, **details):
    return requests.answer(application, **{"note": "See the plan.", **details}, **village.by(by or village.owner))


def change(village, application, by=None, **changes):
    drafts.save_step(application, "site", changes=changes, **village.by(by or village.owner))


def replace_document(village, application, kind, name):
    document = village.upload(name)
    change(village, application, documents={**fresh(application).filed.answers.documents, kind: [document.pk]})
    return document


def comment(village, application, text, by=None, **details):
    return comments.add(application, text=text, **details, **village.by(by or village.reviewer))


def sections(application):
    return [item.section for group in assess(fresh(application)).checklist for item in group.items]


def mark_all_met(village, application):
    for section in sections(application):
        checklist.mark(application, section, mark="met", seen="", **village.by(village.reviewer))


def approve(village, application, **details):
    """With the least that each kind needs."""
    least = {
        Kind.PERMIT: {"terms": Terms(expires_on=date(2027, 12, 31), engineer_waived=True)},
        Kind.TECHNICAL_EXEMPTION: {"criteria_met": ["site_conditions"]},
    }
    approval = Approval(**{**least.get(application.kind, {}), **details})
    return decisions.approve(application, approval=approval, **village.by(village.reviewer))


def disapprove(village, application, **details):
    details = {"reasons": ["The silt fence is uphill."], **details}
    return decisions.disapprove(application, **details, **village.by(village.reviewer))


def record_mailed(village, letter, on=None):
    delivery = letter.deliveries.get(is_addressee=True)
    deliveries.record_sent(delivery, how=Delivery.How.MAILED, on=on, **village.by(village.clerk))


def bring_in(village, case, user, role=Party.Role.ENGINEER, **options):
    """The landowner names and invites this user, who accepts."""
    details = {**ENGINEER, "name": user.name, "email": user.email}
    party = parties.add(case, role=role, details=details, **options, **village.by(village.owner))
    return invitations.accept(invitations.invite(party, **village.by(village.owner)), **village.by(user))


def publish_fee(village, item, *, effective_on=date(2027, 1, 1), **cents):
    FeeRate.objects.create(item=item, effective_on=effective_on, set_by=village.administrator, **cents)
