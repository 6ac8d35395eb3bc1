from collections.abc import Sequence

from django.conf import settings
from django.db import models

from cases.law import local_label
from cases.models.case import Case
from cases.models.permanent import Permanent


def fee_items() -> Sequence[tuple[str, object]]:
    return FeeRate.Item.choices


class FeeRate(Permanent):
    """One line of the fee schedule from a date on. A later line for the same item takes its place."""

    class Item(models.TextChoices):
        SMALL_PERMIT = "small_permit", local_label("Stormwater permit, under {=large_site}")
        LARGE_PERMIT = "large_permit", local_label("Stormwater permit, {=large_site} or more")
        STORMWATER_PLAN = "stormwater_plan", "Added when a permit has a stormwater management plan"
        PRELIMINARY_LETTER = "preliminary_letter", "Preliminary review letter"
        CERTIFICATION = "certification", "Certification of compliance"
        APPLICABILITY_EXEMPTION = "applicability_exemption", "Applicability exemption"
        TECHNICAL_EXEMPTION = "technical_exemption", "Technical exemption"
        AMENDMENT = "amendment", "Permit amendment"
        TRANSFER = "transfer", "Permit transfer"
        SHORELAND = "shoreland", "Shoreland permit"

    item = models.CharField(max_length=40, choices=fee_items)
    flat_cents = models.BigIntegerField(default=0)
    per_acre_cents = models.BigIntegerField(default=0)
    per_hour_cents = models.BigIntegerField(default=0)
    effective_on = models.DateField()
    set_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["effective_on", "pk"]


class ContributionRate(Permanent):
    """The published average cost of a practice, paid in its place under a technical exemption (195-10E(4))."""

    practice = models.CharField(max_length=100)
    unit = models.CharField(max_length=60)
    cents = models.BigIntegerField()  # Zero takes the practice off the schedule.
    effective_on = models.DateField()
    set_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["effective_on", "pk"]


class AccountEntry(Permanent):
    """A line of a case's account. Positive cents raise what the applicant owes."""

    class Kind(models.TextChoices):
        CHARGE = "charge"
        PAYMENT = "payment"
        REFUND = "refund"
        REVERSAL = "reversal"

    case = models.ForeignKey(Case, models.PROTECT, related_name="account")
    kind = models.CharField(max_length=10, choices=Kind)
    cents = models.BigIntegerField()
    description = models.TextField()
    receipt_number = models.CharField(max_length=20, unique=True, null=True)
    from_assurance = models.BooleanField(default=False)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    happened_on = models.DateField()
    recorded_at = models.DateTimeField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
