from functools import cached_property

from django.conf import settings
from django.db import models

from cases.models import Document
from cases.models.append_only import Permanent
from reviews.answers import Answers
from reviews.models.application import Application


class WorkingCopy(models.Model):
    """Changes not sent yet. The applicant's side has one, and staff keying in paper have their own."""

    application = models.ForeignKey(Application, models.PROTECT, related_name="working_copies")
    by_staff = models.BooleanField()
    changes = models.JSONField(default=dict)
    typed = models.JSONField(default=dict)  # By step: exactly what was typed, where it is not valid yet.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "by_staff"], name="one_working_copy_a_side")]


class Submission(Permanent):
    """A frozen version, with who signed it and what they saw."""

    class Method(models.TextChoices):
        ONLINE = "online", "Signed online"
        IN_PERSON = "in_person", "Signed in person, on the preparer's device"
        SIGNED_FORM = "signed_form", "Signed form, uploaded"
        PAPER = "paper", "On paper"

    application = models.ForeignKey(Application, models.PROTECT, related_name="submissions")
    version = models.PositiveIntegerField()
    stored_answers = models.JSONField()
    documents = models.ManyToManyField(Document, related_name="submissions")
    summary = models.JSONField()  # The answers as they were shown: [[heading, [[label, text], ...]], ...].
    findings = models.JSONField()  # The screening's reasons on that day: [[section, text], ...].
    relies_on_parent_plan = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    received_on = models.DateField()
    recorded_at = models.DateTimeField()
    filed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    method = models.CharField(max_length=20, choices=Method)
    signer = models.CharField(max_length=200, blank=True)
    capacity = models.CharField(max_length=200, blank=True)
    signed_on = models.DateField(null=True)
    statement = models.TextField(blank=True)
    signed_forms = models.ManyToManyField(Document, related_name="+")

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["application", "version"], name="one_of_each_version")]

    @cached_property
    def answers(self) -> Answers:
        return Answers.model_validate(self.stored_answers)
