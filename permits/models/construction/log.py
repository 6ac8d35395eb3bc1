"""The inspection log, its repairs, and the rain that calls for it (195-8A(7), (8))."""

from datetime import date, datetime

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from cases.clock import day_of
from cases.law import local
from cases.models import Case, Document, Letter
from cases.models.append_only import Permanent
from ordinance.inspections import Rain


class LogPlace(models.Model):
    """Where the holder says that the log is kept, from a date on (195-8A(7)(b))."""

    class Place(models.TextChoices):
        PORTAL = "portal", "Here, in this portal"
        SITE = "site", "On paper at the site"
        ONLINE = "online", "On another website"

    case = models.ForeignKey(Case, models.PROTECT, related_name="log_places")
    place = models.CharField(max_length=10, choices=Place)
    address = models.CharField(max_length=500, blank=True)
    directions = models.TextField(blank=True)  # Where on the site, or the codes that open the website.
    since = models.DateField()

    class Meta:
        ordering = ["pk"]


class Rainfall(models.Model):
    """One day's rain. A later entry for the day replaces an earlier one, and a site's own outranks the village's."""

    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="rainfalls")  # Empty for the village.
    day = models.DateField(db_index=True)
    ended_at = models.DateTimeField()
    inches = models.DecimalField(max_digits=4, decimal_places=2)
    ran_off = models.BooleanField(default=True)
    note = models.CharField(max_length=200, blank=True)
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    recorded_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(name="rain_is_not_negative", condition=Q(inches__gte=0))]

    @property
    def gauge(self) -> str:
        return "Site" if self.case_id else local("Village")

    @property
    def rain(self) -> Rain:
        return Rain(self.ended_at, self.inches, self.ran_off)


class Condition(models.TextChoices):
    GOOD = "good", "Good"
    REPAIR = "repair", "Needs repair"
    FIXED = "fixed", "Fixed on the spot"
    UNUSED = "unused", "Not in use"


class Inspection(models.Model):
    class Reason(models.TextChoices):
        WEEKLY = "weekly", "Weekly"
        RAIN = "rain", "After rain"
        OTHER = "other", "Other"

    case = models.ForeignKey(Case, models.PROTECT, related_name="site_inspections")
    by_village = models.BooleanField(default=False)
    reason = models.CharField(max_length=10, choices=Reason)
    inspected_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    inspector = models.CharField(max_length=200)
    qualification = models.CharField(max_length=30, blank=True)
    credential = models.CharField(max_length=100, blank=True)
    weather = models.CharField(max_length=200, blank=True)
    phase = models.CharField(max_length=200)
    findings = models.JSONField()  # A practice's key and title, its condition and a note, for each.
    notes = models.TextField(blank=True)
    photos = models.ManyToManyField(Document, related_name="+")
    report = models.OneToOneField(Letter, models.PROTECT, null=True, related_name="+")
    fingerprint = models.CharField(max_length=64)  # Of all that was entered, to know it when a phone sends it again.
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    recorded_at = models.DateTimeField()

    class Meta:
        ordering = ["inspected_at", "pk"]
        indexes = [models.Index(fields=["case", "inspected_at"])]

    def get_absolute_url(self) -> str:
        return reverse("site_inspection", args=[self.pk])

    @property
    def title(self) -> str:
        if self.by_village:
            return local("Village inspection")
        return {"weekly": "Weekly inspection", "rain": "Rain inspection"}.get(self.reason, "Inspection")

    @property
    def is_struck(self) -> bool:
        return hasattr(self, "strike")

    @property
    def days_late(self) -> int:
        """How long it took to enter. The next day is not late: a phone may have had no signal."""
        days = (day_of(self.recorded_at) - day_of(self.inspected_at)).days
        return days if days > 1 else 0

    @property
    def needs_repairs(self) -> bool:
        return any(finding["condition"] == Condition.REPAIR for finding in self.findings)


class Strike(Permanent):
    """Marks an entry as made in error. The entry stays in the log, and counts for nothing."""

    inspection = models.OneToOneField(Inspection, models.PROTECT, related_name="strike")
    reason = models.TextField()
    struck_on = models.DateField()


class Excuse(models.Model):
    """Staff's word that a missed inspection is not held against the holder. Nothing else takes a miss away."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="excuses")
    due_on = models.DateField()
    after_rain = models.BooleanField()
    reason = models.TextField()
    excused_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="one_excuse_for_a_miss", fields=["case", "due_on", "after_rain"])]

    @property
    def miss(self) -> tuple[date, bool]:
        return self.due_on, self.after_rain


class Repair(models.Model):
    inspection = models.ForeignKey(Inspection, models.PROTECT, related_name="repairs")
    practice = models.CharField(max_length=100)
    needed = models.TextField()
    due_at = models.DateTimeField()
    awaits_report = models.BooleanField(default=False)  # Its time starts when the Village's report is sent.
    time_asked = models.TextField(blank=True)  # The holder's request for longer, until the office answers it.
    weather = models.TextField(blank=True)  # Why the office allowed longer.
    done_at = models.DateTimeField(null=True)
    done_note = models.TextField(blank=True)
    photos = models.ManyToManyField(Document, related_name="+")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["inspection"], condition=models.Q(done_at=None), name="open_repairs")]

    def __str__(self) -> str:
        return f"{self.practice}: {self.needed}"

    @property
    def case(self) -> Case:
        return self.inspection.case

    @property
    def was_late(self) -> bool:
        return self.done_at is not None and not self.awaits_report and self.done_at > self.due_at

    def is_overdue(self, now: datetime) -> bool:
        return self.done_at is None and not self.awaits_report and self.due_at < now
