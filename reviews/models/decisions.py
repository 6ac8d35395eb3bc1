from django.conf import settings
from django.db import models

from cases.models import AccountEntry, Case, Letter
from cases.models.append_only import Permanent
from ordinance.screening import Need
from reviews.models.application import Application
from reviews.models.submissions import Submission


class Decision(models.Model):
    """It takes effect when the applicant is informed, not when it is written."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="decisions")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="+")
    approves = models.BooleanField()
    approval = models.JSONField(default=dict)  # A `reviews.approval.Approval`.
    letter = models.OneToOneField(Letter, models.PROTECT, null=True, related_name="decision")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    effective_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]


class Determination(Permanent):
    """Staff's finding that a requirement does or does not reach a project, whatever the thresholds say."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="determinations")
    need = models.CharField(max_length=30, choices=[(need.value, need.label) for need in Need])
    applies = models.BooleanField()
    reason = models.TextField()
    struck_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]


class Contribution(Permanent):
    """Money owed in place of practices, to be spent in the same watershed (195-10E(4))."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="contributions")
    watershed = models.CharField(max_length=100)
    entry = models.OneToOneField(AccountEntry, models.PROTECT, related_name="+")


class ReviewTime(Permanent):
    application = models.ForeignKey(Application, models.PROTECT, related_name="review_time")
    hours = models.DecimalField(max_digits=6, decimal_places=2)
    work = models.CharField(max_length=300)
    worked_on = models.DateField()
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    entry = models.OneToOneField(AccountEntry, models.PROTECT, null=True, related_name="+")
    struck_on = models.DateField(null=True)
