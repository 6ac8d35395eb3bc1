from django.conf import settings
from django.db import models
from django.db.models import Q

from cases.models import Case, Letter


class SpecialCharge(models.Model):
    """The cost of the Village's own work, charged against land (195-8A(10), 195-12B(9))."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="special_charges")
    number = models.CharField(max_length=20, unique=True)
    cents = models.BigIntegerField()
    what_for = models.TextField()
    section = models.CharField(max_length=30)
    shares = models.JSONField()  # Pairs of tax key and cents, which add up to the charge.
    prepared_on = models.DateField()
    pay_by = models.DateField(null=True)
    statement = models.OneToOneField(Letter, models.PROTECT, related_name="special_charge")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(name="special_charge_is_above_zero", condition=Q(cents__gt=0))]

    @property
    def last_step(self) -> "SpecialChargeStep | None":
        steps = list(self.steps.all())
        return steps[-1] if steps else None

    @property
    def is_canceled(self) -> bool:
        return bool((step := self.last_step) and step.outcome == SpecialChargeStep.Outcome.CANCELED)


class SpecialChargeStep(models.Model):
    """What became of a charge. The latest step stands."""

    class Outcome(models.TextChoices):
        ON_TAX_ROLL = "on_tax_roll", "Put on the tax roll"
        PAID = "paid", "Paid"
        CANCELED = "canceled", "Canceled"

    charge = models.ForeignKey(SpecialCharge, models.PROTECT, related_name="steps")
    outcome = models.CharField(max_length=20, choices=Outcome)
    note = models.TextField(blank=True)
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
