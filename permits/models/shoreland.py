"""A shoreland permit's life. With treated surfaces, it waits for a recorded instrument (316-40B(3))."""

from datetime import date

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django_fsm import RETURN_VALUE, FSMField, FSMModelMixin, transition

from cases.models import Case, Document, Letter
from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part


class ShorelandPermit(FSMModelMixin, Indexed):
    class State(models.TextChoices):
        APPROVED = "approved", "Approved, not issued yet"
        ISSUED = "issued", "Issued"
        VOID = "void", "Void"

    case = models.ForeignKey(Case, models.PROTECT, related_name="shoreland_permits")
    number = models.CharField(max_length=30, unique=True)
    state = FSMField(choices=State.choices, default=State.APPROVED, protected=True, db_index=True)
    allows = models.JSONField()  # [[label, text], ...]: the lot and its surfaces, as approved.
    conditions = models.JSONField(default=list)
    plans = models.ManyToManyField(Document, related_name="+")
    needs_instrument = models.BooleanField()
    instrument_number = models.CharField(max_length=60, blank=True)
    recorded_on = models.DateField(null=True)
    instrument_copies = models.ManyToManyField(Document, related_name="+")
    approved_on = models.DateField()
    issued_on = models.DateField(null=True)
    letter = models.OneToOneField(Letter, models.PROTECT, null=True, related_name="+")

    objects = IndexedQuerySet["ShorelandPermit"].as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="shoreland_permit_issued_on_a_day", condition=~Q(state="issued", issued_on=None)
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("shoreland_permit", args=[self.number])

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [Line(Part.NUMBERS, cls.objects.all(), "number", "Shoreland permit")]

    @transition(state, source=State.APPROVED, target=State.ISSUED)
    def issue(self, on: date) -> None:
        self.issued_on = on

    @transition(state, source=[State.APPROVED, State.ISSUED], target=State.VOID)
    def void(self) -> None:
        """Its approval was reversed on appeal."""

    @transition(state, source=State.VOID, target=RETURN_VALUE(State.APPROVED, State.ISSUED))
    def restore(self) -> "ShorelandPermit.State":
        return self.State.ISSUED if self.issued_on else self.State.APPROVED
