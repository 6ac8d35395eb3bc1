"""An appeal's life before the Board of Appeals (195-13C)."""

from collections.abc import Sequence
from datetime import date, datetime

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django_fsm import RETURN_VALUE, FSMField, FSMModelMixin, transition

from cases.law import local_label
from cases.models import Case, Document, Hold, Letter, Party
from permits.models import Permit
from reviews.models import Application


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
    OVERTURNED = "overturned", "Overturned by a court"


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
    # The grant that someone outside the case opposes. A holder appeals only its conditions, so has neither.
    application = models.ForeignKey(Application, models.PROTECT, null=True, related_name="+")
    permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="+")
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
    sets_aside = models.BooleanField(default=False)  # The decision appealed from falls.
    due_on = models.DateField(null=True)  # The Board's new date to comply.
    ground_disturbed = models.BooleanField(default=False)  # Staff's word, where no start of work is on record.
    court_on = models.DateField(null=True)
    court_order = models.TextField(blank=True)
    effect = models.TextField(blank=True)  # What the outcome changed on the case.
    left_to_staff = models.BooleanField(default=False)  # The outcome needs a change that only a person can make.

    objects = AppealQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="filed_appeal_has_a_case", condition=~Q(state__in=[*PENDING, *OUTCOMES], case=None)
            ),
            models.CheckConstraint(
                name="appeal_ends_on_a_day",
                condition=Q(state__in=OPEN, ended_on=None) | (~Q(state__in=OPEN) & Q(ended_on__isnull=False)),
            ),
            models.CheckConstraint(
                name="board_decides_after_a_hearing",
                condition=~Q(state__in=[State.HEARING_SET, *OUTCOMES], hearing_at=None),
            ),
        ]
        indexes = [models.Index(fields=["case"], condition=models.Q(left_to_staff=True), name="appeals_left_to_staff")]

    def get_absolute_url(self) -> str:
        return reverse("appeal", args=[self.number])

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
    def is_decided(self) -> bool:
        return self.state in OUTCOMES

    @property
    def opposes_a_grant(self) -> bool:
        return bool(self.application_id or self.permit_id)

    @property
    def is_late(self) -> bool:
        return bool(self.letter and self.letter.appeal_by and self.filed_on > self.letter.appeal_by)

    @transition(state, source=State.RECEIVED, target=State.FILED)
    def file(self, case: Case) -> None:
        """From here the decision is stayed."""
        self.case = case

    @transition(state, source=PENDING, target=State.RECEIVED)
    def unmatch(self) -> None:
        """It was put on the wrong case."""
        self.case = self.letter = self.application = self.permit = self.hold = None
        self.hearing_at = self.record_sent_on = self.first_published_on = self.last_published_on = None
        self.peril, self.peril_on = "", None
        if self.party_id:
            self.party = self.user = None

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
        self.ended_on, self.effect = on, ""

    @transition(state, source=OUTCOMES, target=State.OVERTURNED)
    def overturn(self, order: str, on: date) -> None:
        self.court_order, self.court_on = order, on

    @transition(state, source=OUTCOMES, target=State.FILED)
    def remand(self, order: str, on: date) -> None:
        """A court sends it back to be heard again, so the stay begins again."""
        self.court_order, self.court_on = order, on
        self.hearing_at = self.record_sent_on = self.first_published_on = self.last_published_on = None
        self._forget_the_end()

    @transition(
        state,
        source=[*OUTCOMES, State.OVERTURNED, State.WITHDRAWN, State.RETURNED],
        target=RETURN_VALUE(State.RECEIVED, State.FILED, State.HEARING_SET),
    )
    def reopen(self) -> str:
        """Its end was recorded wrongly."""
        self._forget_the_end()
        return State.HEARING_SET if self.hearing_at else State.FILED if self.case_id else State.RECEIVED

    def _forget_the_end(self) -> None:
        self.ended_on, self.ruling, self.findings, self.conditions, self.effect = None, "", [], [], ""
        self.sets_aside, self.due_on, self.left_to_staff = False, None, False


class ConsequenceQuerySet(models.QuerySet["Consequence"]):
    def taking_permits(self) -> "ConsequenceQuerySet":
        return self.filter(kind__in=[Consequence.Kind.PERMIT_TAKEN, Consequence.Kind.PERMIT_FELL], undone_on=None)


class Consequence(models.Model):
    """One change that a decision on an appeal made, kept so that a court or a correction can undo it."""

    class Kind(models.TextChoices):
        GRANT_REVERSED = "grant_reversed", "Grant reversed"
        PERMIT_TAKEN = "permit_taken", "Permit voided or revoked"
        APPROVED = "approved", "Application approved"
        PERMIT_FELL = "permit_fell", "Permit lost with the decision that granted it"
        ORDER_LIFTED = "order_lifted", "Order lifted"
        ORDER_CHANGED = "order_changed", "Order changed"
        DATES_CHANGED = "dates_changed", "Dates to comply changed"
        DISMISSED = "dismissed", "Violation dismissed"
        WORK_SET_ASIDE = "work_set_aside", "Emergency work set aside"
        CHARGES_CANCELED = "charges_canceled", "Charges canceled"

    appeal = models.ForeignKey(Appeal, models.PROTECT, related_name="consequences")
    kind = models.CharField(max_length=20, choices=Kind)
    application = models.ForeignKey(Application, models.PROTECT, null=True, related_name="+")
    permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="+")
    order = models.ForeignKey("enforcement.Order", models.PROTECT, null=True, related_name="+")
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    happened_on = models.DateField()
    undone_on = models.DateField(null=True)

    objects = ConsequenceQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
