"""Every kind's decision, and its lapse."""

from datetime import date

import pytest

from cases.models import Hold
from cases.services import holds
from cases.services.fees import account
from ordinance.review import Kind
from permits.models import Permit
from permits.services.permit import issuance
from permits.terms import Terms
from reviews.approval import Approval
from reviews.services import checklist, decisions, filing
from tests.ordinance.projects import ON_THE_CLOCK
from tests.reviews.support import (
    answer,
    approve,
    april,
    ask,
    ask_county,
    comment,
    disapprove,
    letter_of,
    mail_to,
    march,
    mark_all_met,
    publish_fee,
    refused,
    state,
    sweep_on,
    words,
)
from tests.village import fresh

UNDER_F1 = (Kind.PRELIMINARY_LETTER, Kind.CERTIFICATION)


def recipients(letter):
    return [each.name for each in letter.deliveries.all()]


def who_hears(kind):
    return ["Olive Owner", "Plan Commission"] if kind in UNDER_F1 else ["Olive Owner"]


@pytest.mark.parametrize(
    ("kind", "title"),
    [
        (Kind.PERMIT, "Your permit application is approved"),
        (Kind.PRELIMINARY_LETTER, "Preliminary stormwater review letter"),
        (Kind.CERTIFICATION, "Certification of compliance"),
        (Kind.APPLICABILITY_EXEMPTION, "Exemption granted"),
        (Kind.TECHNICAL_EXEMPTION, "Technical exemption granted"),
    ],
)
def test_an_approval_stops_the_clock_and_prints_all_that_the_reviewer_wrote(village, kind, title):
    application = village.file(kind)
    village.go_to(march(15))
    if kind is Kind.CERTIFICATION:
        mark_all_met(village, application)

    letter = approve(village, application, remarks="A tidy plan.", conditions=["Keep the oaks."])
    sweep_on(village, april(30))

    assert (state(application), fresh(application).decided_on) == ("approved", march(15))
    assert (letter.title, recipients(letter)) == (title, who_hears(kind))
    assert "A tidy plan." in words(letter)
    assert "Keep the oaks." in words(letter)
    assert [each.special_conditions for each in Permit.objects.all()] == [["Keep the oaks."]] * (kind is Kind.PERMIT)


@pytest.mark.parametrize("kind", ON_THE_CLOCK)
def test_a_disapproval_states_its_reasons_and_the_right_to_appeal(village, kind):
    application = village.file(kind)

    letter = disapprove(village, application, finding="The soil is sand.")
    sweep_on(village, april(30))

    assert (state(application), recipients(letter)) == ("disapproved", who_hears(kind))
    for expected in ("1. The silt fence is uphill.", "The soil is sand.", "Board of Appeals"):
        assert expected in words(letter)
    assert ("SITE CONDITIONS" in words(letter)) is (kind is Kind.TECHNICAL_EXEMPTION)


@pytest.mark.parametrize("reasons", [[], [" "]])
def test_a_disapproval_needs_a_written_reason_that_is_more_than_advice(village, reasons):
    application = village.file()
    comment(village, application, "Consider a rain garden.", weight="recommendation")

    with refused("written reason"):
        disapprove(village, application, reasons=reasons)


@pytest.mark.parametrize(
    ("kind", "effective", "outcome", "letter_kind"),
    [
        # Ten working days end on March 15, and twenty on March 29.
        (Kind.PERMIT, march(16), "deemed_approved", "deemed_approval"),
        (Kind.APPLICABILITY_EXEMPTION, march(16), "deemed_approved", "deemed_approval"),
        (Kind.TECHNICAL_EXEMPTION, march(30), "deemed_approved", "deemed_approval"),
        (Kind.PRELIMINARY_LETTER, march(16), "lapsed", "may_proceed"),
        (Kind.CERTIFICATION, march(16), "lapsed", "may_proceed"),
    ],
)
def test_silence_approves_a_permit_or_exemption_but_not_a_letter(village, kind, effective, outcome, letter_kind):
    application = village.file(kind)

    sweep_on(village, april(9))

    letter = letter_of(application, letter_kind)
    assert (state(application), fresh(application).decided_on) == (outcome, effective)
    assert application.case.events.get(kind=outcome).happened_on == effective
    assert recipients(letter) == who_hears(kind)
    assert f"March {effective.day}, 2027" in words(letter)
    assert ("Nothing has been approved" in words(letter)) is (kind in UNDER_F1)
    assert ("grants the exemption only" in words(letter)) is kind.endswith("exemption")
    assert Permit.objects.exists() is (kind is Kind.PERMIT)
    assert len(mail_to(village.administrator, "Time ran out")) == 1


