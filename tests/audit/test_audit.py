"""Records are put wrong here with the bare ORM, since no service can do it."""

from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.models import Mail
from cases.services.fees import account
from office.audit import findings
from office.audit.tables import AuditFinding
from office.backup import schema
from office.standing.parts import audit as part
from ordinance.review import Kind
from permits.models import Assurance, Permit
from reviews.models import Application, ReviewPeriod
from tests.assurances import steps as assurances
from tests.backup.steps import command
from tests.permits.changes import SALE, apply_for
from tests.permits.steps import secured
from tests.reviews.support import ask, disapprove, march, refused
from tests.shared.visitor import Visitor
from tests.standing.support import on_today, tasks
from tests.village import fresh


def audit():
    """The lines that the command prints, and whether it exits with 1."""
    printed = StringIO()
    try:
        call_command("audit", stdout=printed)
    except CommandError as error:
        assert error.returncode == 1
        return printed.getvalue().splitlines(), True
    return printed.getvalue().splitlines(), False


@pytest.fixture
def unsent(village):
    """A disapproval that counted on March 1, while its email is still in the outbox."""
    application = village.file()
    disapprove(village, application)
    village.mail_waits = True
    Mail.objects.filter(letter__stops_clock=True).update(state="queued", sent_at=None)
    return fresh(application)


def test_a_sound_office_passes(village):
    secured(village)
    ask(village, village.file())
    assert audit() == (["The audit found no contradictions."], False)


def test_a_clock_stopped_by_an_email_that_never_went_is_a_task_until_staff_close_it_with_a_note(village, unsent):
    (line,), failed = audit()
    assert failed and line.startswith(unsent.case.number) and "applicant was March 15, 2027" in line
    assert audit() == ([line], True) and fresh(unsent).decided_on == march(1)
    assert any("its email has not gone" in text for text in on_today(village, village.clerk, "mine"))
    (task,) = tasks(village, unsent, part.LOOK)
    assert "audit" not in Visitor(village.owner).open(unsent.case).text.lower()
    assert Visitor(village.owner).open(task.path).status == 403

    page = Visitor(village.clerk).open(task.path)
    assert page.send(note=" ").problems
    page.save(note="She confirms that she had it by phone on March 2.")
    assert not tasks(village, unsent, part.LOOK) and not audit()[1]
    event = unsent.case.events.last()
    assert event.audience == "staff" and "its email has not gone" in event.detail and "by phone" in event.detail
    with refused("already been closed"):
        findings.close(AuditFinding.objects.get(), note="Again.", **village.by(village.reviewer))


@pytest.mark.parametrize(("day", "stays"), [(15, False), (16, True)])
def test_an_email_that_goes_within_the_period_ends_its_task_and_a_later_one_does_not(village, unsent, day, stays):
    audit()
    village.go_to(march(day))
    Mail.objects.update(state="sent", sent_at=village.now)
    assert ["did not leave until March 16" in task.text for task in tasks(village, unsent, part.LOOK)] == [True] * stays


def _waiting_for_nothing(village):
    Application.objects.filter(pk=village.file().pk).update(state="waiting")


def _told_by_an_unsent_letter(village):
    application = village.file_on_paper()
    ask(village, application)
    application.requests.update(told_on=march(1))


def _miscounted(village):
    village.file()
    ReviewPeriod.objects.update(due_on=march(16))


def _released_with_money_in_it(village):
    secured(village)
    Assurance.objects.update(state="released")


def _more_held_than_required(village):
    secured(village)
    Permit.objects.update(assurance_cents=400000)


def _line(village, case, kind, cents, **details):
    dates = {"happened_on": march(1), "recorded_at": village.now}
    return case.account.create(kind=kind, cents=cents, description="By hand", **dates, **details)


def _credited_from_nowhere(village):
    _line(village, village.file().case, "payment", -5000, from_assurance=True, receipt_number="R-1")


def _half_reversed(village):
    case = village.file().case
    _line(village, case, "reversal", -2500, reverses=_line(village, case, "charge", 5000))


def _stale_balance(village):
    case = village.file_on_paper().case
    account.charge(case, cents=5000, description="Reinspection", **village.by(village.clerk))
    _line(village, case, "charge", 2500)


def _kept_for_a_withdrawn_transfer(village):
    permit = secured(village, 950000)
    transfer = apply_for(village, permit, Kind.TRANSFER, **SALE)
    assurances.offer(village, permit, 950000)
    Application.objects.filter(pk=transfer.pk).update(state="withdrawn", decided_on=march(1))


@pytest.mark.parametrize(
    ("put_wrong", "words"),
    [
        (_waiting_for_nothing, "waits for an answer, but no request is open"),
        (_told_by_an_unsent_letter, "stopped the review clock, but it was never sent"),
        (_miscounted, "10 working days from March 1, 2027 end on March 15, 2027"),
        (_released_with_money_in_it, "is shown as released, but its ledger comes to $5,000.00"),
        (_more_held_than_required, "requires $4,000.00, but $5,000.00 is held for it"),
        (_credited_from_nowhere, "$0.00 was taken from the assurance, but the account shows $50.00"),
        (_half_reversed, "A reversal of $25.00 undoes a line of another amount"),
        (_stale_balance, "gives a balance of $50.00, but the account's is $75.00"),
        (_kept_for_a_withdrawn_transfer, "$9,500.00 from Bea Buyer is held for a transfer that did not go ahead"),
    ],
)
def test_records_that_contradict_each_other_are_found(village, put_wrong, words):
    put_wrong(village)
    (finding,) = findings.audit_records(village.now)
    assert words in finding.text
    assert [words in task.text for task in tasks(village, finding, part.LOOK)] == [True]


def test_a_stored_standing_that_is_wrong_is_listed_once_and_worked_out_again(village, standing_at_once):
    permit = village.approve_permit(village.file())
    Permit.objects.update(state="revoked")
    assert audit() == ([f"{permit.case.number}: The stored standing differs from the record."], True)
    assert not audit()[1] and not AuditFinding.objects.exists()


def test_the_checks_ask_no_more_of_a_larger_office(village, django_assert_num_queries):
    secured(village)
    with CaptureQueriesContext(connection) as asked:
        findings.audit_records(village.now)
    secured(village), ask(village, village.file()), village.file()
    with django_assert_num_queries(len(asked)):
        findings.audit_records(village.now)


def test_an_upgrade_is_followed_by_the_audit_and_an_ordinary_start_is_not(village, unsent, monkeypatch):
    pending = []
    monkeypatch.setattr(migrate.Command, "handle", lambda *arguments, **options: pending.clear())
    monkeypatch.setattr(schema.Schema, "of_database", lambda: SimpleNamespace(is_current=not pending))
    assert "audit" not in command("migrate", "--no-backup")
    pending.append("a migration")
    assert "The audit found 1 record for staff to check" in command("migrate", "--no-backup")
    assert tasks(village, unsent, part.LOOK)
