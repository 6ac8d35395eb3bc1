"""Money or security held to make sure that the plans are carried out (195-8C)."""

from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django_fsm import RETURN_VALUE, FSMField, FSMModelMixin, transition

from cases.models import AccountEntry, Case, Demand, Letter
from cases.models.append_only import Permanent
from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part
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
        RETURNABLE = "returnable", "To be returned"
        HELD = "held", "Held"
        INCREASED = "increased", "Increased"
        DRAWN = "drawn", "Drawn on"
        PARTLY_RELEASED = "partly_released", "Partly released"
        RELEASED = "released", "Released"
        SPENT = "spent", "Used up"
        LAPSED = "lapsed", "Lapsed"
        VOID = "void", "Entered by mistake"

    SECURING = [State.HELD, State.INCREASED, State.DRAWN, State.PARTLY_RELEASED]
    OPEN = [State.OFFERED, State.RETURNABLE, *SECURING]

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
    buyer = models.CharField(max_length=200, blank=True)  # Whom the transfer that it was put up for names.
    provider_address = models.TextField(max_length=300, blank=True)  # Of someone who is not on the case.

    objects = IndexedQuerySet["Assurance"].as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="cash_never_expires", condition=~models.Q(form="cash") | models.Q(expires_on__isnull=True)
            ),
            models.CheckConstraint(
                name="offered_assurance_names_its_permit",
                condition=~models.Q(state__in=["offered", "returnable"]) | models.Q(offered_for__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.get_form_display(), self.reference, self.issuer and f"from {self.issuer}"]))

    @classmethod
    def card_lines(cls) -> list[Line]:
        names = {"provided_by": "provided by", "issuer": "issued by", "assigned_to": "assigned to"}
        return [
            Line(Part.NUMBERS, cls.objects.all(), "reference", "Assurance"),
            *(Line(Part.DETAILS, cls.objects.all(), field, f"Assurance {how}", True) for field, how in names.items()),
        ]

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
        self.offered_for, self.buyer = None, ""

    @transition(state, source=State.OFFERED, target=State.RETURNABLE)
    def set_aside(self) -> None:
        """The transfer to its buyer did not go ahead."""

    @transition(state, source=State.RETURNABLE, target=State.OFFERED)
    def offer_again(self) -> None:
        """A transfer to the same buyer is under review again."""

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


class FormerDetail(Permanent):
    """What an instrument said before a renewal or another change, for statements of earlier days."""

    assurance = models.ForeignKey(Assurance, models.PROTECT, related_name="former_details")
    name = models.CharField(max_length=20)  # Of the instrument's field.
    text = models.CharField(max_length=200, blank=True)
    day = models.DateField(null=True)
    changed_on = models.DateField(db_index=True)

    class Meta:
        ordering = ["pk"]

    @property
    def value(self) -> str | date | None:
        return self.day if self.name == "expires_on" else self.text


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
    days_allowed = models.PositiveIntegerField(default=0)  # They run from the day that the notice is sent.
    letter = models.OneToOneField(Letter, models.PROTECT, related_name="+")
    closed_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["permit"], condition=models.Q(closed_on=None), name="open_draw_notices")]
        constraints = [models.CheckConstraint(name="draw_notice_is_for_money", condition=models.Q(cents__gt=0))]

    @property
    def case(self) -> Case:
        return self.permit.case

    @property
    def left_cents(self) -> int:
        return self.cents + sum(entry.cents for entry in self.entries.all())

    @property
    def is_to_former_holder(self) -> bool:
        return bool((told := self.letter.addressed.party) and told.ended_on)

    @property
    def given_on(self) -> date | None:
        """Empty until it has left, and while it has come back."""
        return None if self.letter.came_back else self.letter.addressed.sent_on

    def first_day(self, today: date) -> date:
        """When drawing may begin. A notice that has not been given is counted as if it went today."""
        return max(self.draw_from, (self.given_on or today) + timedelta(days=self.days_allowed))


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
    # What is drawn or withheld from anything but cash must be asked of its issuer.
    demand = models.ForeignKey(Demand, models.PROTECT, null=True, related_name="entries")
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
            models.CheckConstraint(
                name="assurance_draw_had_notice", condition=~models.Q(kind="drawn") | models.Q(notice__isnull=False)
            ),
            models.CheckConstraint(
                name="assurance_reversal_names_its_entry",
                condition=models.Q(kind="reversal", reverses__isnull=False)
                | (models.Q(reverses__isnull=True) & ~models.Q(kind="reversal")),
            ),
        ]

    @property
    def case(self) -> Case:
        return self.assurance.case

    @property
    def label(self) -> str:
        return "Demanded" if self.demand and self.demand.unpaid_cents else self.get_kind_display()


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
