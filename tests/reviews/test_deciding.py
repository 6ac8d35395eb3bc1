"""The reviewer's letters, each with its preview, and the applicant's answers to them."""

import pytest

from cases.models import ContributionRate, Mail
from cases.services.fees.account import balance
from office.mail import postman
from ordinance.review import Kind
from reviews.models import StandardText
from tests.ordinance.projects import ON_THE_CLOCK
from tests.reviews import support
from tests.reviews.support import TWO_ACRES, april, due, letter_of, mail_to, march, state, words
from tests.shared.visitor import Visitor, pdf
from tests.village import SUBDIVISION, fresh


def test_a_preview_records_nothing_and_sending_it_twice_sends_once(village, reviewer):
    application = village.file()
    before = (application.case.letters.count(), application.case.events.count(), Mail.objects.count())
    page = reviewer.open(application, "ask/")
    assert "Say what you need" in page.send().problems
    preview = page.preview(items="1. Show the <b>stockpile</b> & fence.\n2. Add a scale.")
    assert "Show the <b>stockpile</b> & fence." in preview
    assert before == (application.case.letters.count(), application.case.events.count(), Mail.objects.count())
    assert "Add a scale." in preview.send("go-back").value("items")
    preview.save(), preview.save()
    assert (state(application), application.requests.count(), application.comments.count()) == ("waiting", 1, 2)


def test_a_letter_that_changed_after_its_preview_is_shown_again(village, reviewer):
    application = village.file()
    preview = reviewer.open(application, "disapprove/").preview(reasons="The fence is uphill.")
    support.comment(village, application, "No tracking pad.")
    again = preview.preview()
    assert "No tracking pad." in again and state(application) == "in_review"
    again.save()
    assert state(application) == "disapproved"


def test_a_typing_slip_does_not_hide_that_a_new_version_came(village, reviewer):
    application = village.file()
    page = reviewer.open(application, "approve/")
    support.replace_document(village, application, "sketch", "new.pdf")
    support.answer(village, application)
    warned = page.send(expires_on="soon").send(expires_on="12/31/2027")
    assert "version" in warned.problems.lower() and not warned.is_preview
    warned.send_letter()
    assert state(application) == "approved"


def test_a_permit_is_approved_with_its_terms(village, reviewer):
    standard = StandardText.objects.create(use="condition", title="Sweep", text="Sweep the road daily.")
    application = village.file(**TWO_ACRES)
    page = reviewer.open(application, "approve/").send(assurance="required", conditions="Keep off the wetland.")
    assert "Enter the amount" in page.problems
    page = page.send(confirmed=True, assurance_cents="$12,500.00", estimate_cents="12,500", expires_on="1/1/2027")
    assert "Permit expires" in page.problems
    page.send_letter(confirmed=True, expires_on="3/4/2028", standard=[standard.pk])
    permit = fresh(application).permit
    assert (permit.state, permit.assurance_cents, permit.expires_on.isoformat()) == ("approved", 1250000, "2028-03-04")
    assert permit.special_conditions == ["Keep off the wetland.", "Sweep the road daily."]


@pytest.mark.parametrize("kind", ON_THE_CLOCK)
def test_each_kind_is_approved_and_disapproved(village, reviewer, owner, kind):
    good, bad = village.file(kind), village.file(kind)
    if kind is Kind.CERTIFICATION:
        assert "checklist" in reviewer.open(good, "approve/").send().problems
        support.mark_all_met(village, good)
    reviewer.open(good, "approve/").send_letter(remarks="Thank you.")
    page = reviewer.open(bad, "disapprove/")
    assert page.send().problems
    page.send_letter(reasons="Too steep.", **({"finding": "It is sand."} if kind is Kind.TECHNICAL_EXEMPTION else {}))
    assert (state(good), state(bad)) == ("approved", "disapproved")
    assert "Too steep." in owner.open(bad)
    assert letter_of(bad, "disapproval").get_absolute_url() in owner.open(bad).links
    assert ("not a permit" in owner.open(good)) == (kind not in (Kind.PERMIT, Kind.APPLICABILITY_EXEMPTION))


def test_a_reviewer_who_comes_too_late_is_told_before_writing_the_letter(village, reviewer):
    application, too_late = village.file(), "The review period ended on March 15, 2027"
    village.go_to(march(15))
    left_open = reviewer.open(application, "disapprove/")
    assert too_late not in left_open

    village.go_to(march(16))
    for action in ("ask/", "ask-agency/", "approve/", "disapprove/", "assign/", "waive/"):
        assert too_late in reviewer.open(application, action)
    refused = left_open.send(reasons="Too steep.")
    assert refused.text.count(too_late) == 1 and refused.value("reasons") == "Too steep."
    assert letter_of(application, "deemed_approval").get_absolute_url() in reviewer.open(application).links


