"""Money or security held to make sure that the plans are carried out (195-8C)."""

from datetime import date

from django.conf import settings
from django.db import models
from django_fsm import RETURN_VALUE, FSMField, FSMModelMixin, transition

from cases.models import AccountEntry, Case, Delivery, Letter, Mail
from cases.models.index import Indexed, IndexedQuerySet, Line, Part
from cases.models.permanent import Permanent
from permits.models.permit import Permit


def _is_empty(assurance: models.Model) -> bool:
    assert isinstance(assurance, Assurance)
    return not assurance.held_cents


class Assurance(FSMModelMixin, Indexed):
    """One instrument. It belongs to the case, and its ledger allocates it to permits."""

    class Form(models.TextChoices):
        CASH = "cash", "Cash"
        BOND = "bond", "Bond"
        ESCROW = "escrow", "Escrow account"
        LETTER_OF_CREDIT = "letter_of_credit", "Irrevocable letter of credit"

    class State(models.TextChoices):
        OFFERED = "offered", "Held for a transfer"
        HELD = "held", "Held"
        INCREASED = "increased", "Increased"
        DRAWN = "drawn", "Drawn on"
        PARTLY_RELEASED = "partly_released", "Partly released"
        RELEASED = "released", "Released"
        SPENT = "spent", "Used up"
        LAPSED = "lapsed", "Lapsed"
        VOID = "void", "Entered by mistake"

    SECURING = [State.HELD, State.INCREASED, State.DRAWN, State.PARTLY_RELEASED]
    OPEN = [State.OFFERED, *SECURING]

    case = models.ForeignKey(Case, models.PROTECT, related_name="assurances")
    state = FSMField(choices=State.choices, default=State.HELD, protected=True, db_index=True)
    form = models.CharField(max_length=20, choices=Form)
    provided_by = models.CharField(max_length=200)
    assigned_to = models.CharField(max_length=200, blank=True)  # An heir, trustee or buyer who now gets refunds.
    issuer = models.CharField(max_length=200, blank=True)
    issuer_address = models.TextField(max_length=300, blank=True)
    reference = models.CharField(max_length=100, blank=True)
    expires_on = models.DateField(null=True)
    warned_at_days = models.IntegerField(null=True)  # The last warning given for this expiry date.
    warnings = models.ManyToManyField(Letter, related_name="+")
    offered_for = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="offered_assurances")

    objects = IndexedQuerySet["Assurance"].as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.get_form_display(), self.reference, self.issuer and f"from {self.issuer}"]))

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [Line(Part.NUMBERS, cls.objects.all(), "reference")]

    @property
    def held_cents(self) -> int:
        return self.entries.aggregate(cents=models.Sum("cents"))["cents"] or 0

    @property
    def payee(self) -> str:
        return self.assigned_to or self.provided_by

    @property
    def is_cash(self) -> bool:
        return self.form == self.Form.CASH

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    def has_expired(self, today: date) -> bool:
        return self.expires_on is not None and self.expires_on < today

    @transition(state, source=State.OFFERED, target=State.HELD)
    def accept(self) -> None:
        """The transfer has taken effect, so the new owner's instrument now secures the permit."""
        self.offered_for = None

    @transition(state, source=SECURING, target=State.INCREASED)
    def increase(self) -> None:
        pass

    @transition(state, source=SECURING, target=State.DRAWN)
    def draw(self) -> None:
        pass

    @transition(state, source=SECURING, target=State.PARTLY_RELEASED)
    def release_part(self) -> None:
        pass

    @transition(state, source=OPEN, target=State.RELEASED, conditions=[_is_empty])
    def release(self) -> None:
        pass

    @transition(state, source=SECURING, target=State.SPENT, conditions=[_is_empty])
    def spend(self) -> None:
        """The last of it was drawn or withheld."""

    @transition(state, source=OPEN, target=State.LAPSED, conditions=[_is_empty])
    def lapse(self) -> None:
        """It expired and was not renewed."""

    @transition(state, source=OPEN, target=State.VOID, conditions=[_is_empty])
    def void(self) -> None:
        """Its receipt was reversed."""

    @transition(state, source="*", target=RETURN_VALUE(*State.values))
    def correct(self, to: str) -> str:
        """A reversing entry puts it where the remaining entries leave it."""
        return to


