from datetime import date, time

import pytest

from cases.services import holds, parties
from office import background
from office.letters.deliveries import tray
from permits.models import Permit
from permits.services.guards import settle_expiries
from permits.services.permit import issuance
from permits.terms import Terms
from reviews.services import late_records
from tests.cases.steps import at_once, charge, name_engineer, pay, refusals, refused, text_of
from tests.permits.steps import approved, deemed, issue, receive, secured, set_terms
from tests.village import fresh


def test_with_nothing_owed_approval_issues_the_permit_with_all_its_conditions(village):
    permit = village.approve_permit(village.file(), special_conditions=["Seed by September 15."])
    assert (permit.number, permit.state, permit.issued_on) == ("SW-2027-0001-P1", "active", date(2027, 3, 1))
    text = text_of(permit.case.letters.get(kind="permit"))
    assert "Expires: At the end of December 31, 2027" in text
    assert "1. Seed by September 15." in text
    assert [number for number in range(1, 14) if f"(195-8A({number}))" in text] == list(range(1, 13))


def test_a_permit_lists_every_tax_key_of_a_trench(village):
    keys = [f"MRTT 0336.{number:03}" for number in range(12)]
    permit = village.approve_permit(village.file(tax_keys=keys))
    assert ["Tax keys", ", ".join(keys)] in permit.case.letters.get(kind="permit").content["regarding"]


def test_a_permit_waits_for_the_last_cent_of_its_fee(village):
    application = village.file()
    charge(village, application.case, 15000)
    permit = village.approve_permit(application)
    pay(village, permit.case, 14999)
    with refused(r"Fees: Pay \$0.01"):
        issue(village, permit)
    pay(village, permit.case, 1)
    issue(village, permit)
    assert fresh(permit).state == "active"


def test_a_permit_waits_for_its_whole_assurance(village):
    permit = approved(village)
    receive(village, permit, 300000)
    with refused(r"Provide \$2,000.00"):
        issue(village, permit)


def test_a_permit_waits_for_an_engineer_unless_waived(village):
    permit = village.approve_permit(village.file(), engineer_waived=False)
    with refused("phone number of the project engineer"):
        issue(village, permit)
    engineer = name_engineer(village, permit.case)
    parties.remove(permit.case.parties.get(role="contractor"), **village.by(village.owner))
    with refused("phone number of the erosion control installer"):
        issue(village, permit)
    parties.add(
        permit.case,
        role="contractor",
        details={"name": "Gus", "address": "1 Way", "phone": "1"},
        **village.by(village.owner),
    )
    assert f"Project engineer: {engineer.name}" in text_of(issue(village, permit))


def test_a_hold_stops_issuance_until_it_is_lifted(village):
    application, by_clerk = village.file(), village.by(village.clerk)
    hold = holds.place(application.case, blocks="issuance", reason="Preconstruction meeting", **by_clerk)
    holds.place(application.case, blocks="termination", reason="Open violation", **by_clerk)
    permit = village.approve_permit(application)
    with refused("Hold: Preconstruction meeting"):
        issue(village, permit)
    with refused("Only a clerk or reviewer"):
        holds.lift(hold, **village.by(village.owner))
    holds.lift(hold, **by_clerk)
    issue(village, permit)
    with refused("already been lifted"):
        holds.lift(hold, **by_clerk)


@pytest.mark.parametrize(("blocks", "reason", "field"), [("nothing", "Why", "blocks"), ("issuance", " ", "reason")])
def test_a_hold_must_stop_something_and_say_why(village, blocks, reason, field):
    with refused(".", field=field):
        holds.place(village.file().case, blocks=blocks, reason=reason, **village.by(village.clerk))


def test_a_permit_is_not_issued_already_expired(village):
    permit = approved(village)
    village.go_to(date(2028, 1, 3))
    receive(village, permit, 500000)
    with refused("Expiry date"):
        issue(village, permit)
    set_terms(village, permit, expires_on=date(2028, 10, 1), assurance_cents=500000, estimate_cents=500000)
    assert "October 1, 2028" in text_of(issue(village, permit))


