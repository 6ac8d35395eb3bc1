"""A case's people, messages, notes, holds and account."""

import re
from io import BytesIO
from zipfile import ZipFile

from django.urls import reverse

from cases.models import Mail
from cases.models.office import EditedWording
from cases.services import notes
from cases.services.fees.account import balance
from ordinance.review import Kind
from tests.reviews import support
from tests.reviews.support import bring_in, mail_to, march, seen_by_applicant
from tests.shared.visitor import Visitor, pdf
from tests.village import SUBDIVISION, fresh


def test_the_landowner_adds_invites_edits_and_removes_a_person(village, owner):
    case, user = village.file().case, village.user("Edna Engineer")
    page = owner.open(case, "people/add/").send(name="Edna", role="engineer", invite=True)
    assert "needs an email address" in page.problems
    page.save(email=user.email)
    edna = Visitor(user)
    edna.open(re.search(r"/invitations/\S+/", Mail.objects.get(to=user.email).body)[0]).save()
    place = case.parties.get(user=user)
    edna.open(f"/people/{place.pk}/").save(phone="262-555-0199")
    assert "262-555-0199" in owner.open(case, "people/")
    assert "Only the office" in owner.open(f"/people/{case.owner.pk}/").send(name="Someone Else").problems
    assert "cannot be removed" in owner.open(f"/people/{case.owner.pk}/remove/").send().problems
    owner.open(f"/people/{place.pk}/remove/").save()
    assert edna.open(case).status == 404


def test_without_mail_the_sender_is_handed_the_link(village, clerk):
    village.configure(mail_tested=False)
    case = village.file().case
    contractor = case.parties.get(role="contractor")
    assert "Add an email address" in clerk.open(f"/people/{contractor.pk}/invite/").send().problems
    clerk.open(f"/people/{contractor.pk}/").save(email="gus@example.org")
    link = re.search(r"https://permits.example(/\S+/)", clerk.open(f"/people/{contractor.pk}/invite/").save().text)[1]
    assert "Gus Grader" in Visitor().open(link)


def test_a_replaced_engineers_links_stop_working_and_the_next_letter_passes_them_by(village, owner):
    application, user = village.file(), village.user("Edna Engineer")
    case, edna = application.case, Visitor(user)
    place = bring_in(village, case, user)
    message = edna.open(case, "message/")
    message.save(text="Here is the survey.", documents_files=pdf("survey.pdf"))
    saved = [case, application, case.documents.get(name="survey.pdf"), case.letters.get()]
    assert {edna.open(each).status for each in saved} == {200}
    owner.open(f"/people/{place.pk}/replace/").save(name="Ned Next")
    assert {edna.open(each).status for each in saved} == {404} == {message.send(text="Hello?").status}
    support.ask(village, application)
    assert mail_to(user) == [] and "Pole barn" not in edna.open("/my-cases/")


def test_a_private_note_reaches_the_applicant_nowhere(village, reviewer, owner):
    application = village.file()
    case = application.case
    reviewer.open(case, "note/").save(text="Watch this builder.", documents_files=pdf("builder history.pdf"))
    permit = village.approve_permit(application)
    assert "Watch this builder." in reviewer.open(case)
    pages = [owner.open(case, rest) for rest in ("", "documents/", "people/", "account/")]
    pages += [owner.open(each) for each in (application, permit, "/my-cases/", *case.letters.all())]
    plans = ZipFile(BytesIO(owner.open(application, "approved-plans.zip").body)).namelist()
    everything = " ".join([*(page.body.decode() for page in pages), *plans, seen_by_applicant(case)])
    assert "this builder" not in everything and "builder history" not in everything
    private = case.documents.get(name="builder history.pdf")
    assert owner.open(private).status == 404
    owner.client.post(*_naming(owner.open(case, "message/"), private))
    assert case.events.filter(kind="message").exists() and owner.open(private).status == 404


def _naming(page, document):
    return page.path, {**page.filled(text="Mine?"), "documents": document.pk}


def waiting(visitor):
    return " wrote on March 1, 2027: " in visitor.open("/")


def test_an_unanswered_message_stays_whatever_else_is_done_on_the_case(village, owner, clerk):
    application = village.file()
    case = application.case
    owner.open(case, "message/").save(text="Is the fence enough?")
    clerk.open(f"/people/{case.owner.pk}/").save(name="Olivia Owner")
    clerk.open(case, "note/").save(text="Look into this.")
    village.approve_permit(application)
    assert waiting(clerk) and "Is the fence enough?" in clerk.open("/")
    assert "Not answered" in clerk.open(case) and "Not answered" not in owner.open(case)