class DrawNotice(models.Model):
    """The written notice that must reach the holder before the office uses the assurance (195-8C(2))."""

    class Ground(models.TextChoices):
        NOT_DONE = "not_done", "Required work has not been done properly"
        EMERGENCY = "emergency", "The office had to do emergency work"
        DEFAULT = "default", "The holder has defaulted"

    permit = models.ForeignKey(Permit, models.PROTECT, related_name="draw_notices")
    ground = models.CharField(max_length=20, choices=Ground)
    reason = models.TextField()
    cents = models.BigIntegerField()  # The most that may be drawn under it.
    draw_from = models.DateField()
    letter = models.OneToOneField(Letter, models.PROTECT, related_name="+")
    closed_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["permit"], condition=models.Q(closed_on=None), name="open_draw_notices")]

    @property
    def case(self) -> Case:
        return self.permit.case

    @property
    def left_cents(self) -> int:
        return self.cents + sum(entry.cents for entry in self.entries.all())

    @property
    def delivery(self) -> Delivery:
        return next(each for each in self.letter.deliveries.all() if each.is_addressee)

    @property
    def given_on(self) -> date | None:
        """Empty while it waits in the print tray, or if its email failed."""
        delivery = self.delivery
        mail = delivery.mail if delivery.how == Delivery.How.ONLINE else None
        failed = mail and mail.state == Mail.State.QUEUED and mail.error
        return None if failed else delivery.sent_on


class AssuranceEntry(Permanent):
    class Kind(models.TextChoices):
        RECEIVED = "received", "Received"
        INCREASED = "increased", "Increased"
        MOVED = "moved", "Moved"
        DRAWN = "drawn", "Drawn"
        PARTLY_RELEASED = "partly_released", "Partly released"
        WITHHELD = "withheld", "Withheld"
        RELEASED = "released", "Released"
        LAPSED = "lapsed", "Lapsed"
        REVERSAL = "reversal", "Reversal"

    assurance = models.ForeignKey(Assurance, models.PROTECT, related_name="entries")
    # Empty for what secures no permit yet: a later phase's share, or a new owner's instrument before the transfer.
    permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="assurance_entries")
    kind = models.CharField(max_length=20, choices=Kind)
    cents = models.BigIntegerField()  # Positive when the office comes to hold more.
    required_change = models.BigIntegerField(default=0)  # What it did to the amount that the permit requires.
    payee = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True)
    notice = models.ForeignKey(DrawNotice, models.PROTECT, null=True, related_name="entries")
    moved_from = models.OneToOneField("self", models.PROTECT, null=True, related_name="moved_to")
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    account_lines = models.ManyToManyField(AccountEntry, related_name="assurance_entries")
    letters = models.ManyToManyField(Letter, related_name="assurance_entries")
    happened_on = models.DateField(db_index=True)
    recorded_at = models.DateTimeField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="assurance_entry_sign_fits_kind",
                condition=models.Q(kind__in=["received", "increased", "moved", "reversal"], cents__gt=0)
                | (models.Q(cents__lt=0) & ~models.Q(kind__in=["received", "increased"])),
            ),
            models.CheckConstraint(
                name="assurance_refund_names_payee",
                condition=~models.Q(kind__in=["partly_released", "released"], payee=""),
            ),
        ]

    @property
    def case(self) -> Case:
        return self.assurance.case


class AttorneyFlag(models.Model):
    """While one stands, the office takes nothing from the case's assurances."""

    class Kind(models.TextChoices):
        DEFAULT = "default", "Default"
        BANKRUPTCY = "bankruptcy", "Bankruptcy"

    case = models.ForeignKey(Case, models.PROTECT, related_name="attorney_flags")
    kind = models.CharField(max_length=20, choices=Kind)
    note = models.TextField()
    flagged_on = models.DateField()
    cleared_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["case"], condition=models.Q(cleared_on=None), name="open_attorney_flags")]


class CostEstimate(Permanent):
    """What it will cost to carry out the plans, which caps the assurance (195-8C(3)). A revision is a new row."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="cost_estimates")
    position = models.PositiveIntegerField()  # It is for the case's nth permit, which may not exist yet.
    items = models.JSONField()
    cents = models.BigIntegerField()
    prepared_by = models.CharField(max_length=200)
    happened_on = models.DateField()

    class Meta:
        ordering = ["pk"]
