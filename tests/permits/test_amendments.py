from datetime import date

import pytest

from accounts.refusals import NotAllowed, Refused
from cases.services.fees import account
from office import background
from office.letters.deliveries import tray
from ordinance.review import Kind
from permits.services.permit import amendments, issuance
from permits.terms import Terms
from reviews.models import Application
from reviews.services import decisions, requests
from reviews.services.appeal_effects import reverse_disapproval
from tests.cases.steps import text_of
from tests.permits.changes import apply_for, approve, mail_it, secured_permit, set_fee
from tests.permits.steps import settle_conditions, terminate
from tests.village import fresh

NEXT_JUNE = date(2028, 6, 30)
LONGER = Terms(expires_on=NEXT_JUNE, engineer_waived=True)


@pytest.fixture
def permit(village):
    """Expires December 31, 2027."""
    return village.approve_permit(village.file())


@pytest.mark.parametrize(("day", "late"), [(17, False), (18, True)])
def test_two_weeks_is_14_calendar_days_and_a_late_request_is_accepted_and_marked(village, permit, day, late):
    village.go_to(date(2027, 12, day))

    application = apply_for(village, permit, Kind.AMENDMENT, requested_expiry=NEXT_JUNE)

    assert (application.state, application.late) == ("in_review", late)
    assert ("marked it late" in text_of(permit.case.letters.last())) is late


def test_a_paper_request_is_judged_by_the_day_it_came_not_the_day_it_was_keyed(village, permit):
    village.go_to(date(2027, 12, 20))
    application = apply_for(village, permit, Kind.AMENDMENT, by=village.clerk, received_on=date(2027, 12, 17))
    assert (application.received_on, application.late) == (date(2027, 12, 17), False)


def test_an_approved_amendment_revises_the_permit_and_keeps_the_earlier_version(village, permit):
    approve(village, apply_for(village, permit, Kind.AMENDMENT, requested_expiry=NEXT_JUNE), terms=LONGER)

    first, second = permit.versions.all()
    assert fresh(permit).expires_on == second.expires_on == NEXT_JUNE
    assert "December 31, 2027" in text_of(first.letter)
    assert "June 30, 2028" in text_of(second.letter) and "version 2" in text_of(second.letter)


def test_an_amendment_waits_for_its_fee(village, permit):
    set_fee(village, "amendment", 75_00)
    application = apply_for(village, permit, Kind.AMENDMENT)
    with pytest.raises(Refused, match=r"\$75.00 is due"):
        approve(village, application, terms=LONGER)

    account.record_payment(permit.case, cents=75_00, method="Check", payer="Olive", **village.by(village.clerk))
    approve(village, application, terms=LONGER)
    assert fresh(permit).expires_on == NEXT_JUNE


def test_an_amendment_puts_an_expired_permit_back_in_force(village, permit):
    village.go_to(date(2028, 1, 10))
    application = apply_for(village, permit, Kind.AMENDMENT, requested_expiry=NEXT_JUNE)
    assert fresh(permit).state == "expired"

    approve(village, application, terms=LONGER)
    assert fresh(permit).state == "active"


@pytest.mark.parametrize("kind", [Kind.AMENDMENT, Kind.PARTIAL_RELEASE])
def test_a_change_gets_the_offices_target_and_is_never_deemed_approved(village, kind):
    permit = secured_permit(village)
    village.configure(target_working_days=5)
    application = apply_for(village, permit, kind, release_cents=100)
    assert application.clock.due_on == date(2027, 3, 8)  # March 2 to 5, and 8.
    assert "approved by law" not in text_of(permit.case.letters.last())

    village.go_to(date(2027, 6, 1))
    assert background.sweep() == 0
    assert Application.objects.as_of(date(2027, 6, 1)).get(pk=application.pk).standing == "in_review"


def test_a_change_can_be_asked_about_answered_and_disapproved_leaving_the_permit_alone(village, permit):
    application = apply_for(village, permit, Kind.AMENDMENT, requested_expiry=NEXT_JUNE)
    requests.ask_applicant(application, items=["Send the new schedule."], **village.by(village.reviewer))
    requests.answer(application, replies={1: "Grading ends in May."}, **village.by(village.owner))
    letter = decisions.disapprove(application, reasons=["The site is bare."], **village.by(village.reviewer))

    assert "195-8B(3)" in text_of(letter)
    assert (fresh(permit).expires_on, permit.versions.count()) == (date(2027, 12, 31), 1)

    reverse_disapproval(
        fresh(application), conditions=[], grants=True, on=village.now.date(), **village.by(village.clerk)
    )
    assert fresh(permit).expires_on == NEXT_JUNE


def test_only_one_request_of_a_kind_is_open_at_a_time(village, permit):
    apply_for(village, permit, Kind.AMENDMENT)
    with pytest.raises(Refused, match="already under review"):
        apply_for(village, permit, Kind.AMENDMENT)