def test_an_exemption_charges_its_contribution(village, reviewer, administrator):
    rate = administrator.open("/settings/fees/contribution/")
    rate.save(practice="Basin", unit="acre treated", cents="$1,000")
    field, application = f"practice_{ContributionRate.objects.get().pk}", village.file(Kind.TECHNICAL_EXEMPTION)
    page = reviewer.open(application, "approve/").send(**{field: "1.5"})
    assert "watershed" in page.problems
    page.send_letter(watershed="Bark River")
    again = reviewer.open(application, "contribution/").send(watershed="Bark River", **{field: "1/2"})
    assert "is already charged" in again
    again.send_letter(confirmed=True)
    assert balance(application.case) == 200000 and "$2,000.00" in reviewer.open("/office/contributions/")


def test_an_answer_with_a_new_plan_starts_a_new_period_once(village, owner, reviewer):
    application = village.file()
    support.ask(village, application, "Show the stockpile.", "Add a scale.")
    village.go_to(march(8))
    owner.open(application, "answer/").autosave(reply_1="On sheet 2.")
    page = owner.open(application, "answer/").send(documents_sketch=[], documents_sketch_files=pdf("rev B.pdf"))
    assert "Add a scale" in page.problems and page.value("reply_1") == "On sheet 2."
    assert "rev B.pdf" not in reviewer.open(application.case, "documents/")
    page.save(reply_2="Added."), page.save(reply_2="Added.")
    assert (state(application), due(application), fresh(application).filed.version) == ("in_review", march(22), 2)
    assert not application.working_copies.exists()
    assert "rev B.pdf" in reviewer.open(application, "versions/2/")


def test_the_answer_page_has_all_that_the_request_said(village, owner, reviewer):
    application = village.file()
    reviewer.open(application, "ask/").send_letter(items="Add a scale.", remarks="Send <two> copies.")
    page = owner.open(application, "answer/")
    assert "Send <two> copies." in page and letter_of(application, "request").get_absolute_url() in page.links


def test_a_changed_answer_goes_in_with_the_reply(village, owner):
    application = village.file()
    assert "Nothing has changed" in owner.open(application, "answer/").send().problems
    owner.open(application, "steps/quantities/").save(disturbed_sq_ft="5,000").save()
    assert (fresh(application).filed.answers.disturbed_sq_ft, due(application)) == (5000, march(15))


def test_an_answer_to_a_closed_application_is_not_called_saved_and_is_handed_back(village, owner):
    application = village.file()
    page = owner.open(application, "answer/")
    support.disapprove(village, application)
    assert page.autosave(note="One more thing.").status_code == 409
    refused = page.send(note="One more thing.")
    assert refused.problems and refused.value("note") == "One more thing."


def test_replies_to_items_that_a_colleague_answered_first_are_not_lost(village, owner):
    application = village.file()
    support.ask(village, application, "Show the stockpile.")
    page = owner.open(application, "answer/")
    support.answer(village, application, replies={1: "See sheet 2."})
    page.save(reply_1="We will haul it all away.")
    assert "We will haul it all away." in fresh(application).filed.note


def test_an_answer_page_left_open_does_not_bring_back_a_replaced_plan(village, owner):
    application, edna = village.file(), village.user("Edna Engineer")
    support.bring_in(village, application.case, edna)
    page = owner.open(application, "answer/")
    Visitor(edna).open(application, "answer/").save(documents_sketch=[], documents_sketch_files=pdf("rev B.pdf"))
    page.save(note="Edna sent the new plan.")
    assert fresh(application).filed.answers.documents["sketch"] == [application.case.documents.get(name="rev B.pdf").pk]


def test_a_clerk_records_an_answer_that_came_on_paper(village, clerk):
    application = village.file()
    support.ask(village, application)
    village.go_to(march(30))
    assert "Record an answer that came on paper" in clerk.open(application)
    page = clerk.open(application, "answer/").send(on="3/2/2027", reply_1="By letter.")
    assert "confirmed" in page.form.values and state(application) == "waiting"
    page.save(on="3/26/2027")
    assert due(application) == april(9)


def test_another_agency_is_asked_and_answers(village, reviewer, clerk):
    application = village.file()
    page = reviewer.open(application, "ask-agency/").send(name="Sample County", question="Is it a wetland?")
    assert "email address or a mailing address" in page.problems
    page.send_letter(email="county@example.org")
    village.go_to(march(10))
    answer = clerk.open(f"/requests/{application.requests.get().pk}/answer/")
    answer.send_letter(on="3/8/2027", note="It is not.", documents_files=pdf("county.pdf"))
    assert due(application) == march(22) and application.case.documents.filter(name="county.pdf").count() == 1