def test_two_clerks_at_once_issue_one_permit(live_village):
    permit = approved(live_village)
    receive(live_village, permit, 500000)
    assert len(refusals(at_once(*[lambda: issue(live_village, permit)] * 2))) == 1
    assert permit.case.letters.filter(kind="permit").count() == 1


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"expires_on": date(2027, 2, 28)}, "expires_on"),
        ({"assurance_cents": 100}, "estimate_cents"),
        ({"assurance_cents": 101, "estimate_cents": 100}, "assurance_cents"),
        ({"assurance_cents": -1, "estimate_cents": 100}, "assurance_cents"),
    ],
)
def test_terms_need_a_coming_expiry_and_an_assurance_within_the_estimate(village, terms, field):
    with refused(".", field=field):
        village.approve_permit(village.file(), **terms)


def test_a_public_project_gives_no_assurance(village):
    with refused(r"195-8C\(4\)"):
        approved(village, application=village.file(publicly_funded=True))


def test_terms_cannot_ask_less_than_is_held_or_change_after_issue(village):
    permit = approved(village)
    receive(village, permit, 500000)
    with refused(r"already holds \$5,000.00"):
        set_terms(village, permit)
    issue(village, permit)
    with refused("has been issued"):
        set_terms(village, permit, assurance_cents=500000, estimate_cents=500000)


def test_a_deemed_permit_is_in_force_despite_fees_and_has_no_terms_until_staff_set_them(village):
    application = village.file()
    charge(village, application.case, 15000)
    permit = deemed(village, application)
    assert (permit.state, permit.issued_on) == ("active", date(2027, 3, 16))
    assert (permit.expires_on, permit.assurance_cents) == (None, None)
    assert list(Permit.objects.filter(state="active", expires_on=None)) == [permit]

    text = text_of(set_terms(village, permit, assurance_cents=200000, estimate_cents=200000))

    assert "approved by law on March 16, 2027" in text
    assert "We still need $2,000.00" in text
    assert not Permit.objects.filter(state="active", expires_on=None)


def test_a_replaced_or_voided_permit_leaves_the_print_tray(village):
    application = village.file_on_paper()
    permit = deemed(village, application)
    set_terms(village, permit)
    second = set_terms(village, permit, expires_on=date(2027, 11, 1))
    assert tray(village.clerk).get(letter__kind="permit").letter == second

    late_records.record_timely_notice(
        application,
        notice=late_records.Notice.DISAPPROVAL,
        sent_on=date(2027, 3, 12),
        reason="Mailed by hand.",
        documents=[village.upload(by=village.clerk)],
        **village.by(village.clerk),
    )

    assert fresh(permit).state == "void"
    assert not tray(village.clerk).filter(letter__kind="permit")


def test_voiding_a_permit_returns_its_assurance(village):
    permit = secured(village)
    issuance.void(permit, "Issued in error.", **village.by(village.clerk))
    assert (permit.held_cents, permit.case.assurances.get().state) == (0, "released")
    with refused("is void"):
        receive(village, permit, 100)


def test_a_permit_lasts_through_its_last_day_and_expires_with_exactly_one_notice(village):
    permit = secured(village)
    village.go_to(date(2027, 12, 31), time(23, 59))
    assert background.sweep() == 0
    assert fresh(permit).state == "active"

    for day in (3, 4, 5):
        village.go_to(date(2028, 1, day))
        assert background.sweep() == 0

    assert (fresh(permit).state, permit.held_cents) == ("expired", 500000)
    assert permit.case.events.get(kind="permit_expired").happened_on == date(2028, 1, 1)
    assert permit.case.letters.get(kind="expiry").mail.count() == 1


def test_a_refused_action_still_records_the_expiry(village):
    permit = secured(village)
    village.go_to(date(2028, 1, 3))
    with refused("already been issued"):
        issue(village, permit)
    assert fresh(permit).state == "expired"


def test_two_workers_at_once_record_one_expiry(live_village):
    case = secured(live_village).case
    live_village.go_to(date(2028, 1, 3))
    at_once(*[lambda: settle_expiries(case, live_village.now)] * 2)
    assert case.letters.filter(kind="expiry").count() == 1


def test_voiding_a_permit_voids_the_later_phases_on_the_same_plans(village):
    first = deemed(village, village.file())
    terms = Terms(expires_on=date(2027, 12, 31), phase="Buildings")
    later = issuance.add_phase(
        first, terms=terms, work="Build.", has_stormwater_plan=False, **village.by(village.reviewer)
    )

    issuance.void(first, "Not approved by law.", **village.by(village.clerk))

    assert fresh(later).state == "void"


def test_a_revoked_permit_is_not_voided_while_its_revocation_stands(village):
    permit = deemed(village, village.file())
    permit.revoke()
    with refused("has been revoked"):
        issuance.void(permit, "Not approved by law.", **village.by(village.clerk))
