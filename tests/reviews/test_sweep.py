"""Reminders, outages and races."""

from datetime import datetime, time

from accounts.models import Role
from accounts.refusals import Refused
from cases.models import Mail
from office import background
from ordinance.review import Kind
from reviews.models import Application
from reviews.services import decisions, housekeeping, recounts
from tests.cases.steps import at_once
from tests.reviews.support import answer, ask, bring_in, due, mail_to, march, state, sweep_on
from tests.village import CENTRAL, SUBDIVISION, fresh


def reminders(user):
    found = Mail.objects.filter(to=user.email, key__startswith="reminder:")
    return [(mail.queued_at.astimezone(CENTRAL).day, mail.subject.partition(":")[0]) for mail in found]


def test_the_assignee_is_reminded_at_five_two_one_and_zero_and_administrators_from_two(village):
    application, other = village.file(), village.user("Roy Reviewer", Role.REVIEWER)
    housekeeping.assign(application, to=village.reviewer, **village.by(village.clerk))

    for day in range(1, 18):
        sweep_on(village, march(day))
        background.sweep()

    # Due Monday the 15th. Left on the 8th: 9, 10, 11, 12, 15. On the 11th: 12, 15. On the 12th: 15.
    from_two = [(11, "2 working days left"), (12, "1 working day left"), (15, "Due today")]
    queued = Mail.objects.filter(true_through__isnull=False)

    def sent_to(user):
        return [(mail.true_through.day, mail.subject.partition(":")[0]) for mail in queued.filter(to=user.email)]

    assert sent_to(village.reviewer) == [(8, "5 working days left"), *from_two]
    assert sent_to(village.administrator) == from_two
    assert sent_to(other) == sent_to(village.owner) == []


def test_with_no_assignee_every_reviewer_is_reminded_except_one_who_is_a_party(village):
    application = village.file()
    other, hired = village.user("Roy Reviewer", Role.REVIEWER), village.user("Hal Hired", Role.REVIEWER)
    housekeeping.assign(application, to=hired, **village.by(village.clerk))
    bring_in(village, application.case, hired)

    sweep_on(village, march(8))

    assert reminders(village.reviewer) == reminders(other) == [(8, "5 working days left")]
    assert reminders(hired) == []


def test_a_worker_down_for_a_week_sends_only_the_reminder_that_is_still_true(village):
    application = village.file()
    sweep_on(village, march(5))

    sweep_on(village, march(12))

    assert (reminders(village.reviewer), due(application)) == ([(12, "1 working day left")], march(15))


def test_a_worker_down_past_the_due_date_changes_no_date_and_repeats_no_notice(village):
    application = village.file()

    sweep_on(village, march(22))
    sweep_on(village, march(23))

    assert fresh(application).permit.issued_on == march(16)
    assert (reminders(village.reviewer), len(mail_to(village.owner, "approved by law"))) == ([], 1)


def test_a_request_takes_back_an_unsent_reminder_and_the_new_period_has_its_own(village):
    application = village.file()
    sweep_on(village, march(8))

    ask(village, application)
    sweep_on(village, march(15))
    assert reminders(village.reviewer) == []

    answer(village, application)
    sweep_on(village, march(22))  # Due on the 29th. Left: 23, 24, 25, 26, 29.
    assert reminders(village.reviewer) == [(22, "5 working days left")]


def test_a_reminder_mentions_the_tray_only_for_the_application_whose_letter_is_there(village):
    village.configure(mail_tested=False)
    permit = village.file()
    village.file(Kind.CERTIFICATION, case=permit.case)
    ask(village, permit)
    village.configure(mail_tested=True)

    sweep_on(village, march(8))

    found = {("permit application" in m.body, "print tray" in m.body) for m in mail_to(village.reviewer, "days left")}
    assert found == {(True, True), (False, False)}


def test_a_friday_reminder_does_not_say_due_today_of_an_extension_to_saturday(village):
    application = village.file(Kind.CERTIFICATION)
    ask(village, application)
    answer(village, application)
    recounts.record_extension(
        application, authority="Board", requested_on=march(1), until=march(20), **village.by(village.clerk)
    )

    sweep_on(village, march(19))

    assert reminders(village.reviewer) == [(19, "No working days left")]


def test_two_sweeps_at_once_and_another_later_make_one_change_one_letter_and_one_mail(live_village):
    application = live_village.file()
    live_village.go_to(march(16))

    assert at_once(background.sweep, background.sweep) == [0, 0]
    background.sweep()

    case = application.case
    assert case.events.filter(kind="deemed_approved").count() == 1
    assert case.letters.filter(kind="deemed_approval").count() == case.permits.count() == 1
    assert len(mail_to(live_village.owner, "approved by law")) == 1


def test_a_decision_and_a_lapse_that_race_have_one_winner(live_village):
    last_second = datetime.combine(march(15), time(23, 59, 59), CENTRAL)
    midnight = datetime.combine(march(16), time(0), CENTRAL)
    for _ in range(3):
        application = live_village.file()

        decided, failures = at_once(
            lambda of=application: decisions.disapprove(
                of, reasons=["No."], actor=live_village.reviewer, now=last_second
            ),
            lambda: background.sweep(midnight),
        )

        letters = [each.kind for each in application.case.letters.exclude(kind="receipt")]
        outcome = (state(application), letters, application.case.permits.count())
        lapse_won = isinstance(decided, Refused)
        assert outcome == (
            ("deemed_approved", ["deemed_approval"], 1) if lapse_won else ("disapproved", ["disapproval"], 0)
        )
        assert failures == 0


def test_submitting_five_times_at_once_and_again_later_files_once(live_village):
    draft = live_village.draft()

    at_once(*[lambda: live_village.submit(draft)] * 5)
    live_village.go_to(march(2))
    application = live_village.submit(draft)

    assert (Application.objects.count(), application.periods.count(), due(application)) == (1, 1, march(15))
    assert [each.name for each in application.submissions.get().documents.all()] == ["sketch.pdf"]
    assert len(mail_to(live_village.owner)) == 1


def test_two_lots_filed_at_once_cannot_both_take_the_last_of_the_allowance(live_village):
    subdivision = live_village.file(**SUBDIVISION)
    live_village.approve_permit(subdivision, impervious_allowance_sq_ft=5000)
    lots = [live_village.draft(subdivision=subdivision.case.number, new_impervious_sq_ft=4000) for _ in range(2)]

    at_once(*(lambda lot=lot: live_village.submit(lot) for lot in lots))

    assert Application.objects.filter(submission__relies_on_parent_plan=True).count() == 1
