"""A reversed grant ends the right to work from the day of the decision, and a court can undo that."""

from datetime import date

import pytest

from cases.models import Hold
from cases.services import holds
from enforcement.models import Order
from enforcement.services import hearings
from office.endings import termination
from ordinance.review import Kind
from permits.models import Permit
from permits.services.correcting import Fixing
from reviews.services import drafts
from reviews.services.lapses import settle
from tests.enforcement import steps
from tests.permits import steps as permit_steps
from tests.permits.changes import apply_for
from tests.reviews.support import april, disapprove, march, refused, words
from tests.search.steps import imported_permit
from tests.shared.visitor import Visitor
from tests.standing.support import item, standing
from tests.village import fresh


def court(village, appeal, *, remanded=False):
    village.go_to(date(2027, 6, 2))
    details = {"text": "Circuit Court, case 27-CV-1.", "on": date(2027, 6, 1), **village.by(village.clerk)}
    return hearings.record_court_order(fresh(appeal), remanded=remanded, **details)


def by_law(village, kind=Kind.PERMIT):
    application = village.file(kind)
    village.go_to(march(30))
    settle(application.case, village.now)
    return fresh(application)


def heard(village, appeal):
    """On April 7. It is then April 12."""
    clerk = village.by(village.clerk)
    hearings.set_hearing(appeal, at=steps.at(april(7), 18), place="Hall", confirmed=True, **clerk)
    village.go_to(april(12))


def reverse_on_the_eighth(village, appeal, **details):
    heard(village, appeal)
    ruling = hearings.Ruling("reversed", "So decided.", **details)
    return hearings.decide(fresh(appeal), ruling, on=april(8), confirmed=True, **village.by(village.clerk))


def disapproved_and_appealed(village):
    first = village.file()
    appeal = steps.appeal(village, disapprove(village, first))
    return fresh(first), appeal


def test_a_permit_approved_by_law_can_be_appealed_and_reversed_and_its_pages_say_why(village):
    application = by_law(village)
    permit = application.permit
    appeal = steps.opposed(village, application.lapse_letter)
    assert item(village, permit).status.key == "stayed"

    reverse_on_the_eighth(village, appeal)

    assert (fresh(permit).state, fresh(permit).ended_on, fresh(application).state) == ("void", april(8), "reversed")
    why = "The Board of Appeals reversed its approval on April 8, 2027, in appeal A-2027-0001."
    assert why in standing(village, permit).for_public().item(permit).text
    assert not standing(village, permit).may_work and steps.on_today(village, permit) == []


def test_a_permit_with_no_letter_can_be_appealed(village):
    permit = imported_permit(steps.bare_site(village, owner_name="Max Mover", owner_address="9 Mill Road"))
    page = Visitor(village.clerk).open(permit.case, "appeal/")
    page.save(who="aggrieved", name="Ned Next", address="9 Elm", grounds="Floods.", letter=f"permit-{permit.pk}")
    assert permit.case.appeals.get().permit == permit


def test_with_no_ground_disturbed_a_reversal_voids_the_permit_and_returns_the_money_at_once(village):
    permit = permit_steps.approved(village)
    permit_steps.receive(village, permit, 5000_00)
    appeal = steps.opposed(village, permit.case.letters.get(kind="permit_approval"))

    reverse_on_the_eighth(village, appeal)

    assert (fresh(permit).state, fresh(permit).held_cents, fresh(appeal).left_to_staff) == ("void", 0, False)
    assert "$5,000.00" in words(permit.case.letters.get(kind="appeal_account"))
    assert "$" not in words(appeal.letters.last())  # The neighbor reads that one.
    with refused("is void"):
        permit_steps.issue(village, permit)


@pytest.mark.parametrize("on_record", [True, False])
def test_with_ground_disturbed_the_duties_and_the_assurance_go_on(village, permit, on_record):
    if on_record:
        steps.start_work(permit)
    reverse_on_the_eighth(village, steps.opposed(village, permit.versions.get().letter), ground_disturbed=not on_record)

    assert (fresh(permit).state, fresh(permit).held_cents) == ("revoked", 5000_00)
    assert permit.case.events.get(kind="permit_revoked").happened_on == april(8)
    assert "reversed its approval on April 8" in item(village, permit).text


def test_a_reversal_is_not_carried_out_until_the_permit_is_really_void(village):
    permit, clerk = permit_steps.approved(village), village.clerk
    permit_steps.receive(village, permit, 5000_00)
    hold = holds.place(permit.case, blocks=Hold.Blocks.TERMINATION, reason="A lien.", **village.by(clerk))
    appeal = steps.opposed(village, permit.case.letters.get(kind="permit_approval"))
    reverse_on_the_eighth(village, appeal)

    assert "no work may go ahead" in (text := item(village, permit).text) and "is approved" not in text
    with refused("has yet to be put into effect"):
        permit_steps.issue(village, permit)
    with refused("cannot be made void"):
        hearings.note_carried_out(fresh(appeal), note="Done.", **village.by(clerk))

    holds.lift(hold, **village.by(clerk))
    hearings.note_carried_out(fresh(appeal), note="Done.", **village.by(clerk))
    assert (fresh(permit).state, fresh(permit).ended_on, fresh(appeal).left_to_staff) == ("void", april(8), False)


def test_voiding_closes_a_change_that_was_asked_for(village, permit):
    change = apply_for(village, permit, Kind.AMENDMENT, requested_expiry=date(2028, 3, 1))
    reverse_on_the_eighth(village, steps.opposed(village, permit.versions.get().letter))
    assert fresh(change).state == "withdrawn"


