"""The design summary: drafts, what was filed, and what the office makes of it."""

from decimal import Decimal
from functools import cached_property

from django.conf import settings
from django.db import models
from pydantic import TypeAdapter

from cases.models import Case
from cases.models.append_only import Permanent
from ordinance.design.findings import Check
from ordinance.design.rows import STORMS
from ordinance.design.summary import Summary
from reviews.models.application import Application
from reviews.models.comments import Comment

CHECKS = TypeAdapter(list[Check])


class DesignDraft(models.Model):
    """Figures not filed yet. The applicant's side has one and staff have their own, and neither sees the other's."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="design_drafts")
    by_staff = models.BooleanField()
    typed = models.JSONField(default=dict)  # By table: exactly what was typed, readable or not.
    started_from = models.ForeignKey("reviews.DesignSummary", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "by_staff"], name="one_design_draft_a_side")]


class DesignSummary(Permanent):
    """Figures on the record, with the answers that they were given. An application's latest one stands."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="design_summaries")
    version = models.PositiveIntegerField()  # Of the application, when these figures came.
    figures = models.JSONField()
    stored_checks = models.JSONField()
    entered_by_staff = models.BooleanField()
    received_on = models.DateField()

    class Meta:
        ordering = ["pk"]

    @cached_property
    def summary(self) -> Summary:
        return Summary.model_validate(self.figures)

    @cached_property
    def checks(self) -> list[Check]:
        return CHECKS.validate_python(self.stored_checks)


class DesignMark(models.Model):
    """What a reviewer did about a miss. It counts only while the required and given values stay the same."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="design_marks")
    key = models.TextField()
    required = models.TextField()
    given = models.TextField()
    comment = models.OneToOneField(Comment, models.CASCADE, null=True, related_name="+")
    accepted_because = models.TextField(blank=True)  # Why it is the maximum extent practicable.
    marked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]


class StricterValues(Permanent):
    """What the office requires of one site beyond the ordinance (195-10D(7)). A case's latest row stands."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="stricter_values")
    stored_values = models.JSONField()
    reason = models.TextField()
    set_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    set_on = models.DateField()

    class Meta:
        ordering = ["pk"]

    @property
    def values(self) -> dict[str, Decimal]:
        return {key: Decimal(value) for key, value in self.stored_values.items()}


class ReleaseRate(models.Model):
    """Cfs an acre, approved by the Village Board for a watershed (195-10D(1)(b))."""

    watershed = models.CharField(max_length=40, unique=True)
    rate_1 = models.DecimalField(max_digits=8, decimal_places=4, null=True)
    rate_2 = models.DecimalField(max_digits=8, decimal_places=4, null=True)
    rate_10 = models.DecimalField(max_digits=8, decimal_places=4, null=True)
    rate_100 = models.DecimalField(max_digits=8, decimal_places=4, null=True)
    approved_on = models.DateField()

    class Meta:
        ordering = ["watershed"]

    @property
    def by_storm(self) -> dict[int, Decimal]:
        return {years: rate for years in STORMS if (rate := getattr(self, f"rate_{years}")) is not None}
