"""The start and end of work, the notices between, and the dated duties."""

from datetime import date

from django.db import models
from django.db.models import F, Q

from cases.law import law
from cases.models import Case, Event
from ordinance.law import Entry
from permits.models.permit import Permit


class Work(models.Model):
    """A stretch of work under a permit. There is a second only if a stabilized site is opened up again."""

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="stretches")
    log_required = models.BooleanField()
    log_from = models.DateField(null=True)  # If the office required the log only after work began.
    start_on = models.DateField()
    notified_on = models.DateField(null=True)  # Empty if the office found the work under way.
    earliest_on = models.DateField(null=True)  # The first day that the notice allowed.
    resumed = models.BooleanField(default=False)
    stabilized_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="work_stabilized_after_its_start",
                condition=Q(stabilized_on=None) | Q(stabilized_on__gte=F("start_on")),
            ),
            models.CheckConstraint(
                name="start_notice_allows_a_day",
                condition=Q(notified_on=None, earliest_on=None)
                | Q(notified_on__isnull=False, earliest_on__isnull=False),
            ),
            models.UniqueConstraint(name="one_start_for_a_permit", fields=["permit"], condition=Q(resumed=False)),
        ]

    @property
    def lacks_notice(self) -> bool:
        return not self.resumed and (self.earliest_on is None or self.start_on < self.earliest_on)


class NoticePoint(models.Model):
    """A step that the office wants to hear of beforehand, so that it can inspect (195-8A(4))."""

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="notice_points")
    step = models.CharField(max_length=200)
    working_days = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["pk"]


class SiteNotice(models.Model):
    """Something that the holder told the office. It stays on the queue until staff answer it."""

    class Kind(models.TextChoices):
        FINISHED = "finished", "Stormwater practice finished"
        POINT = "point", "Step coming up"
        DRAIN_TILE = "drain_tile", "Drain tile uncovered"
        STABILIZED = "stabilized", "Ready for the stabilization check"

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="site_notices")
    kind = models.CharField(max_length=20, choices=Kind)
    point = models.ForeignKey(NoticePoint, models.PROTECT, null=True, related_name="notices")
    what = models.TextField()
    happens_on = models.DateField()
    notified_on = models.DateField()
    late = models.BooleanField(default=False)
    event = models.OneToOneField(Event, models.PROTECT, related_name="+")
    answered_on = models.DateField(null=True)
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["permit"], condition=models.Q(answered_on=None), name="open_site_notices")]

    @property
    def case(self) -> Case:
        return self.permit.case


class Duty(models.Model):
    """One running clock of 195-9C, such as a particular stockpile's."""

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="site_duties")
    kind = models.CharField(max_length=30)
    where = models.CharField(max_length=200, blank=True)
    began_on = models.DateField()
    due_on = models.DateField(null=True)
    done_on = models.DateField(null=True)
    done_note = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="duty_done_after_it_began", condition=Q(done_on=None) | Q(done_on__gte=F("began_on"))
            )
        ]
        indexes = [models.Index(fields=["permit"], condition=models.Q(done_on=None), name="open_duties")]

    def __str__(self) -> str:
        return f"{self.entry.title}: {self.where}" if self.where else self.entry.title

    @property
    def case(self) -> Case:
        return self.permit.case

    @property
    def entry(self) -> Entry:
        return law().lists["site_duties"][self.kind]

    def is_overdue(self, today: date) -> bool:
        return not self.done_on and self.due_on is not None and self.due_on < today
