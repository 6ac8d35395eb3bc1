"""Review clocks, against the letters that stop them."""

from collections.abc import Iterator

from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import TruncDate

from cases.formatting import count, long_date
from cases.models import Delivery, Event, Letter
from office.audit.faults import Fault, Scope
from reviews.models import Application, InformationRequest, ReviewPeriod, Submission
from reviews.services import periods

State = Application.State


def clock_stopped_by_no_letter(scope: Scope) -> Iterator[Fault]:
    unsent = Q(request__told_on__isnull=False) | Q(decision__effective_on__isnull=False)
    for letter in Letter.objects.filter(scope(), unsent, sent_on=None).only("case", "title"):
        yield Fault(letter.case_id, letter.pk, f"“{letter.title}” stopped the review clock, but it was never sent.")
    asked = InformationRequest.objects.filter(application=OuterRef("pk"), told_on__isnull=False, answered_on=None)
    for each in Application.objects.filter(scope(), ~Exists(asked), state=State.WAITING):
        yield Fault(each.case_id, -each.pk, f"The {each.name} waits for an answer, but no request is open.")


def email_never_went(scope: Scope) -> Iterator[Fault]:
    """The first release counted an email from when it was queued, and linked no event to a letter."""
    ended = ReviewPeriod.objects.filter(
        Q(application__requests__letter=OuterRef("letter")) | Q(application__decisions__letter=OuterRef("letter")),
        ended_on=OuterRef("letter__sent_on"),
    )
    witnessed = Event.objects.filter(
        letter=OuterRef("letter"), kind="letter_sent", happened_on=OuterRef("letter__sent_on")
    )
    doubtful = Delivery.objects.filter(
        scope("letter__case"),
        is_addressee=True,
        letter__stops_clock=True,
        letter__sent_on__isnull=False,
        mail__isnull=False,
    ).annotate(emailed_on=TruncDate("mail__sent_at"))
    doubtful = doubtful.filter(Q(emailed_on=None) | Q(emailed_on__gt=F("letter__sent_on")), ~Exists(witnessed))
    found = doubtful.annotate(due=Subquery(ended.values("due_on")[:1])).exclude(due=None)
    columns = ("letter__case", "letter", "letter__title", "letter__sent_on", "due", "emailed_on", "how", "sent_on")
    for case, letter, title, counted_on, due, emailed_on, how, paper_on in found.values_list(*columns):
        left_on = min(filter(None, [emailed_on, how != Delivery.How.ONLINE and paper_on]), default=None)
        if not left_on or left_on > due:
            what = f"it did not leave until {long_date(left_on)}" if left_on else "its email has not gone"
            yield Fault(
                case,
                letter,
                f"“{title}” stopped the review clock on {long_date(counted_on)}, but {what}. "
                f"The last day to tell the applicant was {long_date(due)}.",
            )


def answer_not_counted(scope: Scope) -> Iterator[Fault]:
    """The version came in after the request had left, but was keyed in before that was recorded."""
    since = Submission.objects.filter(
        Q(received_on__gt=OuterRef("told_on"))
        | Q(received_on=OuterRef("told_on"), received_on__gt=OuterRef("letter__dated")),
        application=OuterRef("application"),
        version__gt=1,
    )
    asked_about = Event.objects.filter(letter=OuterRef("letter"))  # Since then, staff are asked if it was the answer.
    waiting = InformationRequest.objects.filter(
        scope("application__case"), ~Exists(asked_about), application__state=State.WAITING, agency="", answered_on=None
    ).exclude(letter=None)
    found = waiting.annotate(came_on=Subquery(since.values("received_on")[:1])).exclude(came_on=None)
    for request in found.select_related("application"):
        assert request.told_on
        yield Fault(
            request.application.case_id,
            request.pk,
            f"The {request.application.name} waits for an answer to the request of {long_date(request.told_on)}, but "
            f"a new version came in on {long_date(request.came_on)}. If that was the answer, the review period began "
            "again that day.",
        )


def clock_miscounted(scope: Scope) -> Iterator[Fault]:
    for each in Application.objects.filter(scope(), state=State.IN_REVIEW).select_related("period"):
        period = each.clock
        due = periods.due_date(each, period.received_on, period.length, period.calendar)
        if period.ended_on:
            yield Fault(each.case_id, each.pk, f"The {each.name} is in review, but its clock has stopped.")
        elif due != period.due_on:
            yield Fault(
                each.case_id,
                each.pk,
                f"The {each.name} is shown as due on {long_date(period.due_on)}, but "
                f"{count(period.length, 'working day')} from {long_date(period.received_on)} end on {long_date(due)}.",
            )


CHECKS = (clock_stopped_by_no_letter, email_never_went, answer_not_counted, clock_miscounted)
