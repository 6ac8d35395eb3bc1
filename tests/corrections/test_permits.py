"""Correcting a permit's terms, its close-out and its termination."""

from datetime import date
from functools import partial

import pytest

from accounts.refusals import NeedsConfirmation
from office.standing.parts import close_out as checklist
from permits.services.bmps import modifications
from permits.services.construction import notices, stabilization
from permits.services.guards import settle_expiries
from permits.services.permit import amendments, close_out, issuance
from permits.terms import Terms
from tests.bmps import steps
from tests.cases.steps import refused, text_of
from tests.construction.steps import permitted, start
from tests.corrections.reading import last_correction
from tests.corrections.support import correct, correction_page
from tests.enforcement import steps as enforcing
from tests.permits.steps import decide, secured, settle_conditions, terminate
from tests.shared.visitor import Visitor
from tests.standing.support import item, tasks
from tests.village import ENGINEER, fresh


def test_a_mistyped_expiry_is_corrected_in_a_new_version_and_puts_the_permit_back_in_force(village):
    permit = village.approve_permit(village.file(), expires_on=date(2027, 3, 31))
    village.go_to(date(2027, 4, 5))
    settle_expiries(permit.case, village.now)
    correct(village.reviewer, "permit-terms", permit, expires_on="3/31/2028")
    assert item(village, permit).may_work and fresh(permit).state == "active"
    assert "had not expired" in last_correction(permit.case)
    assert "Expires: was March 31, 2027, now March 31, 2028" in text_of(permit.versions.get(number=2).letter)


def test_a_correction_that_ends_the_permit_asks_first(village):
    permit = permitted(village)
    village.go_to(date(2027, 6, 1))
    page = correction_page(village.reviewer, "permit-terms", permit).send(expires_on="5/1/2027", reason="A slip.")
    assert "has already passed" in page
    page.preview(confirmed="on").save()
    assert fresh(permit).state == "expired"


def test_a_phase_added_by_mistake_is_void(village):
    terms = Terms(expires_on=date(2027, 12, 31), phase="B")
    add = partial(
        issuance.add_phase,
        permitted(village),
        terms=terms,
        work="Roads",
        has_stormwater_plan=False,
        **village.by(village.reviewer),
    )
    phase = add()
    with pytest.raises(NeedsConfirmation, match="has that name already"):
        add()
    correct(village.reviewer, "phase", phase)
    assert fresh(phase).state == "void"


@pytest.mark.parametrize(("day", "question"), [(date(2072, 12, 31), "days away"), (date(2027, 6, 1), "ends it sooner")])
def test_an_unlikely_expiry_is_asked_about(village, day, question):
    with pytest.raises(NeedsConfirmation, match=question):
        amendments.amend(
            permitted(village), terms=Terms(expires_on=day), reason="Needed.", **village.by(village.reviewer)
        )


def test_a_finding_is_corrected_under_the_rules_that_it_was_made_under(village):
    settle_conditions(village, permit := permitted(village))
    passed = permit.findings.get(condition="final_inspection")
    assert "not stabilized" in correction_page(village.inspector, "finding", passed).send(
        cover_percent="9", reason="A slip."
    )
    correct(village.inspector, "finding", passed, cover_percent="80")
    assert "Plant cover, in percent | 90 | 80" in last_correction(permit.case)
    correct(village.inspector, "finding", passed, mistake=True)
    assert [each.text for each in tasks(village, permit, checklist.PROVIDE)] == ["Close-out: final inspection."]


def test_a_final_inspection_cannot_come_before_the_work(village):
    start(village, permit := permitted(village))
    with refused("starting on March 3, 2027", field="on"):
        decide(village, permit, "final_inspection", "met")


def test_a_request_for_close_out_made_by_mistake_leaves_nothing_waiting(village):
    permit = permitted(village)
    village.go_to(date(2027, 6, 1))
    close_out.request_close_out(permit, **village.by(village.owner))
    correct(village.clerk, "close-out-request", permit.close_out_request, asked_on="5/28/2027")
    correct(village.clerk, "close-out-request", permit.close_out_request, mistake=True)
    assert not permit.findings.exists()