@pytest.mark.parametrize("act", [approve, disapprove, ask, ask_county])
def test_after_the_due_date_staff_cannot_act_even_though_no_worker_ran(village, act):
    application = village.file()
    village.go_to(march(16))

    with refused("approved by law"):
        act(village, application)
    assert state(application) == "deemed_approved"


def test_a_deemed_permit_has_the_general_conditions_and_waits_for_its_terms(village):
    application = village.file()

    sweep_on(village, march(16))

    permit = Permit.objects.filter(state="active", expires_on=None).get()
    assert (permit.deemed, permit.issued_on, permit.assurance_cents) == (True, march(16), None)
    assert [plan.name for plan in permit.plans.all()] == ["sketch.pdf"]
    assert len(letter_of(application, "deemed_approval").content["blocks"][-1]["items"]) == 12  # 195-8A(1) to (12).

    issuance.set_terms(permit, terms=Terms(expires_on=date(2027, 12, 31)), **village.by(village.reviewer))
    assert not Permit.objects.filter(state="active", expires_on=None).exists()


def test_approval_and_issuance_are_one_action_when_all_is_ready(village):
    assert village.approve_permit(village.file()).state == "active"


def test_approval_stops_the_clock_while_the_permit_waits_for_its_fee_and_any_hold(village):
    publish_fee(village, "small_permit", flat_cents=150_00)
    application = village.file()
    hold = holds.place(application.case, blocks=Hold.Blocks.ISSUANCE, reason="Meet first.", **village.by(village.clerk))

    letter = approve(village, application)
    sweep_on(village, march(22))

    permit = fresh(application).permit
    assert (state(application), permit.state) == ("approved", "approved")
    for expected in ("not the permit", "Pay $150.00", "Meet first."):
        assert expected in words(letter)
    account.record_payment(application.case, cents=150_00, method="Check", payer="Olive", **village.by(village.clerk))
    holds.lift(hold, **village.by(village.clerk))
    issuance.issue(permit, **village.by(village.clerk))
    assert fresh(permit).issued_on == march(22)


def test_a_permit_cannot_be_approved_without_an_expiry_date(village):
    with refused("expiry date"):
        approve(village, village.file(), terms=None)


def test_nobody_rules_on_a_version_that_came_in_after_they_opened_the_page(village):
    application, by = village.file(Kind.PRELIMINARY_LETTER), village.by(village.reviewer)
    answer(village, application)

    with refused("Version 2 came in"):
        decisions.approve(application, approval=Approval(), version=1, **by)
    with refused("Version 2 came in"):
        disapprove(village, application, version=1)
    with refused("Version 2 came in"):
        checklist.mark(application, "195-10C(1)", mark="met", seen="", version=1, **by)

    decisions.approve(application, approval=Approval(), version=2, **by)
    assert state(application) == "approved"


def test_a_decided_application_cannot_be_decided_again(village):
    application = village.file()
    disapprove(village, application)

    with refused("not under review"):
        approve(village, application)


def test_withdrawal_stops_the_clock_and_empties_the_tray_of_its_notices(village):
    application = village.file_on_paper()
    letter = disapprove(village, application)
    village.go_to(march(10))

    filing.withdraw(application, on=march(8), **village.by(village.clerk))
    sweep_on(village, march(16))

    assert (state(application), fresh(application).decided_on) == ("withdrawn", march(8))
    assert fresh(letter).canceled


def test_a_discarded_draft_tells_nobody_and_cannot_be_filed(village):
    draft = village.draft()

    filing.withdraw(draft, **village.by(village.owner))

    assert not draft.case.mail.exists()
    with refused("discarded"):
        village.submit(draft)