def test_an_exemption_by_law_is_reversed_and_a_court_restores_it(village):
    application = by_law(village, Kind.APPLICABILITY_EXEMPTION)
    appeal = steps.opposed(village, application.lapse_letter)
    reverse_on_the_eighth(village, appeal)
    assert (fresh(application).state, fresh(appeal).left_to_staff) == ("reversed", False)

    court(village, appeal)
    assert (fresh(application).state, fresh(application).decided_on) == ("deemed_approved", march(16))


@pytest.mark.parametrize(("started", "state", "held"), [(True, "active", 5000_00), (False, "approved", 0)])
def test_a_court_gives_back_a_permit_but_not_without_its_assurance(village, permit, started, state, held):
    if started:
        steps.start_work(permit)
    appeal = steps.opposed(village, permit.versions.get().letter)
    reverse_on_the_eighth(village, appeal)

    letter = court(village, appeal)

    assert (fresh(permit).state, fresh(permit).held_cents, fresh(appeal).state) == (state, held, "overturned")
    assert "On June 1, 2027 a court overturned" in words(letter)
    assert "reversed" not in item(village, permit).text and permit.case.applications.get().state == "approved"
    if not started:
        permit_steps.receive(village, permit, 5000_00)
        permit_steps.issue(village, permit)
    assert standing(village, permit).may_work


def test_a_court_gives_back_no_permit_once_the_project_has_another(village):
    permit = steps.permitted(village)
    appeal = steps.opposed(village, permit.versions.get().letter)
    reverse_on_the_eighth(village, appeal)
    second = village.approve_permit(village.file(case=permit.case))

    court(village, appeal)

    assert list(Permit.objects.filter(state="active")) == [second] and fresh(appeal).left_to_staff


def test_a_court_that_sends_an_appeal_back_stays_the_grant_again(village, permit):
    steps.start_work(permit)
    appeal = steps.opposed(village, permit.versions.get().letter)
    reverse_on_the_eighth(village, appeal)

    court(village, appeal, remanded=True)

    assert (fresh(permit).state, item(village, permit).status.key) == ("active", "stayed")
    assert steps.on_today(village, permit) == ["appeals.send_record", "appeals.set_hearing"]


def test_a_court_that_overturns_an_affirmance_sets_the_decision_aside(village):
    application, appeal = disapproved_and_appealed(village)
    steps.rule(village, appeal, "affirmed")
    court(village, appeal)
    assert (fresh(application).state, fresh(application).permit.approved_on) == ("approved", date(2027, 6, 1))


def test_a_court_takes_back_the_approval_that_the_board_of_appeals_gave(village):
    application, appeal = disapproved_and_appealed(village)
    reverse_on_the_eighth(village, appeal)
    permit = fresh(application).permit
    assert (fresh(application).decided_on, permit.approved_on) == (april(8), april(8))

    court(village, appeal)

    assert (fresh(application).state, fresh(application).decided_on) == ("disapproved", march(1))
    assert fresh(permit).state == "void" and "no approval since June 1, 2027" in item(village, permit).text


def test_a_court_puts_back_a_violation_and_its_orders(village, permit, violation):
    letter, order = village.post(steps.notice(village, violation)), steps.stop_work(village, violation)
    appeal = steps.appeal(village, letter)
    reverse_on_the_eighth(village, appeal)
    assert (fresh(violation).closed_on, fresh(order).lifted_on) == (april(8), april(8))

    court(village, appeal)

    assert (fresh(violation).state, fresh(violation.hold).lifted_on) == ("served", None)
    assert Order.objects.in_force().get() == order and not standing(village, permit).may_work


def test_winning_the_first_appeal_closes_the_refiling_so_that_it_cannot_lapse(village):
    first, appeal = disapproved_and_appealed(village)
    heard(village, appeal)
    second = village.submit(drafts.start_next(first.case, Kind.PERMIT, revises=first, **village.by(village.owner)))

    letter = reverse_on_the_eighth(village, appeal)
    village.go_to(date(2027, 6, 1))
    settle(first.case, village.now)

    assert "The one filed again on April 12, 2027 is closed." in words(letter)
    assert (fresh(second).state, first.case.permits.get()) == ("withdrawn", fresh(first).permit)


def test_winning_after_the_refiling_was_granted_makes_no_second_permit(village):
    first, appeal = disapproved_and_appealed(village)
    second = village.submit(drafts.start_next(first.case, Kind.PERMIT, revises=first, **village.by(village.owner)))

    letter = reverse_on_the_eighth(village, appeal)

    permit = first.case.permits.get()
    assert (fresh(second).state, fresh(second).permit, fresh(first).state) == ("deemed_approved", permit, "approved")
    assert f"Permit {permit.number} was already granted" in words(letter) and fresh(appeal).left_to_staff


@pytest.mark.parametrize("terminated_first", [True, False])
def test_striking_a_termination_does_not_bring_back_a_grant_that_was_reversed(village, terminated_first):
    permit = village.approve_permit(village.file())
    appeal = steps.opposed(village, permit.case.letters.get(kind="permit_approval"))
    if not terminated_first:
        reverse_on_the_eighth(village, appeal, ground_disturbed=True)
    permit_steps.settle_conditions(village, permit)
    permit_steps.terminate(village, permit)
    if terminated_first:
        reverse_on_the_eighth(village, appeal)

    termination.undo(fresh(permit), Fixing("The wrong permit.", **village.by(village.clerk)))
    assert fresh(permit).state == "revoked" and not item(village, permit).may_work
    court(village, appeal)
    assert fresh(permit).state == "active"
