"""A permit's life, from approval to the termination letter (195-8B)."""

from datetime import date

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django_fsm import FSMField, FSMModelMixin, transition

from cases.models import Case, Document, Letter
from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part


def assurance_owed(required_cents: int | None, held_cents: int) -> int:
    return max((required_cents or 0) - held_cents, 0)


class PermitQuerySet(IndexedQuerySet["Permit"]):
    def past_expiry(self, today: date) -> "PermitQuerySet":
        return self.filter(state=Permit.State.ACTIVE, expires_on__lt=today)


class Permit(FSMModelMixin, Indexed):
    class State(models.TextChoices):
        APPROVED = "approved", "Approved, not issued yet"
        ACTIVE = "active", "In force"
        EXPIRED = "expired", "Expired"
        REVOKED = "revoked", "Revoked"
        TERMINATED = "terminated", "Terminated"
        VOID = "void", "Void"

    case = models.ForeignKey(Case, models.PROTECT, related_name="permits")
    number = models.CharField(max_length=30, unique=True)
    state = FSMField(choices=State.choices, default=State.APPROVED, protected=True, db_index=True)
    deemed = models.BooleanField(default=False)
    first_phase = models.ForeignKey("self", models.PROTECT, null=True, related_name="later_phases")
    phase = models.CharField(max_length=60, blank=True)
    work = models.TextField()
    plans = models.ManyToManyField(Document, related_name="permits")
    special_conditions = models.JSONField(default=list)
    engineer_waived = models.BooleanField(default=False)
    has_stormwater_plan = models.BooleanField(default=False)
    impervious_allowance_sq_ft = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    assurance_cents = models.BigIntegerField(null=True)  # Zero means none is required; empty, not decided yet.
    estimate_cents = models.BigIntegerField(null=True)
    approved_on = models.DateField()
    issued_on = models.DateField(null=True)
    expires_on = models.DateField(null=True)
    reminded = models.CharField(max_length=20, blank=True)  # The expiry date and stage of the last reminder.
    ended_on = models.DateField(null=True)

    objects = PermitQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="permit_in_force_was_issued",
                condition=~Q(state__in=["active", "expired", "revoked", "terminated"], issued_on=None),
            ),
            models.CheckConstraint(
                name="open_permit_has_no_end",
                condition=~Q(state__in=["approved", "active", "expired", "revoked"]) | Q(ended_on=None),
            ),
        ]
        indexes = [
            models.Index(fields=["case", "state"]),
            models.Index(fields=["issued_on", "id"]),
            models.Index(fields=["expires_on", "id"]),
            models.Index(fields=["impervious_allowance_sq_ft"]),
        ]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("permit", args=[self.number])

    def letters_of(self, *kinds: str) -> models.QuerySet[Letter]:
        return Letter.objects.about(self).filter(kind__in=kinds, canceled=False)

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [Line(Part.NUMBERS, cls.objects.all(), "number", "Permit")]

    @property
    def name(self) -> str:
        return f"Permit {self.number}{f' ({self.phase})' if self.phase else ''}"

    @property
    def held_cents(self) -> int:
        return sum(entry.cents for entry in self.assurance_entries.all())

    @property
    def assurance_owed_cents(self) -> int:
        return assurance_owed(self.assurance_cents, self.held_cents) if self.is_open else 0

    @property
    def is_open(self) -> bool:
        return self.state not in (self.State.TERMINATED, self.State.VOID)

    @property
    def can_close_out(self) -> bool:
        return self.state in (self.State.ACTIVE, self.State.EXPIRED, self.State.REVOKED)

    @transition(state, source=State.APPROVED, target=State.ACTIVE)
    def issue(self, on: date) -> None:
        self.issued_on = on

    @transition(state, source=State.ACTIVE, target=State.APPROVED)
    def take_back(self) -> None:
        """It was issued by mistake."""
        self.issued_on = None

    @transition(state, source=State.ACTIVE, target=State.EXPIRED)
    def expire(self) -> None:
        """Upkeep and the assurance go on, and the site can still be closed out."""

    @transition(state, source=State.EXPIRED, target=State.ACTIVE)
    def renew(self) -> None:
        """An amendment has moved the expiry date."""

    @transition(state, source=[State.ACTIVE, State.EXPIRED], target=State.REVOKED)
    def revoke(self) -> None:
        """As with expiry, the duties go on (195-13B(3))."""

    @transition(state, source=State.REVOKED, target=State.ACTIVE)
    def reinstate(self) -> None:
        pass

    @transition(state, source=[State.ACTIVE, State.EXPIRED, State.REVOKED], target=State.TERMINATED)
    def terminate(self, on: date) -> None:
        self.ended_on = on

    @transition(state, source=State.TERMINATED, target=State.ACTIVE)
    def reopen(self) -> None:
        """It was terminated by mistake."""
        self.ended_on = None

    @transition(state, source=[State.APPROVED, State.ACTIVE, State.EXPIRED], target=State.VOID)
    def void(self, on: date) -> None:
        self.ended_on = on

    @transition(state, source=State.VOID, target=State.APPROVED)
    def restore(self) -> None:
        """The decision on appeal that voided it has been undone."""
        self.issued_on = self.ended_on = None
