"""Who signs (195-5), and who is refused."""

from datetime import date
from decimal import Decimal

import pytest

from accounts.models import Role
from accounts.refusals import NotAllowed, Refused
from cases.access import can_open_document
from cases.models import Party
from cases.services import parties
from cases.services.accounts import invitations
from ordinance.review import Kind
from ordinance.screening import Need
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.letters import handouts
from reviews.models import Submission
from reviews.services import (
    checklist,
    comments,
    contributions,
    decisions,
    determinations,
    drafts,
    fees,
    filing,
    housekeeping,
    late_records,
    recounts,
    requests,
)
from reviews.services.versions import Signature
from tests.reviews.support import COUNTY, answer, approve, april, ask, bring_in, change, mail_to, march, refused, state
from tests.village import fresh

Method = Submission.Method


@pytest.fixture
def engineer(village):
    return village.user("Edna Engineer")


@pytest.fixture
def prepared(village, engineer):
    return village.draft(by=engineer, role=Party.Role.ENGINEER)


def sign(village, draft, user, capacity, *, seen="", **details):
    signature = Signature(**{"method": Method.ONLINE, "signer": user.name, "capacity": capacity, **details})
    return filing.submit(draft, signature=signature, seen=seen, **village.by(user))


def owner_joins(village, draft, engineer):
    token = drafts.ask_owner_to_sign(draft, email=village.owner.email, **village.by(engineer))
    invitations.accept(token, **village.by(village.owner))


@pytest.mark.parametrize("capacity", ["Landowner", filing.AS_REPRESENTATIVE])
def test_a_preparer_cannot_sign_first(village, engineer, prepared, capacity):
    with refused("landowner must sign"):
        sign(village, prepared, engineer, capacity)


def test_the_owner_signs_by_link_and_the_record_keeps_who_how_when_and_what(village, engineer, prepared):
    owner_joins(village, prepared, engineer)
    village.go_to(march(4))

    filed = sign(village, prepared, village.owner, "Landowner", signed_on=march(1)).filed

    assert (filed.signer, filed.capacity, filed.signed_on) == ("Olive Owner", "Landowner", march(4))
    assert "authorizes Edna Engineer" in filed.statement
    assert ["Ground disturbed", "3,200 sq ft"] in dict(fresh(filed).summary)["Size of the work"]
    assert len(mail_to(engineer, "Receipt")) == 1


def test_the_owner_does_not_sign_answers_that_changed_after_they_were_shown(village, engineer, prepared):
    def shown():
        return drafts.fingerprint(drafts.working_copy(prepared, village.owner))

    owner_joins(village, prepared, engineer)
    before = shown()
    change(village, prepared, engineer, description="Two barns.")

    with refused("answers changed"):
        sign(village, prepared, village.owner, "Landowner", seen=before)
    assert sign(village, prepared, village.owner, "Landowner", seen=shown()).state == "in_review"


def test_a_preparer_files_with_the_form_that_the_owner_signed(village, engineer, prepared):
    form = {"method": Method.SIGNED_FORM, "signer": "Olive Owner", "signed_on": date(2027, 2, 26)}
    with refused("Attach the form"):
        sign(village, prepared, engineer, "Landowner", **form)

    code = drafts.form_code(drafts.working_copy(prepared, engineer))
    application = sign(
        village, prepared, engineer, "Landowner", seen=code, **form, forms=[village.upload("signed.pdf", engineer)]
    )

    assert (application.received_on, application.filed.signed_forms.get().name) == (march(1), "signed.pdf")
    ask(village, application)
    assert state(application) == "in_review"  # The landowner has no account, so her letter is in the tray.


def test_a_company_signs_through_a_member_or_manager(village):
    draft = village.draft(owner_type="llc")

    with refused("landowner must sign"):
        sign(village, draft, village.owner, "Landowner")
    with refused("full name"):
        sign(village, draft, village.owner, "Manager", signer=" ")
    assert sign(village, draft, village.owner, "Manager").filed.capacity == "Manager"


def test_nobody_can_sign_before_the_kind_of_owner_is_known(village):
    draft = drafts.start(Kind.PERMIT, role=Party.Role.OWNER, **village.by(village.owner))
    answers = drafts.working_answers(drafts.working_copy(draft, village.owner))

    assert filing.capacities(draft, answers, village.owner) == ()


def test_once_the_owner_has_signed_a_representative_may_sign_later_applications(village, engineer):
    case = village.file(Kind.PRELIMINARY_LETTER).case
    bring_in(village, case, engineer)

    assert sign(village, village.draft(case=case, by=engineer), engineer, filing.AS_REPRESENTATIVE).state == "in_review"


def test_an_unsigned_paper_form_does_not_let_a_representative_sign(village, engineer):
    answers = village.file().filed.answers.changed({"documents": {}})
    unsigned = filing.file_on_paper(
        Kind.PERMIT, answers, signature=Signature(Method.PAPER), received_on=march(1), **village.by(village.clerk)
    )
    details = {"name": engineer.name, "email": engineer.email}
    party = parties.add(unsigned.case, role=Party.Role.ENGINEER, details=details, **village.by(village.clerk))
    invitations.accept(invitations.invite(party, **village.by(village.clerk)), **village.by(engineer))

    with refused("landowner must sign"):
        sign(village, village.draft(case=unsigned.case, by=engineer), engineer, filing.AS_REPRESENTATIVE)


def test_the_forms_to_print_have_the_answers_and_a_place_to_sign(village, engineer, prepared):
    found = assess(prepared, drafts.working_answers(drafts.working_copy(prepared, engineer)))

    filled, blank = handouts.form_to_sign(found, filing.statement_for(prepared), "123456"), handouts.blank_form()

    assert "3,200 sq ft" in str(filled.blocks)
    for form in (filled, blank):
        assert "enter the site" in str(form.blocks)
        assert "Signing as" in str(form.blocks)


