"""Citations, who may issue them, and cash deposits (195-13B(7))."""

from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts.models import User
from cases.models.append_only import Permanent
from cases.models.search_card import Indexed, Line, Part
from enforcement.models.remedies import Remedy
from enforcement.models.violation import Violation


class CitationAuthority(models.Model):
    """Only the Village Board grants or revokes it. This records that it did."""

    officer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    title = models.CharField(max_length=100)
    granted_on = models.DateField()
    granted_in = models.CharField(max_length=200)  # The Board's resolution or minutes.
    revoked_on = models.DateField(null=True)
    revoked_in = models.CharField(max_length=200, blank=True)
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(name="one_authority_at_a_time", fields=["officer"], condition=Q(revoked_on=None))
        ]

    @classmethod
    def of(cls, user: User) -> "CitationAuthority | None":
        return cls.objects.filter(officer=user, revoked_on=None).first()


class DepositRate(Permanent):
    """One line of the Board's schedule from a date on, with every assessment included."""

    practice = models.CharField(max_length=40)
    cents = models.BigIntegerField()
    effective_on = models.DateField()
    set_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["effective_on", "pk"]

    @classmethod
    def schedule(cls, day: date) -> dict[str, int]:
        """Cents by prohibited practice. Zero takes a practice off the schedule."""
        latest = dict(cls.objects.filter(effective_on__lte=day).values_list("practice", "cents"))
        return {practice: cents for practice, cents in latest.items() if cents}


class Citation(Remedy):
    class Outcome(models.TextChoices):
        NO_CONTEST = "no_contest", "No contest"
        GUILTY = "guilty", "Found guilty"
        DEFAULT = "default", "Judgment after not appearing"
        NOT_GUILTY = "not_guilty", "Found not guilty"
        DISMISSED = "dismissed", "Dismissed or withdrawn"

    violation = models.ForeignKey(Violation, models.PROTECT, related_name="citations")
    number = models.CharField(max_length=20, unique=True)
    defendant = models.ForeignKey("cases.Party", models.PROTECT, related_name="+")
    offense_at = models.DateTimeField()
    court_at = models.DateTimeField()
    must_appear = models.BooleanField()
    deposit_cents = models.BigIntegerField()
    authority = models.ForeignKey(CitationAuthority, models.PROTECT, related_name="citations")
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True, db_index=True)
    outcome_on = models.DateField(null=True)
    outcome_note = models.TextField(blank=True)
    judgment_cents = models.BigIntegerField(null=True)

    class Meta(Remedy.Meta):
        constraints = [
            models.CheckConstraint(name="court_acts_on_a_day", condition=Q(outcome="") | Q(outcome_on__isnull=False))
        ]

    @property
    def deposited_cents(self) -> int:
        return sum(each.cents for each in self.deposits.all())


class Deposit(Permanent, Indexed):
    """It is held for the court, so it stays off the case's account of fees. A negative line reverses a mistake."""

    citation = models.ForeignKey(Citation, models.PROTECT, related_name="deposits")
    cents = models.BigIntegerField()
    description = models.TextField()
    receipt_number = models.CharField(max_length=20, unique=True, null=True)
    happened_on = models.DateField()
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    case_key = "citation__violation__case_id"

    class Meta:
        ordering = ["pk"]

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [Line(Part.PAYMENTS, cls.objects.all(), "receipt_number", "Receipt for a citation's deposit")]