def test_a_reviewer_may_amend_without_an_application_and_a_clerk_may_not(village, permit):
    terms = LONGER.model_copy(update={"special_conditions": ["Add a second row of silt fence."]})
    with pytest.raises(NotAllowed):
        amendments.amend(permit, terms=terms, reason="Mud left the site.", **village.by(village.clerk))
    letter = amendments.amend(permit, terms=terms, reason="Mud left the site.", **village.by(village.reviewer))
    assert "Add a second row of silt fence." in text_of(letter) and "Mud left the site." in text_of(letter)


def test_a_plan_change_replaces_only_the_plans_that_the_reviewer_names(village, permit):
    old, new = permit.plans.get(), village.upload("revised.pdf")
    with pytest.raises(Refused, match="Attach the revised plans"):
        apply_for(village, permit, Kind.PLAN_CHANGE)
    application = apply_for(village, permit, Kind.PLAN_CHANGE, documents={"revised_plans": [new.pk]})
    assert list(permit.plans.all()) == [old]

    approve(village, application, superseded=[old.pk], conditions=["Sweep daily."])

    assert (list(permit.plans.all()), fresh(permit).special_conditions) == ([new], ["Sweep daily."])
    assert list(permit.versions.first().plans.all()) == [old]


def test_a_partial_release_may_be_less_than_was_asked_and_never_all(village):
    permit = secured_permit(village, 20_000_00)
    with pytest.raises(Refused, match=r"less than the \$20,000.00"):
        apply_for(village, permit, Kind.PARTIAL_RELEASE, release_cents=20_000_00)

    letter = approve(
        village, apply_for(village, permit, Kind.PARTIAL_RELEASE, release_cents=8000_00), release_cents=5000_00
    )

    assert (permit.held_cents, fresh(permit).assurance_owed_cents) == (15_000_00, 0)
    assert "We are releasing $5,000.00. We still hold $15,000.00." in text_of(letter)


def test_a_paper_approval_moves_no_money_until_it_is_sent(village):
    permit = secured_permit(village, 20_000_00)
    village.configure(mail_tested=False)
    letter = approve(
        village, apply_for(village, permit, Kind.PARTIAL_RELEASE, release_cents=5000_00), release_cents=5000_00
    )
    assert permit.held_cents == 20_000_00

    mail_it(village, letter)
    assert permit.held_cents == 15_000_00


def reminders(permit):
    return [text_of(letter) for letter in permit.case.letters.filter(kind="expiry_reminder")]


def test_reminders_go_at_45_and_21_days_once_each_and_name_the_last_day_to_ask(village, permit):
    # December 31 less 45 days is November 16, less 21 is December 10, and less 14 is December 17.
    for day, expected in (
        (date(2027, 11, 15), 0),
        (date(2027, 11, 16), 1),
        (date(2027, 12, 9), 1),
        (date(2027, 12, 10), 2),
    ):
        village.go_to(day)
        background.sweep()
        background.sweep()
        assert len(reminders(permit)) == expected
    assert all("by December 17, 2027" in text for text in reminders(permit))


def test_after_an_outage_one_true_reminder_goes(village, permit):
    village.go_to(date(2027, 12, 20))
    background.sweep()
    (only,) = reminders(permit)
    assert "was December 17, 2027" in only


def test_a_holder_who_has_asked_for_more_time_is_not_reminded(village, permit):
    village.go_to(date(2027, 11, 16))
    apply_for(village, permit, Kind.AMENDMENT, requested_expiry=NEXT_JUNE)
    assert background.sweep() == 0
    assert reminders(permit) == []


def test_a_later_phase_is_its_own_permit_on_the_same_plans(village, permit):
    terms = Terms(expires_on=NEXT_JUNE, phase="Phase B", engineer_waived=True, assurance_cents=100, estimate_cents=100)
    phase = issuance.add_phase(
        permit, terms=terms, work="The barn.", has_stormwater_plan=False, **village.by(village.reviewer)
    )

    assert (phase.number, phase.state) == (f"{permit.case.number}-P2", "approved")
    assert list(phase.plans.all()) == list(permit.plans.all())
    assert Application.behind(phase) == Application.behind(permit)
    with pytest.raises(Refused, match="Financial assurance"):
        issuance.issue(phase, **village.by(village.clerk))


@pytest.mark.parametrize(("day", "kind"), [(date(2027, 12, 15), "expiry_reminder"), (date(2028, 1, 3), "expiry")])
@pytest.mark.parametrize("outcome", ["extended", "terminated"])
def test_an_unsent_letter_about_expiry_leaves_the_tray_once_it_is_untrue(village, permit, day, kind, outcome):
    village.configure(mail_tested=False)
    village.go_to(day)
    background.sweep()
    assert tray(village.clerk).filter(letter__kind=kind)

    if outcome == "extended":
        amendments.amend(permit, terms=LONGER, reason="A wet year.", **village.by(village.reviewer))
    else:
        settle_conditions(village, permit)
        terminate(village, permit)

    assert not tray(village.clerk).filter(letter__kind=kind)


def test_more_time_cannot_end_before_the_permit_does(village):
    permit = village.approve_permit(village.file(), expires_on=date(2027, 12, 31))
    with pytest.raises(Refused, match="already runs until December 31, 2027"):
        apply_for(village, permit, Kind.AMENDMENT, requested_expiry="2027-12-30")
