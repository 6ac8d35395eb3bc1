"""A maintenance agreement's life, from draft to the Register of Deeds (195-12C). An addendum has the same life."""

from datetime import date
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django_fsm import FSMField, FSMModelMixin, transition

from cases.models import Case, Document, Letter
from cases.models.append_only import Permanent

if TYPE_CHECKING:
    from permits.models.bmps.inventory import Practice
    from permits.models.bmps.recording import Recording


class State(models.TextChoices):
    DRAFT = "draft", "Draft"
    SUBMITTED = "submitted", "Submitted"
    CHANGES_NEEDED = "changes_needed", "Changes needed"
    APPROVED = "approved", "Approved, not recorded yet"
    RECORDED = "recorded", "Recorded"
    WITHDRAWN = "withdrawn", "Withdrawn"


UNAPPROVED = [State.DRAFT, State.SUBMITTED, State.CHANGES_NEEDED]
UNRECORDED = [*UNAPPROVED, State.APPROVED]


class AgreementQuerySet(models.QuerySet["Agreement"]):
    def unrecorded(self) -> "AgreementQuerySet":
        return self.filter(state__in=UNRECORDED)

    def recorded(self) -> "AgreementQuerySet":
        return self.filter(state=State.RECORDED)


class Agreement(FSMModelMixin, models.Model):
    State = State

    case = models.ForeignKey(Case, models.PROTECT, related_name="agreements")
    adds_to = models.ForeignKey("self", models.PROTECT, null=True, related_name="addenda")
    state = FSMField(choices=State.choices, default=State.DRAFT, protected=True, db_index=True)
    land_division = models.BooleanField(default=False)
    approved_on = models.DateField(null=True)

    # What the portal drafts from. An applicant who brings their own agreement may leave these empty.
    owners = models.JSONField(default=list)
    tax_keys = models.JSONField(default=list)
    legal_description = models.TextField(blank=True)
    plat = models.CharField(max_length=200, blank=True)
    responsible_name = models.CharField(max_length=200, blank=True)
    responsible_address = models.TextField(max_length=300, blank=True)
    other_terms = models.TextField(blank=True)  # In an addendum, what it adds or changes.
    drafted_by = models.CharField(max_length=200, blank=True)
    return_to = models.TextField(max_length=300, blank=True)
    maps = models.ManyToManyField(Document, related_name="+")
    drawings = models.ManyToManyField(Document, related_name="+")

    # The last PDF made to be sent, and a digest of what it was made from.
    drafted_pdf = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    drafted_from = models.CharField(max_length=64, blank=True)

    objects = AgreementQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["case"], condition=models.Q(state__in=UNRECORDED), name="one_unrecorded_agreement_at_a_time"
            ),
            models.CheckConstraint(
                name="agreement_approved_on_a_day",
                condition=Q(state__in=[State.APPROVED, State.RECORDED], approved_on__isnull=False)
                | Q(state__in=[*UNAPPROVED, State.WITHDRAWN], approved_on=None),
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("agreement", args=[self.case.number])

    @property
    def name(self) -> str:
        return "addendum" if self.adds_to_id else "maintenance agreement"

    @property
    def is_editable(self) -> bool:
        return self.state in (State.DRAFT, State.CHANGES_NEEDED)

    @property
    def version(self) -> "AgreementStep | None":
        """The last one sent in, which is what a review is about."""
        return self.steps.filter(state=State.SUBMITTED).last()

    @property
    def recording(self) -> "Recording | None":
        """In records from an earlier release, a later entry corrects an earlier one."""
        return self.recordings.filter(what="agreement").last()

    def covered(self) -> "models.QuerySet[Practice]":
        """Until it is approved, it takes in every practice on the case that no other agreement covers."""
        practices = self.case.practices.exclude(state="removed")
        return practices.filter(agreement=None if self.state in UNAPPROVED else self)

    @transition(state, source=UNRECORDED, target=State.SUBMITTED)
    def submit(self) -> None:
        """A new version needs a new approval."""
        self.approved_on = None

    @transition(state, source=State.SUBMITTED, target=State.CHANGES_NEEDED)
    def return_for_changes(self) -> None:
        pass

    @transition(state, source=State.SUBMITTED, target=State.APPROVED)
    def approve(self, on: date) -> None:
        self.approved_on = on

    @transition(state, source=[State.SUBMITTED, State.APPROVED], target=State.DRAFT)
    def reopen(self) -> None:
        self.approved_on = None

    @transition(state, source=State.APPROVED, target=State.RECORDED)
    def record(self) -> None:
        pass

    @transition(state, source=State.RECORDED, target=State.APPROVED)
    def strike_recording(self) -> None:
        pass

    @transition(state, source=UNRECORDED, target=State.WITHDRAWN)
    def withdraw(self) -> None:
        self.approved_on = None


class AgreementStep(Permanent):
    agreement = models.ForeignKey(Agreement, models.PROTECT, related_name="steps")
    state = models.CharField(max_length=20, choices=State)  # Where the step led.
    note = models.TextField(blank=True)
    unmet = models.JSONField(default=dict)  # What must change, by provision.
    documents = models.ManyToManyField(Document, related_name="agreement_steps")
    letter = models.ForeignKey(Letter, models.PROTECT, null=True, related_name="+")
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
