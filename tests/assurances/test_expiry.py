"""Warnings before an instrument expires, renewals and lapses."""

from datetime import date, timedelta

from cases.models import Mail
from office import background
from permits.services.assurances import instruments, reminders
from tests.assurances.steps import CREDIT, clerk, in_force, reverse, standing
from tests.cases.steps import refused, text_of, waiting_for
from tests.permits.steps import receive, settle_conditions, terminate


def watch(village, day):
    village.go_to(day)
    for case in reminders.cases_due(day):
        reminders.attend(case, village.now)
        reminders.attend(case, village.now)


def warned_on(case):
    return [letter.dated for letter in case.letters.filter(kind="assurance_expiring")]


def test_warnings_go_60_30_and_7_days_ahead_and_the_day_after(village):
    case = in_force(village, **CREDIT).case
    for days in range(70):
        watch(village, date(2027, 7, 29) + timedelta(days=days))
    # September 30 less 30 days is August 31, and less 60 is August 1.
    assert warned_on(case) == [date(2027, 8, 1), date(2027, 8, 31), date(2027, 9, 23), date(2027, 10, 1)]
    assert Mail.objects.filter(to=village.clerk.email, subject__contains="assurance expire").count() == 4


def test_a_sweep_after_a_long_gap_sends_only_the_latest_warning(village):
    case = in_force(village, **CREDIT).case
    village.go_to(date(2027, 9, 25))
    assert background.sweep(village.now) == 0
    watch(village, date(2027, 9, 26))
    assert warned_on(case) == [date(2027, 9, 25)]


def test_a_renewal_takes_back_unsent_warnings_and_starts_them_over(village):
    case = in_force(village, **CREDIT).case
    watch(village, date(2027, 9, 25))
    with refused("after the present expiry", field="expires_on"):
        instruments.renew(case.assurances.get(), expires_on=date(2027, 9, 30), **clerk(village))

    instruments.renew(case.assurances.get(), expires_on=date(2028, 9, 30), **clerk(village))

    for person in (village.clerk, village.owner):
        assert not waiting_for(person.email).filter(subject__contains="assurance expires").exists()
    watch(village, date(2028, 7, 31))
    watch(village, date(2028, 8, 1))
    assert warned_on(case) == [date(2027, 9, 25), date(2028, 8, 1)]


def test_a_released_instrument_gets_no_warning(village):
    permit = in_force(village, **CREDIT)
    assert list(reminders.cases_due(date(2027, 9, 25))) == [permit.case]
    settle_conditions(village, permit)
    terminate(village, permit)
    assert list(reminders.cases_due(date(2027, 9, 25))) == []


def test_a_lapsed_instrument_is_owed_again_and_cannot_come_back_once_replaced(village):
    permit = in_force(village, **CREDIT)
    credit = permit.case.assurances.get()
    village.go_to(date(2027, 9, 30))
    with refused("has not expired"):
        instruments.write_off(credit, **clerk(village))
    village.go_to(date(2027, 10, 1))

    letter = instruments.write_off(credit, **clerk(village))

    assert "new financial assurance of $10,000.00" in text_of(letter) and letter.appealable
    assert standing(permit) == (1000000, 0, 1000000)
    receive(village, permit, 1000000)
    with refused("would hold more than"):
        reverse(village, credit.entries.last())
