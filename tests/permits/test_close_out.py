from datetime import date

import pytest

from cases.models import Contact, Mail
from cases.services import holds
from office.endings import termination
from office.letters import deliveries
from permits.services.permit import close_out
from tests.cases.steps import at_once, refusals, refused, text_of
from tests.permits.steps import PAPERS, approved, decide, secured, settle_conditions, terminate
from tests.village import fresh


@pytest.fixture
def permit(village):
    return secured(village)


def told():
    return sorted(Mail.objects.filter(subject__startswith="Close-out").values_list("to", flat=True))


def test_four_conditions_met_release_the_assurance_and_terminate_the_permit(village, permit):
    village.go_to(date(2027, 10, 4))
    for condition in PAPERS:
        close_out.submit_evidence(permit, condition, documents=[village.upload()], **village.by(village.owner))
        decide(village, permit, condition, "met", "")
    decide(village, permit, "final_inspection", "met", on=date(2027, 10, 1))

    text = text_of(terminate(village, permit))

    assert (fresh(permit).state, fresh(permit).ended_on, permit.held_cents) == ("terminated", date(2027, 10, 4), 0)
    assert "appeal" not in text  # Nothing was withheld, so nothing is adverse.
    for expected in (
        "As-built survey | Accepted October 4, 2027",
        "Final inspection | Passed October 1, 2027",
        "must still be maintained",
    ):
        assert expected in text


@pytest.mark.parametrize("condition", [*PAPERS, "final_inspection"])
def test_any_one_open_condition_stops_release(village, permit, condition):
    settle_conditions(village, permit, but=condition)
    close_out.submit_evidence(permit, condition, documents=[village.upload()], **village.by(village.owner))
    with refused("is not settled"):
        terminate(village, permit)
    assert permit.held_cents == 500000


def test_close_out_starts_only_after_issue(village):
    with refused("once the permit has been issued"):
        decide(village, approved(village), "final_inspection", "met")


def test_the_final_inspection_always_applies(village, permit):
    with refused("195-8E"):
        decide(village, permit, "final_inspection", "not_applicable")


def test_a_condition_is_set_aside_only_with_a_reason_and_met_only_with_its_document(village, permit):
    with refused("reason", field="note"):
        decide(village, permit, "as_built", "not_applicable", " ")
    with refused("Attach", field="documents"):
        decide(village, permit, "as_built", "met")


def test_an_unknown_condition_or_finding_is_refused(village, permit):
    with refused("not one of the conditions"):
        decide(village, permit, "luck", "met")
    with refused("Choose", field="status"):
        decide(village, permit, "as_built", "submitted")


def test_a_failed_inspection_tells_the_holder_what_must_change(village, permit):
    assert "Reseed the swale." in text_of(decide(village, permit, "final_inspection", "not_met", "Reseed the swale."))


def test_an_older_pass_cannot_be_entered_over_a_newer_failure(village, permit):
    village.go_to(date(2027, 10, 4))
    decide(village, permit, "final_inspection", "not_met")
    with refused("before October 4, 2027", field="on"):
        decide(village, permit, "final_inspection", "met", on=date(2027, 10, 1))


def test_asking_for_the_final_inspection_tells_the_inspector(village, permit):
    village.go_to(date(2027, 10, 4))
    close_out.submit_evidence(permit, "final_inspection", on=date(2027, 9, 1), **village.by(village.owner))
    assert told() == ["carl@sampleton.example", "ivan@sampleton.example"]
    assert permit.findings.get().happened_on == date(2027, 10, 4)


def test_a_clerk_records_a_phoned_request_with_its_true_date(village, permit):
    village.go_to(date(2027, 10, 4))
    close_out.submit_evidence(permit, "final_inspection", on=date(2027, 10, 1), **village.by(village.clerk))
    assert (permit.findings.get().happened_on, told()) == (date(2027, 10, 1), ["ivan@sampleton.example"])


def test_the_holder_decides_nothing_and_only_a_clerk_terminates(village, permit):
    with refused("Only an inspector"):
        close_out.decide_condition(permit, "final_inspection", status="met", note="Fine", **village.by(village.owner))
    with refused("Only a clerk"):
        termination.terminate(permit, in_full_compliance=True, **village.by(village.inspector))


def test_termination_needs_full_compliance_and_no_hold(village, permit):
    settle_conditions(village, permit)
    with refused("full compliance"):
        termination.terminate(permit, in_full_compliance=False, **village.by(village.clerk))
    holds.place(permit.case, blocks="termination", reason="Open violation", **village.by(village.clerk))
    with refused("Open violation"):
        terminate(village, permit)


def test_an_expired_permit_with_no_assurance_can_be_terminated(village):
    permit = village.approve_permit(village.file(publicly_funded=True))
    village.go_to(date(2028, 5, 1))
    settle_conditions(village, permit)
    assert fresh(permit).state == "expired"
    text = text_of(terminate(village, permit))
    assert "We held no financial assurance" in text
    assert "As-built survey | Does not apply. No pond was built." in text
    assert "must still be maintained" not in text


def test_the_termination_letter_is_printed_and_its_dnr_copy_recorded_as_sent(village, permit):
    settle_conditions(village, permit)
    letter = terminate(village, permit)
    own, dnr = deliveries.tray(village.clerk).filter(letter=letter)
    assert (own.mail.to, dnr.name) == (village.owner.email, "Sample DNR Office")
    assert "ask the Department" in text_of(letter)

    deliveries.record_sent(dnr, how="mailed", **village.by(village.clerk))

    assert permit.case.events.last().summary.endswith("to Sample DNR Office: mailed")


@pytest.mark.parametrize("email", ["", "dnr@state.example"])
def test_nothing_is_released_while_the_dnr_copy_has_nowhere_to_go(village, permit, email):
    settle_conditions(village, permit)
    Contact.objects.filter(kind="dnr").update(address="", email=email)
    village.configure(mail_tested=not email)
    with refused("DNR's address"):
        terminate(village, permit)
    assert permit.held_cents == 500000


def test_two_clerks_at_once_release_the_assurance_once(live_village):
    permit = secured(live_village)
    settle_conditions(live_village, permit)
    assert len(refusals(at_once(*[lambda: terminate(live_village, permit)] * 2))) == 1
    assert [entry.cents for entry in permit.assurance_entries.all()] == [500000, -500000]
