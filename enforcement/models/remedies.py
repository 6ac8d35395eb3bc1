"""Orders, emergency work and referrals. Any may be combined with any other (195-13B)."""

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Sum

from cases.formatting import dollars
from cases.law import law
from cases.models import AccountEntry, Case, Letter
from enforcement.models.appeal import Appeal
from enforcement.models.violation import PassedOver, Violation
from permits.models import Permit
from permits.models.assurances import DrawNotice
from permits.models.bmps import SpecialCharge

COST_KEY = "cost:"  # With the id of emergency work, the key under which its cost is passed over.
UPKEEP_COST_KEY = "upkeep-cost:"  # The same, for the Village's work on a practice.


class Remedy(models.Model):
    violation: "models.ForeignKey[Violation, Violation]"
    letter = models.OneToOneField(Letter, models.PROTECT, related_name="+")

    class Meta:
        abstract = True
        ordering = ["pk"]

    @property
    def case(self) -> Case:
        return self.violation.case

    def stay(self) -> Appeal | None:
        return Appeal.objects.staying().filter(letter=self.letter_id).first()


class OrderQuerySet(models.QuerySet["Order"]):
    def in_force(self) -> "OrderQuerySet":
        """An order binds from the day that it is served."""
        return self.filter(lifted_on=None, letter__sent_on__isnull=False).exclude(
            letter__appeals__in=Appeal.objects.staying()
        )


class Order(Remedy):
    class Kind(models.TextChoices):
        STOP_WORK = "stop_work", "Stop-work order"
        REVOCATION = "revocation", "Permit revocation"
        REPAIR = "repair_order", "Order to repair or clean up"

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="orders")
    kind = models.CharField(max_length=20, choices=Kind)
    permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="+")  # The one revoked.
    reasons = models.TextField()
    work = models.TextField(blank=True)  # What must be done, or under a stop-work order what still may be.
    due_on = models.DateField(null=True)
    modification = models.TextField(blank=True)  # By the Board of Appeals.
    issued_on = models.DateField()
    lifted_on = models.DateField(null=True)
    lifted_because = models.TextField(blank=True)
    ended_with_violation = models.BooleanField(default=False)

    objects = OrderQuerySet.as_manager()

    class Meta(Remedy.Meta):
        constraints = [
            models.CheckConstraint(
                name="only_a_revocation_names_a_permit",
                condition=Q(kind="revocation", permit__isnull=False) | (~Q(kind="revocation") & Q(permit=None)),
            ),
            models.UniqueConstraint(
                name="one_stop_work_order_at_a_time",
                fields=["violation"],
                condition=Q(kind="stop_work", lifted_on=None),
            ),
        ]
        indexes = [models.Index(fields=["violation"], condition=models.Q(lifted_on=None), name="standing_orders")]

    @property
    def section(self) -> str:
        return law().cite(self.kind)


class EmergencyWorkQuerySet(models.QuerySet["EmergencyWork"]):
    def unrecovered(self) -> "EmergencyWorkQuerySet":
        """No cost is entered and staff have not let it go, or it was left to a draw that has not been made."""
        costs = Cost.objects.filter(work=OuterRef("pk"), struck=False)
        undrawn = costs.undrawn()
        return self.filter((~Exists(costs) & ~PassedOver.exists_for(COST_KEY)) | Exists(undrawn), set_aside=False)


class EmergencyWork(Remedy):
    class Ground(models.TextChoices):
        THREAT = "threat", "The site was an immediate threat to people, the environment or property downstream"
        REFUSAL = "refusal", "The corrective action that we ordered was refused"
        REVOKED = "revoked", "The permit was revoked, and the site had to be stabilized"

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="emergency_work")
    ground = models.CharField(max_length=10, choices=Ground)
    finding = models.TextField()
    work = models.TextField()
    done_on = models.DateField()
    set_aside = models.BooleanField(default=False)  # By the Board of Appeals, or as struck.
    struck = models.BooleanField(default=False)  # It was entered by mistake.

    objects = EmergencyWorkQuerySet.as_manager()


class CostQuerySet(models.QuerySet["Cost"]):
    def undrawn(self) -> "CostQuerySet":
        """Each with its `undrawn_cents`. Closing a notice collects nothing."""
        left = F("cents") - F("settled_cents") + Sum("notice__entries__cents", default=0)
        return self.exclude(notice=None).annotate(undrawn_cents=left).filter(undrawn_cents__gt=0).order_by("pk")

    def left_behind(self) -> "CostQuerySet":
        """Their notice was closed before all was drawn, so the rest needs another way."""
        return self.undrawn().filter(notice__closed_on__isnull=False)


class Cost(models.Model):
    """What emergency work cost the office, and how it is being recovered."""

    class Way(models.TextChoices):
        BILL = "bill", "Bill it"
        ASSURANCE = "assurance", "Take it from the financial assurance"
        SPECIAL_CHARGE = "special_charge", "Put it on a special charge against the property"

    work = models.ForeignKey(EmergencyWork, models.PROTECT, related_name="costs")
    way = models.CharField(max_length=20, choices=Way)
    cents = models.BigIntegerField()
    description = models.TextField()
    entry = models.OneToOneField(AccountEntry, models.PROTECT, null=True, related_name="+")
    notice = models.OneToOneField(DrawNotice, models.PROTECT, null=True, related_name="+")
    special_charge = models.OneToOneField(SpecialCharge, models.PROTECT, null=True, related_name="+")
    letter = models.OneToOneField(Letter, models.PROTECT, related_name="+")
    settled_cents = models.BigIntegerField(default=0)  # Never drawn, but since put to another way or let go.
    struck = models.BooleanField(default=False)  # It was entered by mistake.

    objects = CostQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    @property
    def case(self) -> Case:
        return self.work.case

    @property
    def awaits_draw(self) -> bool:
        return self.notice is not None and self.notice.closed_on is None

    @property
    def standing(self) -> str:
        if self.struck:
            return "Entered by mistake, and canceled"
        if self.special_charge:
            return f"Special charge {self.special_charge.number}{', canceled' * self.special_charge.is_canceled}"
        if not self.notice:
            return "Billed, then canceled" if hasattr(self.entry, "reversal") else "Billed"
        left = 0 if self.awaits_draw else self.notice.left_cents - self.settled_cents
        rest = f". {dollars(left)} is not recovered" if left > 0 else ""
        if drawn := self.notice.cents - self.notice.left_cents:
            unpaid = any(each.demand and each.demand.unpaid_cents for each in self.notice.entries.filter(reversal=None))
            return f"{dollars(drawn)} {'demanded' if unpaid else 'drawn'} from the assurance{rest}"
        return "Notice given, not drawn yet" if self.awaits_draw else f"Notice withdrawn, nothing drawn{rest}"


class Referral(Remedy):
    """A request to the office's attorney. The applicant's side never sees it."""

    class Relief(models.TextChoices):
        INJUNCTION = "injunction", "A restraining order or injunction"
        NUISANCE = "nuisance", "An action to restrain or abate a nuisance"
        FORFEITURE = "forfeiture", "An action for forfeitures"

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="referrals")
    relief = models.JSONField()
    struck = models.BooleanField(default=False)  # It was made by mistake.
    outcome = models.TextField(blank=True)
    outcome_on = models.DateField(null=True)
