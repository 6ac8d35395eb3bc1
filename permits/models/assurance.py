"""Money or security held to make sure that the plans are carried out (195-8C)."""

from django.conf import settings
from django.db import models
from django_fsm import FSMField, FSMModelMixin, transition

from cases.models import Case
from cases.models.permanent import Permanent
from permits.models.permit import Permit


class Assurance(FSMModelMixin, models.Model):
    """One instrument. It belongs to the case, and its ledger allocates it to permits."""

    class Form(models.TextChoices):
        CASH = "cash", "Cash"
        BOND = "bond", "Bond"
        ESCROW = "escrow", "Escrow account"
        LETTER_OF_CREDIT = "letter_of_credit", "Irrevocable letter of credit"

    class State(models.TextChoices):
        HELD = "held"
        RELEASED = "released"

    case = models.ForeignKey(Case, models.PROTECT, related_name="assurances")
    state = FSMField(choices=State.choices, default=State.HELD, protected=True)
    form = models.CharField(max_length=20, choices=Form)
    provided_by = models.CharField(max_length=200)
    issuer = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=100, blank=True)
    expires_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.get_form_display(), self.reference, self.issuer and f"from {self.issuer}"]))

    def is_empty(self) -> bool:
        return not self.entries.aggregate(cents=models.Sum("cents"))["cents"]

    @transition(state, source=State.HELD, target=State.RELEASED, conditions=[is_empty])  # type: ignore[list-item]
    def release(self) -> None:
        pass


class AssuranceEntry(Permanent):
    class Kind(models.TextChoices):
        RECEIVED = "received"
        WITHHELD = "withheld"
        RELEASED = "released"

    assurance = models.ForeignKey(Assurance, models.PROTECT, related_name="entries")
    permit = models.ForeignKey(Permit, models.PROTECT, related_name="assurance_entries")
    kind = models.CharField(max_length=10, choices=Kind)
    cents = models.BigIntegerField()  # Positive when the office comes to hold more.
    payee = models.CharField(max_length=200, blank=True)
    happened_on = models.DateField()
    recorded_at = models.DateTimeField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
