from django.conf import settings
from django.db import models

from cases.models import Document, Letter
from reviews.models.application import Application
from reviews.models.submissions import Submission


class Comment(models.Model):
    """A review item. The applicant sees it only through a round whose letter has been sent."""

    class Weight(models.TextChoices):
        REQUIREMENT = "requirement"
        RECOMMENDATION = "recommendation"
        OBJECTION = "objection"

    application = models.ForeignKey(Application, models.PROTECT, related_name="comments")
    number = models.PositiveIntegerField(null=True)  # Given when first sent, so deleted drafts leave no gap.
    weight = models.CharField(max_length=20, choices=Weight, default=Weight.REQUIREMENT)
    text = models.TextField()
    section = models.CharField(max_length=40, blank=True)
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    page = models.PositiveIntegerField(null=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    carried_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    follow_up = models.TextField(blank=True)  # Why it goes into the next round. Private until then.
    closed = models.BooleanField(default=False)
    reason_only = models.BooleanField(default=False)  # From a disapproval that never went. No approval carries it.
    revision = models.PositiveIntegerField(default=0)  # Shows when two reviewers changed it at once.

    class Meta:
        ordering = [models.F("number").asc(nulls_last=True), "pk"]
        constraints = [
            models.UniqueConstraint(fields=["application", "number"], name="one_comment_of_each_number"),
            models.UniqueConstraint(fields=["application", "carried_from"], name="requirement_is_carried_once"),
        ]

    @property
    def reference(self) -> str:
        place = f"{self.document.name}{f', page {self.page}' if self.page else ''}" if self.document else ""
        origin = "from the preliminary review letter" if self.carried_from_id else ""
        return "; ".join(filter(None, [self.section, place, origin]))


class CommentRound(models.Model):
    """One appearance of a comment in a letter, and the applicant's answer to it."""

    comment = models.ForeignKey(Comment, models.PROTECT, related_name="rounds")
    letter = models.ForeignKey(Letter, models.PROTECT, related_name="comment_rounds")
    follow_up = models.TextField(blank=True)
    reply = models.TextField(blank=True)
    replied_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]


class ChecklistMark(models.Model):
    class Mark(models.TextChoices):
        MET = "met", "Met"
        NOT_MET = "not_met", "Not met"
        NOT_APPLICABLE = "not_applicable", "Not applicable"

    application = models.ForeignKey(Application, models.PROTECT, related_name="marks")
    section = models.CharField(max_length=40)
    sheet = models.CharField(max_length=60, blank=True)  # Where the applicant says that it is.
    mark = models.CharField(max_length=20, choices=Mark, blank=True)
    marked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    marked_in = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["application", "section"], name="one_mark_an_item")]


class StandardText(models.Model):
    """The office's library of comments and conditions."""

    class Use(models.TextChoices):
        COMMENT = "comment", "Review comment"
        CONDITION = "condition", "Condition of approval"

    use = models.CharField(max_length=20, choices=Use)
    title = models.CharField(max_length=100)
    section = models.CharField(max_length=40, blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["use", "title"]