def test_either_side_records_a_withdrawal(village, owner, clerk):
    online, on_paper = village.file(), village.file()
    owner.open(online, "withdraw/").save(reason="Sold the land.")
    page = clerk.open(on_paper, "withdraw/")
    assert "cannot be before" in page.send(on="2/1/2027").problems
    page.send_letter(documents_files=pdf())
    assert state(online) == state(on_paper) == "withdrawn"


def test_staff_see_that_a_disapproval_did_not_go_and_it_goes_once_later(village, reviewer, mail_server):
    village.mail_waits = True
    village.configure(**mail_server.settings)
    application = village.file()
    postman.send_mail(village.now)
    mail_server.stop()
    village.go_to(march(12))
    reviewer.open(application, "disapprove/").send_letter(reasons="The fence is uphill.")
    postman.send_mail(village.now)
    assert "did not go" in reviewer.open("/") and "did not go" in reviewer.open(letter_of(application, "disapproval"))
    mail_server.start()
    failed = reviewer.open("/office/mail/")
    assert village.owner.email in failed
    failed.save()
    postman.send_mail(village.now), postman.send_mail(village.now)
    assert len(mail_server.to(village.owner.email)) == 2 and "did not go" not in reviewer.open("/")


def test_mail_that_keeps_failing_goes_on_paper(village, clerk):
    village.mail_waits = True
    village.file()
    mail = mail_to(village.owner)[0]
    Mail.objects.filter(pk=mail.pk).update(error="No such user")
    page = clerk.open(f"/office/mail/{mail.pk}/give-up/")
    page.save(), page.save()
    assert "Olive Owner" in clerk.open("/office/to-print/")


def test_the_desks_housekeeping(village, reviewer):
    support.publish_fee(village, "preliminary_letter", per_hour_cents=10000)
    application = village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION)
    reviewer.open(application, "assign/").save()
    reviewer.open(application, "waive/").save(plans=["preliminary_erosion_plan"], reason="The site is flat.")
    meeting = reviewer.open(application, "meeting/")
    assert meeting.send(on="3/2/2027").problems
    meeting.save(on="4/1/2027")
    time = reviewer.open(application, "time/")
    assert "200 hours" in time.send(hours="201", work="Plans").problems
    time.save(hours=" 1.5 ", work="Plans")
    now = fresh(application)
    assert (now.assignee, now.waived, now.meeting_on) == (village.reviewer, ["preliminary_erosion_plan"], april(1))
    assert balance(application.case) == 15000


def test_a_correction_recounts_and_a_determination_is_sent(village, reviewer):
    application = village.file()
    correct = reviewer.open(f"/correct/area/{application.pk}/")
    correct.send_letter(disturbed_sq_ft="2", disturbed_sq_ft_unit="acres", reason="Measured on the plan.")
    assert due(application) == march(29)
    determine = reviewer.open(application.case, "determination/")
    determine.send_letter(need="stormwater_management", applies="yes", reason="It drains to a neighbor.")
    assert "It drains to a neighbor." in words(letter_of(application, "determination"))


def test_a_review_authoritys_extension_is_recorded(village, clerk):
    application = village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION)
    support.ask(village, application)
    support.answer(village, application)
    page = clerk.open(application, "extension/")
    page = page.send(requested_on="3/1/2027", authority="Plan Commission", outcome="extended")
    assert "new last day" in page.problems
    assert "10 working days (195-7F(1)), due March 15" in clerk.open(application)
    page.send_letter(until="4/24/2027")
    assert due(application) == april(24)
    support.ask(village, application)
    assert "has been extended" in words(support.answer(village, application, note="And again."))

    village.go_to(april(23))  # The extension ends on a Saturday, which is tomorrow.
    review = clerk.open(application)
    assert "10 working days (195-7F(1)), extended to April 24" in review and "24 Due Saturday" in review
    assert "No working days left" in review and "Due Apr 24" in clerk.open("/")


def test_a_notice_that_went_out_in_time_undoes_a_lapse(village, clerk):
    application = village.file()
    village.go_to(march(17))
    page = clerk.open(application, "timely-notice/")
    assert state(application) == "deemed_approved"
    notice = next(each for each in page.form.choices["notice"] if "disapprov" in each)
    page = page.send(notice=notice, sent_on="3/16/2027", reason="Not keyed in.", documents_files=pdf())
    assert page.problems
    page.send_letter(sent_on="3/15/2027")
    assert state(application) == "disapproved"