def test_a_replaced_engineer_loses_the_case_its_files_and_the_next_letter(village, engineer):
    application, successor = village.file(), village.user("Nina New")
    party = bring_in(village, application.case, engineer)
    later = village.draft(Kind.CERTIFICATION, case=application.case)

    bring_in(village, application.case, successor, replaces=party)
    letter = ask(village, application)
    village.submit(later)

    assert [each.name for each in letter.deliveries.all()] == ["Olive Owner", "Nina New"]
    assert not can_open_document(engineer, application.filed.documents.get())
    assert not application.case.parties.filter(name=engineer.name, ended_on=None).exists()
    with pytest.raises(NotAllowed):
        answer(village, application, engineer)


def test_an_application_cannot_name_a_file_that_belongs_to_someone_else(village):
    stranger = village.user("Sam Stranger")
    loose, filed = village.upload(by=stranger), village.file(by=stranger).filed.documents.get()
    draft = village.draft()

    for pk in (loose.pk, filed.pk, 999999):
        with refused("not available"):
            change(village, draft, documents={"other": [pk]})
    with refused("not available"):
        sign(village, draft, village.owner, "Landowner", method=Method.SIGNED_FORM, forms=[loose])
    assert fresh(loose).case is None


def test_staff_cannot_touch_a_draft_even_on_a_case_that_they_can_see(village):
    draft, by = village.draft(Kind.CERTIFICATION, case=village.file().case), village.by(village.reviewer)

    for act in (
        lambda: change(village, draft, village.reviewer, title="Mine"),
        lambda: checklist.note_sheets(draft, {"195-7D(2)(a)": "1"}, **by),
        lambda: filing.withdraw(draft, **by),
        lambda: approve(village, draft),
    ):
        with refused("not under review"):
            act()


def test_an_application_is_assigned_only_to_a_reviewer_who_is_not_a_party(village):
    application, hired = village.file(), village.user("Hal Hired", Role.REVIEWER)
    bring_in(village, application.case, hired)

    for user in (hired, village.clerk):
        with refused("not a reviewer, or is a party"):
            housekeeping.assign(application, to=user, **village.by(village.clerk))


# Each service, its arguments, and who gets past the door. "Hired" is a reviewer and clerk who is also a party.
REVIEWER, DESK, PARTIES = {"reviewer"}, {"reviewer", "clerk"}, {"owner", "hired"}
STAFF = DESK | {"inspector", "administrator"}
DOORS = [
    (decisions.approve, {"approval": Approval()}, REVIEWER),
    (decisions.disapprove, {}, REVIEWER),
    (decisions.take_back, {"letter": None}, REVIEWER),
    (requests.ask_applicant, {}, REVIEWER),
    (requests.ask_agency, {"agency": COUNTY, "question": ""}, REVIEWER),
    (comments.add, {"text": "Alpha"}, REVIEWER),
    (checklist.mark, {"section": "", "mark": "met", "seen": ""}, REVIEWER),
    (housekeeping.waive, {"plans": [], "reason": ""}, REVIEWER),
    (fees.log_time, {"hours": Decimal(0), "work": ""}, REVIEWER),
    (contributions.add_contribution, {"watershed": "", "lines": []}, REVIEWER),
    (recounts.record_extension, {"authority": "", "requested_on": march(1), "until": None}, REVIEWER),
    (recounts.record_extension, {"authority": "", "requested_on": march(1), "until": april(1)}, DESK),
    (recounts.correct, {"kind": Kind.PERMIT, "disturbed_sq_ft": Decimal(1), "reason": ""}, DESK),
    (housekeeping.schedule_meeting, {"on": april(1)}, DESK),
    (late_records.record_timely_notice, {"notice": None, "sent_on": march(1), "reason": "", "documents": []}, DESK),
    (housekeeping.assign, {"to": None}, STAFF),
    (recounts.apply_calendar, {}, STAFF),
    (filing.submit, {"signature": None}, PARTIES),
    (drafts.ask_owner_to_sign, {"email": ""}, PARTIES),
    (drafts.save_step, {"step": "site"}, PARTIES | DESK),
    (requests.answer, {}, PARTIES | DESK),
    (checklist.note_sheets, {"sheets": {}}, PARTIES | DESK),
    (filing.withdraw, {}, PARTIES | DESK),
]


def test_each_service_admits_only_its_own_people(village):
    application = village.file()
    people = {name: getattr(village, name) for name in (*STAFF, "owner")}
    people["stranger"] = village.user("Sam Stranger")
    people["hired"] = village.user("Hal Hired", Role.REVIEWER, Role.CLERK)
    people["departed"] = village.user("Dee Departed", Role.REVIEWER, Role.CLERK)
    people["departed"].is_active = False
    bring_in(village, application.case, people["hired"])

    def admitted(service, target, arguments):
        names = set()
        for name, user in people.items():
            try:
                service(target, **arguments, **village.by(user))
            except NotAllowed:
                continue
            except Refused:
                pass
            names.add(name)
        return names

    determination = {"need": Need.EROSION_CONTROL, "applies": True, "reason": ""}
    assert admitted(determinations.determine, application.case, determination) == REVIEWER
    assert admitted(drafts.start_next, application.case, {"kind": Kind.CERTIFICATION}) == PARTIES
    for service, arguments, expected in DOORS:
        assert admitted(service, application, arguments) == expected, service.__name__


@pytest.mark.parametrize("name", ["owner", "inspector", "administrator"])
def test_only_the_desk_keys_in_a_paper_filing(village, name):
    village.clerk = getattr(village, name)

    with pytest.raises(NotAllowed):
        village.file_on_paper()
