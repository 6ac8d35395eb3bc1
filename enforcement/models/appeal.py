"""An appeal's life before the Board of Appeals (195-13C)."""

from collections.abc import Sequence
from datetime import date, datetime

from django.conf import settings
from django.db import models
from django_fsm import FSMField, FSMModelMixin, transition

from cases.law import local_label
from cases.models import Case, Document, Hold, Letter, Party


class State(models.TextChoices):
    RECEIVED = "received", "Received"
    FILED = "filed", "Waiting for a hearing date"
    HEARING_SET = "hearing_set", "Hearing set"
    AFFIRMED = "affirmed", "Affirmed"
    MODIFIED = "modified", "Modified"
    REVERSED = "reversed", "Reversed"
    VARIANCE = "variance", "Variance granted"
    WITHDRAWN = "withdrawn", "Withdrawn"
    RETURNED = "returned", "Returned"


PENDING = [State.FILED, State.HEARING_SET]
OPEN = [State.RECEIVED, *PENDING]
OUTCOMES = [State.AFFIRMED, State.MODIFIED, State.REVERSED, State.VARIANCE]


class AppealQuerySet(models.QuerySet["Appeal"]):
    def staying(self) -> "AppealQuerySet":
        return self.filter(state__in=PENDING, peril_on=None)


def standings() -> Sequence[tuple[str, object]]:
    return Appeal.Standing.choices


class Appeal(FSMModelMixin, models.Model):
    State = State

    class Standing(models.TextChoices):
        PARTY = "party", "The landowner, or someone else on the case"
        AGGRIEVED = "aggrieved", "Another person harmed by the decision"
        VILLAGE = "village", local_label("An officer, department or board of the Village")

    number = models.CharField(max_length=20, unique=True)
    state = FSMField(choices=State.choices, default=State.RECEIVED, protected=True, db_index=True)
    # Someone who is not on a case cannot see its letters, so staff match their appeal to one.
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="appeals")
    letter = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="appeals")
    decision = models.TextField()  # What is appealed, in words.
    grounds = models.TextField()
    seeks_variance = models.BooleanField(default=False)
    documents = models.ManyToManyField(Document, related_name="appeals")
    letters = models.ManyToManyField(Letter, related_name="about_appeals")
    filed_on = models.DateField()

    standing = models.CharField(max_length=10, choices=standings)
    name = models.CharField(max_length=200)
    address = models.TextField(max_length=300)
    phone = models.CharField(max_length=40, blank=True)
    party = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="appeals")

    hold = models.OneToOneField(Hold, models.PROTECT, null=True, related_name="+")
    peril = models.TextField(blank=True)
    peril_on = models.DateField(null=True)
    record_sent_on = models.DateField(null=True)
    hearing_at = models.DateTimeField(null=True)
    hearing_place = models.CharField(max_length=200, blank=True)
    newspaper = models.CharField(max_length=200, blank=True)
    first_published_on = models.DateField(null=True)
    last_published_on = models.DateField(null=True)

    ended_on = models.DateField(null=True)
    ruling = models.TextField(blank=True)
    findings = models.JSONField(default=list)  # A variance's, as pairs of the test and what the Board found.
    conditions = models.JSONField(default=list)
    effect = models.TextField(blank=True)  # What the outcome changed on the case.
    left_to_staff = models.BooleanField(default=False)  # The outcome needs a change that only a person can make.

    objects = AppealQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["case"], condition=models.Q(left_to_staff=True), name="appeals_left_to_staff")]

    def get_absolute_url(self) -> str:
        return f"/appeals/{self.number}/"

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING

    @property
    def stays(self) -> bool:
        return self.is_pending and self.peril_on is None

    @property
    def is_late(self) -> bool:
        return bool(self.letter and self.letter.appeal_by and self.filed_on > self.letter.appeal_by)

    @transition(state, source=State.RECEIVED, target=State.FILED)
    def file(self, case: Case, letter: Letter | None) -> None:
        """From here the decision is stayed."""
        self.case, self.letter = case, letter

    @transition(state, source=State.RECEIVED, target=State.RETURNED)
    def send_back(self, reason: str, on: date) -> None:
        """It is about no decision of this office."""
        self.ruling, self.ended_on = reason, on

    @transition(state, source=PENDING)
    def certify_peril(self, facts: str, on: date) -> None:
        """Lifts the stay. The appeal goes on."""
        self.peril, self.peril_on = facts, on

    @transition(state, source=PENDING, target=State.HEARING_SET)
    def set_hearing(self, at: datetime, place: str) -> None:
        self.hearing_at, self.hearing_place = at, place
        self.first_published_on = self.last_published_on = None

    @transition(state, source=State.HEARING_SET, target=State.AFFIRMED)
    def affirm(self) -> None:
        pass

    @transition(state, source=State.HEARING_SET, target=State.MODIFIED)
    def modify(self) -> None:
        pass

    @transition(state, source=State.HEARING_SET, target=State.REVERSED)
    def reverse(self) -> None:
        pass

    @transition(state, source=State.HEARING_SET, target=State.VARIANCE)
    def grant_variance(self, findings: list[list[str]]) -> None:
        self.findings = findings

    @transition(state, source=OPEN, target=State.WITHDRAWN)
    def withdraw(self, on: date) -> None:
        self.ended_on = on
