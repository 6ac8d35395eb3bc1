"""The pole barn is filed on March 1, 2027 and due on March 15. The backup is of March 2, and today is March 23."""

from datetime import date, timedelta

import pytest
from django.core.management import CommandError

from accounts.refusals import NeedsConfirmation, NotAllowed, Refused
from cases.models import Delivery, Mail, Office
from office import background
from office.backup import after_restore
from office.letters import deliveries
from permits.terms import Terms
from reviews.approval import Approval
from reviews.models import Application
from reviews.services import decisions, late_records
from reviews.services.late_records import Notice
from tests.backup.steps import command
from tests.village import fresh


def restore(village):
    village.go_to(date(2027, 3, 2))
    village.configure(held_since=village.now)
    village.mail_waits = True
    village.go_to(date(2027, 3, 23))


def release(village, *seen, already_went=()):
    lapses = [each.pk for each in seen]
    after_restore.release(lapses_seen=lapses, already_went=already_went, **village.by(village.administrator))


def reenter(village, application, notice, sent_on):
    late_records.record_lost_notice(
        application, notice=notice, sent_on=sent_on, reason="From the sent mail.", **village.by(village.reviewer)
    )
    return fresh(application)


def test_nothing_lapses_expires_or_is_sent_until_the_release_and_then_all_does(village, client, mail_server):
    village.configure(**mail_server.settings)
    permit, application = village.approve_permit(village.file(), expires_on=date(2027, 3, 20)), village.file()
    restore(village)
    waiting = Mail.objects.filter(state="queued").count()

    assert (background.sweep(), background.drain_outbox()) == (0, 0)
    with pytest.raises(CommandError, match="until an administrator releases it"):
        command("sweep")
    client.force_login(village.owner)
    for case in (permit.case, application.case):
        assert "bringing our records up to date" in client.get(case.get_absolute_url()).text
    assert (fresh(application).state, fresh(permit).state) == ("in_review", "active")
    assert Application.objects.as_of(village.now.date()).get(pk=application.pk).standing == "in_review"
    assert (Mail.objects.filter(state="queued").count(), mail_server.received) == (waiting, [])
    assert not background.sweep_is_older_than(background.STALLED_AFTER)

    release(village, application)
    command("sweep")
    assert (fresh(application).state, fresh(application).decided_on) == ("deemed_approved", date(2027, 3, 16))
    assert fresh(permit).state == "expired" and len(mail_server.received) > waiting


@pytest.mark.parametrize(
    ("notice", "state"),
    [(Notice.APPROVAL, "approved"), (Notice.DISAPPROVAL, "disapproved"), (Notice.REQUEST, "waiting")],
)
def test_a_notice_that_was_lost_counts_from_its_own_day_and_is_not_sent_again(village, notice, state):
    application = village.file()
    restore(village)
    letters = application.case.letters.count()
    reenter(village, application, notice, date(2027, 3, 15))
    release(village)
    background.sweep()
    application = fresh(application)
    assert (application.state, application.clock.ended_on) == (state, date(2027, 3, 15))
    assert application.case.letters.count() == letters
    assert not application.case.permits.filter(deemed=True).exists()


def test_the_hold_gives_the_office_no_more_time(village):
    application = village.file()
    restore(village)
    with pytest.raises(Refused, match="only if it went out by March 15"):
        reenter(village, application, Notice.DISAPPROVAL, date(2027, 3, 16))
    with pytest.raises(Refused, match="ended on March 15"):
        village.approve_permit(application)
    release(village, application)
    with pytest.raises(Refused, match="restored and not yet released"):
        reenter(village, application, Notice.DISAPPROVAL, date(2027, 3, 15))


def test_a_clerk_enters_a_decision_only_with_a_copy_of_it(village):
    application = village.file()
    restore(village)
    entry = {"notice": Notice.APPROVAL, "sent_on": date(2027, 3, 9), "reason": "Approved.", **village.by(village.clerk)}
    with pytest.raises(Refused, match="Attach a copy"):
        late_records.record_lost_notice(application, **entry)
    late_records.record_lost_notice(application, documents=[village.upload(by=village.clerk)], **entry)
    assert fresh(application).state == "approved"


def test_a_letter_in_the_tray_counts_only_if_it_really_went_in_time(village):
    application = village.file_on_paper()
    approval = Approval(terms=Terms(expires_on=date(2027, 12, 31), engineer_waived=True))
    letter = decisions.approve(application, approval=approval, **village.by(village.reviewer))
    restore(village)
    sent = {"delivery": letter.deliveries.get(is_addressee=True), "how": Delivery.How.MAILED}
    with pytest.raises(Refused, match="ended on March 15"):
        deliveries.record_sent(**sent, **village.by(village.clerk))
    deliveries.record_sent(**sent, on=date(2027, 3, 3), **village.by(village.clerk))
    assert (fresh(application).state, fresh(application).decided_on) == ("approved", date(2027, 3, 3))


def test_a_lost_filing_and_its_lost_decision_can_both_be_entered(village):
    restore(village)
    with pytest.raises(NeedsConfirmation, match="when the office is released"):
        village.file_on_paper(received_on=date(2027, 3, 3))
    application = village.file_on_paper(received_on=date(2027, 3, 3), confirmed=True)
    assert reenter(village, application, Notice.DISAPPROVAL, date(2027, 3, 10)).state == "disapproved"


def test_only_an_administrator_who_has_seen_every_lapse_releases_and_only_once(village):
    application = village.file()
    restore(village)
    with pytest.raises(NotAllowed):
        after_restore.release(lapses_seen=[application.pk], already_went=[], **village.by(village.reviewer))
    with pytest.raises(Refused, match="1 more application since you opened"):
        release(village)
    assert Office.load().held_since
    release(village, application)
    with pytest.raises(Refused, match="not being held"):
        release(village, application)


def test_a_decision_whose_email_had_gone_after_the_backup_counts_from_the_backups_day(village):
    application, village.mail_waits = village.file(), True
    letter = decisions.disapprove(application, reasons=["No fence."], **village.by(village.reviewer))
    restore(village)
    release(village, application, already_went=[letter.mail.get().pk])
    assert (fresh(application).state, fresh(application).decided_on) == ("disapproved", date(2027, 3, 2))


def test_only_mail_from_before_the_backup_can_be_said_to_have_gone(village):
    village.mail_waits = True
    before = village.file().case.mail.first()
    restore(village)
    after = village.file().case.mail.first()
    release(village, *before.case.applications.all(), already_went=[before.pk, after.pk])
    assert (fresh(before).state, fresh(after).state) == ("sent", "queued")


def test_numbers_given_out_after_the_backup_can_be_skipped_but_never_reused(village):
    village.file()
    restore(village)
    by = village.by(village.administrator)
    with pytest.raises(Refused, match="SW-2027-0001 is on record"):
        after_restore.skip_numbers({"SW-2027": 0}, **by)
    after_restore.skip_numbers({"SW-2027": 4}, **by)
    assert village.file().case.number == "SW-2027-0005"
    next_year = village.now.date() + timedelta(days=365)
    assert after_restore.last_numbers(Office.load().held_since, next_year) == {"SW-2027": 5, "SW-2028": 0}
