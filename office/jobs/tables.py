import uuid

from django.db import models
from django.urls import reverse


class Lane(models.TextChoices):
    """Each runs one job at a time, so that an export never holds up a case file."""

    QUICK = "quick"
    LONG = "long"


class Job(models.Model):
    """One piece of heavy work, and how its latest run went. It is not a record, and its times are real ones."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    key = models.CharField(max_length=64, unique=True)  # A digest of the next two: the same request is one job.
    kind = models.CharField(max_length=200)
    arguments = models.JSONField()
    lane = models.CharField(max_length=10, choices=Lane)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    asked_by = models.BigIntegerField()  # Only to count each person's share. It gives no access.
    asked_at = models.DateTimeField()

    runner = models.CharField(max_length=32, blank=True)
    leased_until = models.DateTimeField(null=True)
    moved_at = models.DateTimeField(null=True)  # When it began, last made progress, or ended.
    stage = models.TextField(blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)

    message = models.TextField(blank=True)  # How it came out, or why it failed.
    made_from = models.CharField(max_length=64, blank=True)  # A digest of the content.
    path = models.CharField(max_length=100, blank=True)
    size = models.BigIntegerField(default=0)
    kept_until = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lane"], condition=models.Q(state="running"), name="one_job_in_a_lane")
        ]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_under_way(self) -> bool:
        return self.state in UNDER_WAY


UNDER_WAY = (Job.State.WAITING, Job.State.RUNNING)