def test_a_message_that_is_dismissed_leaves_today_alone_and_its_sender_is_not_told(village, owner, clerk):
    case = village.file().case
    thanks, question = (
        notes.send_message(case, text=text, **village.by(village.owner)) for text in ("Thank you.", "And the pad?")
    )
    clerk.open(reverse("dismiss_message", args=[thanks.pk])).save(reason="Needs no answer.")
    assert "Thank you." not in clerk.open("/") and question.detail in clerk.open("/")
    assert "Needs no answer." in clerk.open(case) and "dismissed" not in owner.open(case)


def test_an_answer_does_not_answer_a_message_that_came_while_it_was_being_written(village, owner, clerk):
    case = village.file().case
    owner.open(case, "message/").save(text="May I start?")
    page = clerk.open(case, "message/")
    owner.open(case, "message/").save(text="And the pad?")
    assert "May I start?" in page
    page.save(text="Not yet.")
    assert "And the pad?" in clerk.open("/") and "May I start?" not in clerk.open("/")


def test_a_message_waits_in_the_queue_until_the_office_answers(village, owner, clerk):
    case = village.file().case
    owner.open(case, "message/").save(text="May I start?")
    assert waiting(clerk)
    clerk.open(case, "message/").save(text="Not yet.")
    assert not waiting(clerk) and "Not yet." in owner.open(case)
    clerk.open(case, "message/").save(text="She phoned.", received_on="3/1/2027")
    village.clerk.is_clerk = False
    village.clerk.save()
    assert not waiting(Visitor(village.reviewer))


def test_staff_writing_about_their_own_project_are_applicants_in_the_queue(village, clerk):
    case, ivan = village.file(by=village.inspector).case, Visitor(village.inspector)
    ivan.open(case, "message/").save(text="May I start?")
    ivan.open(f"/people/{case.owner.pk}/").save(phone="262-555-0199")
    assert waiting(clerk) and not waiting(ivan)


NEEDS_A_PERMIT = "also needs a stormwater permit"


def test_a_draft_stands_in_for_a_needed_application_only_for_those_who_can_see_it(village, owner, clerk):
    case = village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION).case
    draft = owner.open(case, "apply/").save(kind="permit")
    assert NEEDS_A_PERMIT not in owner.open(case) and NEEDS_A_PERMIT in clerk.open(case)
    owner.open(draft.path, "withdraw/").save()
    assert NEEDS_A_PERMIT in owner.open(case)


def test_a_project_refused_its_exemption_is_told_that_it_needs_a_permit(village, owner):
    exemption = village.file(Kind.APPLICABILITY_EXEMPTION)
    assert NEEDS_A_PERMIT not in owner.open(exemption.case)
    support.disapprove(village, exemption)
    assert NEEDS_A_PERMIT in owner.open(exemption.case)


def test_a_hold_is_placed_and_lifted_and_a_tax_key_split(village, clerk, owner):
    case = village.file().case
    clerk.open(case, "hold/").save(blocks="termination", reason="Mend the road first.")
    assert "Mend the road first." in owner.open(case)
    clerk.open(f"/holds/{case.holds.get().pk}/lift/").save()
    assert case.holds.get().lifted_on == march(1)
    split = clerk.open(case, "split/")
    for _ in range(2):
        split.save(into="MRTT 0336.012\nMRTT 0336.013")
    assert fresh(case).tax_keys == ["MRTT 0336.012", "MRTT 0336.013"]


def test_the_account_takes_charges_payments_refunds_and_reversals(village, clerk, owner):
    EditedWording.objects.create(kind="payment_receipt", parts={"title": "Receipt {number}, with thanks"})
    case = village.file().case
    charge = clerk.open(case, "account/charge/")
    for typed in ("-5", "0", "12.500", "abc"):
        assert charge.send(description="Review", cents=typed).problems, typed
    charge.save(description="Review", cents="$12,500.00")
    clerk.open(case, "account/invoice/").send_letter()
    payment = clerk.open(case, "account/payment/")
    assert payment.value("cents") == "12,500.00"
    asked = payment.send(cents="13,000", reference="1042")
    for _ in range(2):
        asked.save(confirmed=True)
    assert balance(case) == -50000
    assert f"/letters/{case.letters.get(kind='payment_receipt').pk}/pdf/" in owner.open(case, "account/").links
    refund = clerk.open(case, "account/refund/")
    assert refund.send(cents="501", reason="Overpaid").problems
    refund.save(reason="Overpaid")
    clerk.open(f"/account/{case.account.get(kind='payment').pk}/reverse/").save(reason="The check bounced.")
    assert balance(case) == 1300000 and "$13,000.00" in owner.open(case, "account/")
