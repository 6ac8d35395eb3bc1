from collections.abc import Sequence

from django.conf import settings
from django.db import models

from cases.law import local_label
from cases.models.append_only import Permanent
from cases.models.case import Case
from cases.models.search_card import Indexed, Line, Part

MORE_FEE_ITEMS: dict[str, str] = {}  # A kind of application that has no item below adds its own.


def fee_items() -> Sequence[tuple[str, object]]:
    return [*FeeRate.Item.choices, *MORE_FEE_ITEMS.items()]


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


class AccountEntry(Permanent, Indexed):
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
    # Of a payment. The check or confirmation number is kept out of the description, which is public.
    payer = models.CharField(max_length=200, blank=True)
    method = models.CharField(max_length=40, blank=True)
    reference = models.CharField(max_length=100, blank=True)
    from_assurance = models.BooleanField(default=False)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    happened_on = models.DateField()
    recorded_at = models.DateTimeField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="account_entry_sign_fits_kind",
                condition=models.Q(kind__in=["charge", "refund"], cents__gte=0)
                | models.Q(kind="payment", cents__lt=0)
                | models.Q(kind="reversal"),
            ),
            models.CheckConstraint(
                name="account_reversal_names_its_line",
                condition=models.Q(kind="reversal", reverses__isnull=False)
                | (models.Q(reverses__isnull=True) & ~models.Q(kind="reversal")),
            ),
            models.CheckConstraint(
                name="account_payment_has_the_receipt",
                condition=models.Q(kind="payment", receipt_number__isnull=False)
                | (models.Q(receipt_number__isnull=True, from_assurance=False) & ~models.Q(kind="payment")),
            ),
        ]

    @classmethod
    def card_lines(cls) -> list[Line]:
        payments = cls.objects.filter(kind=cls.Kind.PAYMENT)
        return [
            Line(Part.PAYMENTS, payments, "receipt_number", "Receipt"),
            Line(Part.PAYMENTS, payments, "reference", "Check or payment number"),
            Line(Part.DETAILS, payments, "payer", "Paid by", is_name=True),
        ]


class Demand(models.Model):
    """Part of a case's balance that a bank or surety has been told to pay. It is no payment until the money comes."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="demands")
    payer = models.CharField(max_length=200)
    cents = models.BigIntegerField()
    made_on = models.DateField()
    closed_on = models.DateField(null=True)  # Paid, refused or withdrawn.
    payment = models.OneToOneField(AccountEntry, models.PROTECT, null=True, related_name="demand")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(name="demand_is_for_money", condition=models.Q(cents__gt=0)),
            models.CheckConstraint(
                name="paid_demand_is_closed",
                condition=models.Q(payment__isnull=True) | models.Q(closed_on__isnull=False),
            ),
        ]

    @property
    def unpaid_cents(self) -> int:
        return self.cents + (self.payment.cents if self.payment else 0)
