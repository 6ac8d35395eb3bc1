"""A letter is a task until it has left, and again if it comes back (reading 8)."""

from datetime import date, time

from office.letters import deliveries
from office.standing.parts import letters
from tests.reviews import support
from tests.standing.support import tasks
from tests.village import fresh

LAST_DAY = date(2027, 3, 15)  # Ten working days from March 1 (195-7F(2)).


def about(village, letter):
    return [(each.kind, each.due_on, each.urgent) for each in tasks(village, letter) if each.concerns(letter)]


def request_letter(village, application):
    support.ask(village, application)
    return application.requests.get().letter


def test_a_letter_is_to_print_and_then_to_record_until_it_is_sent(village):
    receipt = village.file_on_paper().case.letters.get(kind="receipt")
    assert about(village, receipt) == [(letters.TO_PRINT, None, False)]
    deliveries.print_run([receipt.addressed], both_sides=False, **village.by(village.clerk))
    assert about(village, receipt) == [(letters.PRINTED, None, False)]
    deliveries.record_sent(fresh(receipt).addressed, how="mailed", **village.by(village.clerk))
    assert about(village, receipt) == []


def test_an_email_that_has_not_gone_in_an_hour_is_urgent_while_the_clock_runs(village):
    application = village.file()
    village.mail_waits = True
    letter = request_letter(village, application)
    assert about(village, letter) == []
    village.go_to(date(2027, 3, 1), time(11))
    assert about(village, letter) == [(letters.EMAIL_NOT_GONE, LAST_DAY, True)]


def test_a_notice_that_came_back_is_urgent_and_due_by_its_own_period_s_last_day(village):
    application = village.file()
    letter = request_letter(village, application)
    village.go_to(date(2027, 3, 4))
    deliveries.record_returned(fresh(letter).addressed, why="No such mailbox.", **village.by(village.clerk))
    assert about(village, letter) == [(letters.CAME_BACK, LAST_DAY, True)]
    support.answer(village, application)
    assert about(village, letter) == [(letters.CAME_BACK, LAST_DAY, True)]
