"""Inspections and repairs after a permit has ended (195-12B(7), (8))."""

from collections.abc import Sequence
from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Q
from django_fsm import FSMField, FSMModelMixin, transition

from cases.law import local_label
from cases.models import Case, Document, Letter
from permits.models.bmps.charges import SpecialCharge
from permits.models.bmps.inventory import Practice, Responsibility


class State(models.TextChoices):
    WAITING = "waiting", "Waiting for the owner"
    ANSWERED = "answered", "Waiting for our review"
    DONE = "done", "Done"
    DONE_BY_VILLAGE = "done_by_village", local_label("Done by the Village")
    WITHDRAWN = "withdrawn", "Withdrawn"


OPEN = [State.WAITING, State.ANSWERED]


class NoticeQuerySet(models.QuerySet["UpkeepNotice"]):
    def open(self) -> "NoticeQuerySet":
        return self.filter(state__in=OPEN)

    def overdue(self, today: date) -> "NoticeQuerySet":
        return self.filter(state=State.WAITING, due_on__lt=today, letter__sent_on__isnull=False)


def notice_states() -> Sequence[tuple[str, object]]:
    return State.choices


class UpkeepNotice(FSMModelMixin, models.Model):
    """A written demand for a professional's inspection report, for repairs, or for both."""

    State = State

    practice = models.ForeignKey(Practice, models.PROTECT, related_name="notices")
    state = FSMField(choices=notice_states, default=State.WAITING, protected=True, db_index=True)
    needs_report = models.BooleanField()
    repairs = models.TextField(blank=True)
    issued_on = models.DateField()
    due_on = models.DateField()
    sent_to = models.ForeignKey(Responsibility, models.PROTECT, related_name="+")
    letter = models.ForeignKey(Letter, models.PROTECT, related_name="+")  # The latest, which names the due date.
    work_refused = models.BooleanField(default=False)
    reminded_for = models.DateField(null=True)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    @property
    def case(self) -> Case:
        return self.practice.case

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def title(self) -> str:
        if not self.needs_report:
            return "Repairs"
        return "Inspection report and repairs" if self.repairs else "Inspection report"

    @transition(state, source=OPEN, target=State.ANSWERED)
    def answer(self) -> None:
        pass

    @transition(state, source=OPEN, target=State.WAITING)
    def send_again(self, due_on: date) -> None:
        self.due_on = due_on

    @transition(state, source=OPEN, target=State.DONE)
    def accept(self) -> None:
        pass

    @transition(state, source=OPEN, target=State.DONE_BY_VILLAGE)
    def take_over(self) -> None:
        pass

    @transition(state, source=OPEN, target=State.WITHDRAWN)
    def withdraw(self) -> None:
        pass

    @transition(
        state, source=[State.ANSWERED, State.DONE, State.DONE_BY_VILLAGE, State.WITHDRAWN], target=State.WAITING
    )
    def reopen(self) -> None:
        """What answered or closed it was entered by mistake."""


def entry_kinds() -> Sequence[tuple[str, object]]:
    return UpkeepEntry.Kind.choices


class UpkeepEntry(models.Model):
    """One line of a practice's history."""

    class Kind(models.TextChoices):
        PASSED = "passed", "Inspected: in good order"
        FAILED = "failed", "Inspected: needs work"
        NOTICE = "notice", "Notice issued"
        REPORT = "report", "Owner's inspection report"
        REPAIRED = "repaired", "Owner reports the work done"
        ACCEPTED = "accepted", "Accepted"
        REFUSED = "refused", "Not accepted"
        WITHDRAWN = "withdrawn", "Notice withdrawn"
        VILLAGE_WORK = "village_work", local_label("Work by the Village")

    practice = models.ForeignKey(Practice, models.PROTECT, related_name="history")
    notice = models.ForeignKey(UpkeepNotice, models.PROTECT, null=True, related_name="entries")
    responsible = models.ForeignKey(Responsibility, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=entry_kinds)
    person = models.CharField(max_length=200, blank=True)  # Who inspected, or did the work.
    note = models.TextField(blank=True)
    documents = models.ManyToManyField(Document, related_name="+")
    letter = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["happened_on", "pk"]


class VillageWork(models.Model):
    """What one job cost the Village, and the charge that recovers it."""

    entry = models.OneToOneField(UpkeepEntry, models.PROTECT, related_name="work")
    cents = models.BigIntegerField()
    charge = models.ForeignKey(SpecialCharge, models.PROTECT, null=True, related_name="work")

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(name="upkeep_cost_is_not_negative", condition=Q(cents__gte=0))]

    @property
    def case(self) -> Case:
        return self.entry.practice.case

    @property
    def is_chargeable(self) -> bool:
        """Only work that followed a notice, and only once."""
        return bool(self.cents and self.entry.notice_id) and (not self.charge or self.charge.is_canceled)
