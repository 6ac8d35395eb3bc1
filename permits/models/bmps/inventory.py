from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django_fsm import FSMField, FSMModelMixin, transition

from cases.law import law
from cases.models import Case, Party
from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part
from ordinance.agreements import Siting, schedule
from ordinance.law import Entry
from permits.models.bmps.agreement import Agreement
from permits.models.permit import Permit


class PracticeQuerySet(IndexedQuerySet["Practice"]):
    def in_service(self) -> "PracticeQuerySet":
        return self.filter(state=Practice.State.IN_SERVICE)

    def inspection_due(self, by: date) -> "PracticeQuerySet":
        return self.in_service().filter(next_inspection_on__lte=by)


class Practice(FSMModelMixin, Indexed):
    """One permanent stormwater BMP."""

    class State(models.TextChoices):
        PLANNED = "planned", "Not handed over yet"
        IN_SERVICE = "in_service", "In service"
        REMOVED = "removed", "Removed"

    case = models.ForeignKey(Case, models.PROTECT, related_name="practices")
    number = models.CharField(max_length=20, unique=True)
    state = FSMField(max_length=20, choices=State.choices, default=State.PLANNED, protected=True, db_index=True)
    permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="practices")
    agreement = models.ForeignKey(Agreement, models.PROTECT, null=True, related_name="practices")
    older_agreement = models.CharField(max_length=200, blank=True)  # One recorded before the portal was in use.

    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=30)
    location = models.CharField(max_length=300)
    tax_keys = models.JSONField(default=list)  # The land that answers for it. Empty means the whole site.
    drainage_sq_ft = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    design = models.TextField(blank=True)
    extra_upkeep = models.TextField(blank=True)
    access_ft = models.DecimalField(max_digits=14, decimal_places=4, null=True)
    shared = models.BooleanField(default=False)
    on_outlot = models.BooleanField(default=False)
    well_fed = models.BooleanField(default=False)
    plantings = models.BooleanField(default=False)

    inspect_every_months = models.PositiveSmallIntegerField(default=12)  # The ordinance sets no interval.
    next_inspection_on = models.DateField(null=True)
    reminded_for = models.DateField(null=True)
    repair_cases = models.ManyToManyField(Case, related_name="practices_repaired")

    objects = PracticeQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="only_practices_in_service_are_inspected",
                condition=Q(state="in_service", next_inspection_on__isnull=False)
                | Q(state__in=["planned", "removed"], next_inspection_on=None),
            )
        ]
        indexes = [models.Index(fields=["state", "next_inspection_on", "id"])]

    def __str__(self) -> str:
        return f"{self.name} ({self.number})"

    def get_absolute_url(self) -> str:
        return reverse("practice", args=[self.number])

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [
            Line(Part.NUMBERS, cls.objects.all(), "number", "BMP"),
            Line(Part.DETAILS, cls.objects.all(), "name", "BMP", is_name=True),
            Line(Part.DETAILS, cls.objects.all(), "location", "BMP at", is_name=True),
            Line(Part.DETAILS, cls.objects.all(), "tax_keys", "BMP's tax key"),
        ]

    @property
    def in_service(self) -> bool:
        return self.state == self.State.IN_SERVICE

    @property
    def kind_entry(self) -> Entry:
        kinds = law().lists["practice_kinds"]
        return kinds.get(self.kind, kinds["other"])

    @property
    def siting(self) -> Siting:
        return Siting(self.name, self.access_ft, self.shared, self.on_outlot, self.well_fed)

    @property
    def schedule(self) -> list[Entry]:
        return schedule(self.kind_entry.key, law(), plantings=self.plantings)

    @property
    def land(self) -> list[str]:
        return self.tax_keys or self.case.tax_keys

    @property
    def responsible(self) -> "Responsibility | None":
        """Nobody until it is handed over: the permit holder answers for it till then (195-12D)."""
        return next(reversed(list(self.responsibilities.all())), None)

    @property
    def recorded_agreement(self) -> str:
        recording = self.agreement.recording if self.agreement else None
        return f"Document {recording.document_number}" if recording else self.older_agreement

    @transition(state, source=State.PLANNED, target=State.IN_SERVICE)
    def put_in_service(self, inspect_on: date) -> None:
        self.next_inspection_on = inspect_on

    @transition(state, source=State.IN_SERVICE, target=State.PLANNED)
    def hand_back(self) -> None:
        """Its permit was terminated by mistake."""
        self.next_inspection_on = None

    @transition(state, source=[State.PLANNED, State.IN_SERVICE], target=State.REMOVED)
    def remove(self) -> None:
        self.next_inspection_on = None

    @transition(state, source=State.REMOVED, target=State.PLANNED)
    def restore(self) -> None:
        """It was removed by mistake."""


class Responsibility(Indexed):
    """Who maintains a practice, from a date until the next row's."""

    practice = models.ForeignKey(Practice, models.PROTECT, related_name="responsibilities")
    party = models.ForeignKey(Party, models.PROTECT, null=True, related_name="+")  # If they are on the case.
    name = models.CharField(max_length=200)
    address = models.TextField(max_length=300)
    phone = models.CharField(max_length=40, blank=True)
    note = models.TextField(blank=True)
    started_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    objects = IndexedQuerySet["Responsibility"].as_manager()
    case_key = "practice__case_id"

    class Meta:
        ordering = ["started_on", "pk"]

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [
            Line(Part.DETAILS, cls.objects.all(), "name", "Responsible for a BMP", is_name=True),
            Line(Part.DETAILS, cls.objects.all(), "address", "Responsible party's address"),
            Line(Part.PHONES, cls.objects.all(), "phone", "Responsible party's phone"),
        ]

    @property
    def on_case(self) -> Party | None:
        return self.party if self.party and not self.party.ended_on else None
