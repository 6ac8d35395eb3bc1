"""Notice, draw and demand (195-8C(2)), and reversing a mistake."""

from datetime import date

import pytest
from django.db import IntegrityError, transaction
from django_fsm import TransitionNotAllowed

from accounts.refusals import NotAllowed
from cases.services.fees import account
from office.letters import deliveries
from office.standing.parts.assurances import DRAW, RETURN
from permits.services.assurances import attorney, draws, releases
from tests.assurances.steps import CREDIT, clerk, draw, in_force, notice, phase, release_part, reverse, standing
from tests.cases.steps import at_once, charge, refusals, refused, text_of
from tests.permits.steps import issue, receive, settle_conditions, terminate
from tests.standing.support import tasks, the_task
from tests.village import fresh


def test_a_draw_on_a_letter_of_credit_makes_the_demand_and_tells_the_holder(village):
    permit = in_force(village, **CREDIT)
    given = notice(village, permit, 300000)
    assert "Most that we may draw: $3,000.00" in text_of(given.letter)
    village.go_to(date(2027, 3, 15))

    draw(village, given, 240000)

    demand = permit.case.letters.get(kind="assurance_demand")
    assert demand.content["addressee"][0] == "Sample Bank"
    assert demand.deliveries.get().state == "to_print"
    for words in ("Pay $2,400.00 to Village of Sampleton", "written notice on March 1, 2027", "Seed the north slope."):
        assert words in text_of(demand)
    statement = permit.case.letters.get(kind="assurance_drawn")
    assert "Held after this draw | $7,600.00" in text_of(statement) and statement.appealable
    assert standing(permit) == (760000, 760000, 0)
    assert (permit.case.assurances.get().state, account.due(permit.case)) == ("drawn", 0)


def test_a_paper_notice_counts_only_once_it_is_mailed(village):
    permit = in_force(village, paper=True)
    given = notice(village, permit, 100)
    with refused("has not gone to the holder"):
        draw(village, given, 100)
    deliveries.record_sent(given.letter.addressed, how="mailed", **clerk(village))
    draw(village, given, 100)
    assert not permit.case.letters.filter(kind="assurance_demand").exists()


def test_a_notice_whose_email_has_not_gone_has_not_been_given(village):
    permit, village.mail_waits = in_force(village), True
    with refused("has not gone to the holder"):
        draw(village, notice(village, permit, 100), 100)


def test_the_days_that_a_notice_allows_run_from_the_day_it_is_sent(village):
    given = notice(village, in_force(village, paper=True), 100, draw_from=date(2027, 3, 11))
    assert "nothing until 10 days after we send" in text_of(given.letter)
    village.go_to(date(2027, 3, 18))
    village.post(given.letter, on=date(2027, 3, 9))
    with refused("before March 19, 2027"):
        draw(village, given, 100)
    assert the_task(village, given.permit, DRAW).from_on == date(2027, 3, 19)
    village.go_to(date(2027, 3, 19))
    draw(village, given, 100)


def test_a_notice_that_came_back_was_not_given_until_it_is_sent_again(village):
    given = notice(village, in_force(village, paper=True), 100, draw_from=date(2027, 3, 6))
    village.post(given.letter)
    village.go_to(date(2027, 3, 10))
    deliveries.record_returned(fresh(given.letter).addressed, why="Moved.", **clerk(village))
    with refused("came back"):
        draw(village, given, 100)
    village.post(given.letter)
    with refused("before March 15, 2027"):
        draw(village, given, 100)


def test_a_notice_withdrawn_before_it_left_is_never_mentioned_to_the_holder(village):
    given = notice(village, in_force(village, paper=True), 100)
    draws.withdraw_notice(given, reason="Done.", **clerk(village))
    assert fresh(given.letter).canceled and not given.case.letters.filter(kind="draw_notice_withdrawn").exists()


def test_a_draw_keeps_to_the_date_and_the_amount_in_the_notice(village):
    given = notice(village, in_force(village), 300000, draw_from=date(2027, 3, 11))
    village.go_to(date(2027, 3, 10))
    with refused("before March 11, 2027"):
        draw(village, given, 100)
    village.go_to(date(2027, 3, 11))
    draw(village, given, 200000)
    with refused(r"up to the \$1,000.00 that the notice still covers"):
        draw(village, given, 100001)
    draw(village, given, 100000)
    with refused("closed"):
        draw(village, given, 1)


def test_notices_together_cannot_claim_more_than_is_held_and_a_withdrawn_one_allows_nothing(village):
    permit = in_force(village)
    first = notice(village, permit, 600000)
    with refused(r"up to the \$4,000.00"):
        notice(village, permit, 400001)
    draws.withdraw_notice(first, reason="The slope is seeded.", **clerk(village))
    with refused("closed"):
        draw(village, first, 100)
    notice(village, permit, 1000000)


def test_a_new_holder_needs_a_notice_of_their_own(village):
    permit = in_force(village)
    given = notice(village, permit, 100)
    permit.case.parties.filter(role="owner").update(ended_on=date(2027, 3, 1))
    permit.case.parties.create(role="owner", name="Hal Heir", started_on=date(2027, 3, 1))
    with refused("new holder"):
        draw(village, given, 100)


def test_a_letter_of_credit_can_be_drawn_on_its_last_day_and_not_after(village):
    permit = in_force(village, **CREDIT)
    with refused("will have expired", field="draw_from"):
        notice(village, permit, 200, draw_from=date(2027, 10, 1))
    given = notice(village, permit, 200)
    village.go_to(date(2027, 9, 30))
    draw(village, given, 100)
    village.go_to(date(2027, 10, 1))
    with refused("expired on September 30, 2027"):
        draw(village, given, 100)