def test_a_termination_made_by_mistake_is_undone_and_the_dnr_is_told(village):
    permit = secured(village)
    duty = stabilization.start_duty(permit, "stockpile", **village.by(village.owner))
    settle_conditions(village, permit)
    letter = terminate(village, permit)
    steps.mail_the_tray(village)
    assert "Correct its termination first" in correction_page(
        village.clerk, "finding", permit.findings.last(), mistake=True
    ).send(reason="No.")

    correct(village.clerk, "termination", permit, reason="It was another permit.")

    assert (fresh(permit).state, fresh(permit).ended_on, fresh(duty).done_on) == ("active", None, None)
    assert "again requires $5,000.00" in last_correction(permit.case) and fresh(letter).canceled
    assert "Sample DNR Office" in steps.addressees(permit.case.letters.filter(kind="record_corrected"))
    assert "Terminated" not in Visitor(village.owner).open(permit, "close-out/")
    assert terminate(village, permit) == permit.letters_of("termination").get()


def test_undoing_a_termination_gives_the_pond_back_to_the_holder(village):
    pond = steps.pond_in_service(village)
    correct(village.clerk, "termination", pond.permit)
    assert (fresh(pond).state, fresh(pond).responsible, fresh(pond).next_inspection_on) == ("planned", None, None)


def test_undoing_a_termination_does_not_undo_an_expiry(village):
    permit = permitted(village)
    village.go_to(date(2028, 2, 1))
    settle_conditions(village, permit)
    terminate(village, permit)
    correct(village.clerk, "termination", permit)
    assert (fresh(permit).state, permit.letters_of("expiry").count()) == ("expired", 1)


def test_undoing_a_termination_does_not_undo_a_reversal(village):
    permit = permitted(village)
    enforcing.start_work(permit)
    appeal = enforcing.opposed(village, permit.letters_of("permit").get())
    enforcing.hear(village, appeal)
    enforcing.rule(village, appeal, "reversed")
    settle_conditions(village, permit)
    terminate(village, permit)
    correct(village.clerk, "termination", permit)
    assert fresh(permit).state == "revoked"


def test_a_permit_that_was_issued_by_mistake_is_taken_back_and_its_holder_told(village):
    permit = village.approve_permit(village.file())
    correct(village.clerk, "permit-issue", permit)
    assert (fresh(permit).state, item(village, permit).may_work) == ("approved", False)
    assert "Work may not start" in text_of(permit.case.letters.last())
    issuance.issue(permit, **village.by(village.clerk))
    assert item(village, permit).may_work


def test_a_permit_that_work_has_started_under_is_not_taken_back(village):
    start(village, permit := permitted(village))
    assert "acted on it" in correction_page(village.clerk, "permit-issue", permit).send(reason="Oops.").problems


@pytest.mark.parametrize("part", ["", "The driveway"])
def test_a_waiver_of_the_engineer_can_be_struck(village, part):
    permit = village.approve_permit(village.file(engineer=ENGINEER), engineer_waived=False)
    letter = notices.waive_engineer(permit, reason="Small job.", part=part, **village.by(village.reviewer))
    page = correct(village.reviewer, "oversight", letter.events.get(kind="engineer_waived"))
    assert (fresh(permit).engineer_waived, fresh(letter).canceled) == (False, True) and "Small job." not in page
    assert permit.case.letters.last().kind == "record_corrected"


def test_a_meeting_can_be_struck(village):
    permit = village.approve_permit(village.file())
    notices.record_meeting(permit, attendees="Gus and Ivan", **village.by(village.inspector))
    meeting = permit.case.events.get(kind="preconstruction_meeting")
    assert "Gus and Ivan" not in correct(village.inspector, "oversight", meeting)
    assert fresh(meeting).struck_on == date(2027, 3, 1)


def test_a_change_to_an_agreement_that_was_dropped_by_mistake_is_proposed_again(village):
    pond, by = steps.pond_in_service(village), village.by(village.reviewer)
    change = modifications.propose(pond.agreement, text="Dredge.", reason="It fills.", keeps_provisions=True, **by)
    steps.mail_the_tray(village)
    modifications.drop(change, **by)
    steps.mail_the_tray(village)
    correct(village.reviewer, "modification", change)
    assert fresh(change).is_pending and "still only proposed" in text_of(pond.case.letters.last())
