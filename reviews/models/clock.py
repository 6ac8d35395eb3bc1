from datetime import date

from django.db import models
from django.db.models import F, Q

from cases.formatting import count
from cases.models import Letter
from ordinance.working_days import WorkingCalendar
from reviews.models.application import Application


class ReviewPeriod(models.Model):
    """One run of the clock. It keeps the calendar it was counted on, so no setting can move it unseen."""

    class EndedBy(models.TextChoices):
        REQUEST = "request", "Information requested"
        DECISION = "decision", "Decision sent"
        LAPSE = "lapse", "Time ran out"
        WITHDRAWAL = "withdrawal", "Withdrawn"

    application = models.ForeignKey(Application, models.PROTECT, related_name="periods")
    received_on = models.DateField()
    length = models.PositiveIntegerField()
    section = models.CharField(max_length=30)
    due_on = models.DateField()
    open_weekdays = models.JSONField()
    holidays = models.JSONField()
    ended_on = models.DateField(null=True)
    ended_by = models.CharField(max_length=20, choices=EndedBy, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(condition=Q(due_on__gte=F("received_on")), name="period_is_due_after_receipt"),
            models.CheckConstraint(
                condition=Q(ended_on=None, ended_by="")
                | (Q(ended_on__isnull=False, ended_on__gte=F("received_on")) & ~Q(ended_by="")),
                name="period_ends_on_a_day_for_a_reason",
            ),
            models.UniqueConstraint(fields=["application"], condition=Q(ended_on=None), name="one_running_period"),
        ]

    @property
    def calendar(self) -> WorkingCalendar:
        holidays = {date.fromisoformat(day): name for day, name in self.holidays.items()}
        return WorkingCalendar(holidays, frozenset(self.open_weekdays))

    def days_left(self, today: date) -> int:
        return self.calendar.working_days_left(today, self.due_on)

    def time_left(self, today: date) -> str:
        if left := self.days_left(today):
            return f"{count(left, 'working day')} left"
        # An extension can end on a day that the office is closed.
        return "Due today" if self.due_on == today else "No working days left"

    @property
    def is_extended(self) -> bool:
        return self.due_on > self.calendar.add_working_days(self.received_on, self.length)


class InformationRequest(models.Model):
    application = models.ForeignKey(Application, models.PROTECT, related_name="requests")
    agency = models.CharField(max_length=200, blank=True)  # Empty when the applicant is asked.
    text = models.TextField(blank=True)
    letter = models.OneToOneField(Letter, models.PROTECT, null=True, related_name="request")
    told_on = models.DateField(null=True)  # The day the applicant was informed, which stops the clock.
    answered_on = models.DateField(null=True)
    version = models.PositiveIntegerField(default=1)  # Of the application, when this was written.

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(answered_on=None) | Q(told_on__isnull=False, answered_on__gte=F("told_on")),
                name="request_is_answered_after_it_is_sent",
            )
        ]