def test_a_draw_takes_cash_first_and_then_the_next_instrument(village):
    permit = phase(village, village.file().case, 500000)
    receive(village, permit, 400000, **CREDIT)
    receive(village, permit, 100000)
    issue(village, permit)
    entries = draw(village, notice(village, permit, 150000), 150000)
    assert [(each.assurance.form, each.cents, each.assurance.state) for each in entries] == [
        ("cash", -100000, "spent"),
        ("letter_of_credit", -50000, "drawn"),
    ]


def test_emergency_work_that_was_billed_and_then_drawn_is_not_collected_again(village):
    permit = in_force(village)
    charge(village, permit.case, 90000)
    given = draws.give_draw_notice(
        permit, cents=100000, reason="Breach plugged.", ground="emergency", **village.by(village.inspector)
    )
    with pytest.raises(NotAllowed):
        draws.draw(given, cents=90000, **village.by(village.inspector))
    with refused(r"Only \$900.00 is billed"):
        draw(village, given, 100000, already_billed=True)
    draw(village, given, 90000, already_billed=True)
    settle_conditions(village, permit)
    assert "Released to Olive Owner | $9,100.00" in text_of(terminate(village, permit))
    assert fresh(given).closed_on


@pytest.mark.parametrize("kind", ["default", "bankruptcy"])
def test_default_or_bankruptcy_goes_to_the_attorney_before_any_draw(village, kind):
    permit = in_force(village)
    given = notice(village, permit, 100, ground="default" if kind == "default" else "not_done")
    if kind == "bankruptcy":
        attorney.flag(permit.case, kind=kind, note="Chapter 11.", **clerk(village))
    with refused(f"flagged for {kind}"):
        draw(village, given, 100)
    attorney.clear(permit.case.attorney_flags.get(), attorney="Lee Law", advice="Go ahead.", **clerk(village))
    draw(village, given, 100)
    assert {event.audience for event in permit.case.events.filter(kind__startswith="attorney")} == {"staff"}


def test_people_drawing_at_once_never_overdraw(live_village):
    permit = in_force(live_village)
    given = notice(live_village, permit, 1000000)
    results = at_once(*[lambda: draw(live_village, given, 400000)] * 4)
    assert len(refusals(results)) == 2
    assert standing(permit) == (200000, 200000, 0)


def test_releases_and_a_reversal_at_once_never_overdraw(live_village):
    permit = in_force(live_village)
    receipt = permit.assurance_entries.get()
    jobs = [lambda: release_part(live_village, permit, 600000)] * 2 + [lambda: reverse(live_village, receipt)]
    assert len(refusals(at_once(*jobs))) == 2
    assert standing(permit) in [(400000, 400000, 0), (1000000, 0, 1000000)]


def test_reversing_a_draw_restores_the_ledger_and_the_account_and_takes_back_the_demand(village):
    permit = in_force(village, **CREDIT)
    charge(village, permit.case, 90000)
    (entry,) = draw(village, notice(village, permit, 90000), 90000, already_billed=True)

    reverse(village, entry)

    assert standing(permit) == (1000000, 1000000, 0)
    assert (permit.case.assurances.get().state, account.balance(permit.case)) == ("held", 90000)
    assert permit.case.letters.get(kind="assurance_demand").canceled
    assert permit.case.letters.last().content["copies"] == []
    for again in (entry, permit.assurance_entries.last()):
        with refused("only once"):
            reverse(village, again)


def test_a_bank_that_got_a_mistaken_demand_gets_the_correction(village):
    permit = in_force(village, **CREDIT)
    (entry,) = draw(village, notice(village, permit, 100), 100)
    demand = permit.case.letters.get(kind="assurance_demand")
    deliveries.record_sent(demand.deliveries.get(), how="certified", **clerk(village))
    reverse(village, entry)
    assert permit.case.letters.last().content["copies"] == ["Sample Bank"]


def test_a_receipt_is_reversed_only_after_what_was_taken_from_it(village):
    permit = in_force(village)
    receipt = permit.assurance_entries.get()
    (released,) = release_part(village, permit, 100)
    with refused("Correct the later entries first"):
        reverse(village, receipt)
    reverse(village, released)
    reverse(village, receipt)
    assert (permit.case.assurances.get().state, standing(permit)) == ("void", (1000000, 0, 1000000))


def test_a_release_reversed_on_a_closed_permit_is_held_again_and_must_be_released(village):
    permit = in_force(village)
    settle_conditions(village, permit)
    terminate(village, permit)
    reverse(village, permit.assurance_entries.last())
    assert the_task(village, permit, RETURN).cents == 1000000
    releases.release_unused(permit.case.assurances.get(), reason="The check was never cut.", **clerk(village))
    assert (permit.held_cents, tasks(village, permit, RETURN)) == (0, [])


def test_the_model_itself_refuses_a_refund_without_a_payee_and_a_release_with_money_left(village):
    permit = in_force(village)
    assurance = permit.case.assurances.get()
    with pytest.raises(TransitionNotAllowed):
        assurance.release()
    with pytest.raises(IntegrityError), transaction.atomic():
        assurance.entries.create(
            kind="released", cents=-1, happened_on=village.now.date(), recorded_at=village.now, actor=village.clerk
        )
