from django.conf import settings
from django.db import models

from cases.models.case import Case


class Mail(models.Model):
    """One email, committed with its cause and sent afterwards."""

    class State(models.TextChoices):
        QUEUED = "queued"
        SENT = "sent"
        CANCELED = "canceled"

    class Stop(models.TextChoices):
        """Why a queued mail is not tried again until someone asks."""

        READER = "reader"  # The server refused this address or this message.
        SENDER = "sender"  # It refused the office: its sign-in, or the address that it sends from.
        UNANSWERED = "unanswered"  # It was given the message, and may have delivered it.

    key = models.CharField(max_length=120, unique=True, null=True)
    message_id = models.CharField(max_length=120)
    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="mail")
    # With a case, this user's access to it is checked again just before sending.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    for_staff = models.BooleanField(default=False)
    letter = models.ForeignKey("cases.Letter", models.PROTECT, null=True, related_name="mail")
    carries_secret = models.BooleanField(default=False)
    true_through = models.DateField(null=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    queued_at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    next_try_at = models.DateTimeField(null=True)  # Real time.
    leased_until = models.DateTimeField(null=True)  # Real time.
    error = models.TextField(blank=True)
    stop = models.CharField(max_length=10, choices=Stop, blank=True, default="", db_default="")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["state"])]
