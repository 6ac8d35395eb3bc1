"""The stored copy of each standing, with the columns that lists filter and sort by. All of it can be made again."""

from datetime import UTC, datetime

from django.db import models

from cases.models import Case
from permits.models import Permit
from reviews.models import Application

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class StoredStanding(models.Model):
    """Every case has one from when it is made. It is true from `worked_at` until `good_until`, for its `edition`."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="stored_standing")
    status = models.CharField(max_length=20, default="none")
    rank = models.PositiveSmallIntegerField(default=0)
    is_busy = models.BooleanField(default=False)  # Something is open that a setting could bear on.
    is_suspected = models.BooleanField(default=False)  # Its site has a possible violation.
    content = models.TextField(blank=True)
    edition = models.CharField(max_length=16, blank=True)
    worked_at = models.DateTimeField(default=LONG_AGO)
    good_until = models.DateTimeField(null=True, default=LONG_AGO)

    class Meta:
        indexes = [
            models.Index(fields=["status", "case"], name="standings_by_status"),
            models.Index(fields=["rank", "case"], name="standings_by_rank"),
            models.Index(fields=["case"], condition=models.Q(is_busy=True), name="busy_standings"),
            models.Index(fields=["edition"], name="standings_by_edition"),
            models.Index(fields=["worked_at"], name="standings_by_start"),
            models.Index(fields=["good_until"], name="standings_by_end"),
        ]


class PermitStanding(models.Model):
    permit = models.OneToOneField(Permit, models.CASCADE, primary_key=True, related_name="stored_standing")
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    state = models.CharField(max_length=20)
    status = models.CharField(max_length=20)
    rank = models.PositiveSmallIntegerField()
    may_work = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(fields=["state", "permit"], name="permits_by_state_in_law"),
            models.Index(fields=["status", "permit"], name="permits_by_status"),
            models.Index(fields=["rank", "permit"], name="permits_by_rank"),
        ]


class ApplicationStanding(models.Model):
    application = models.OneToOneField(Application, models.CASCADE, primary_key=True, related_name="stored_standing")
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    state = models.CharField(max_length=20)
    status = models.CharField(max_length=20)

    class Meta:
        indexes = [models.Index(fields=["state", "case"], name="applications_by_state_in_law")]


class StoredTask(models.Model):
    """Enough to choose and order Today's rows. The words are in the standing."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    key = models.CharField(max_length=60, db_index=True)
    place = models.CharField(max_length=10, db_index=True)
    order = models.IntegerField()
    for_all = models.BooleanField()
    assignee = models.BigIntegerField(null=True)
