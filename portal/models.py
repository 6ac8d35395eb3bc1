from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """A form that has been acted on, so that a double click or a resend does not act twice."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    led_to = models.CharField(max_length=300)
    sent_at = models.DateTimeField(default=timezone.now)


class OpenPage(models.Model):
    """What a page that may still be open last saved, so that it can tell its own changes from other people's."""

    key = models.CharField(max_length=64, primary_key=True)
    marks = models.TextField()
    saved_at = models.DateTimeField(db_index=True)
