"""A violation's life, with or without a permit (195-13A, B)."""

from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Value
from django.db.models.functions import Cast, Concat
from django.urls import reverse
from django_fsm import RETURN_VALUE, FSMField, FSMModelMixin, transition

from cases.law import law
from cases.models import Case, Document, Hold, Letter, Party
from cases.models.search_card import Indexed, IndexedQuerySet, Line, Part
from enforcement.models.appeal import Appeal
from enforcement.models.complaint import Complaint
from ordinance.enforcement import Forfeiture, forfeiture
from permits.models import Permit

NOTICE = "violation_notice"


class State(models.TextChoices):
    OPENED = "opened", "No notice yet"
    NOTICE_WRITTEN = "notice_written", "Notice not served yet"
    SERVED = "served", "Notice served"
    FIX_REPORTED = "fix_reported", "Fix reported"
    CORRECTED = "corrected", "Corrected"
    DISMISSED = "dismissed", "Dismissed"


OPEN = [State.OPENED, State.NOTICE_WRITTEN, State.SERVED, State.FIX_REPORTED]


class Violation(FSMModelMixin, Indexed):
    State = State

    case = models.ForeignKey(Case, models.PROTECT, related_name="violations")
    permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="violations")
    number = models.CharField(max_length=20, unique=True)
    state = FSMField(choices=State.choices, default=State.OPENED, protected=True, db_index=True)
    practice = models.CharField(max_length=40)  # A key of the ordinance's list of prohibited practices.
    title = models.CharField(max_length=200)
    section = models.CharField(max_length=120)
    description = models.TextField()
    began_on = models.DateField()
    ended_on = models.DateField(null=True)
    responsible = models.ManyToManyField(Party, related_name="+")
    evidence = models.ManyToManyField(Document, related_name="violations")
    letters = models.ManyToManyField(Letter, related_name="violations")
    complaint = models.ForeignKey(Complaint, models.PROTECT, null=True, related_name="violations")
    suggestion = models.CharField(max_length=80, blank=True)  # The key of the suggestion that it came from.
    hold = models.OneToOneField(Hold, models.PROTECT, related_name="+")
    opened_on = models.DateField()
    closed_on = models.DateField(null=True)
    finding = models.TextField(blank=True)  # Why it was closed.

    objects = IndexedQuerySet["Violation"].as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="violation_closes_on_a_day",
                condition=Q(state__in=OPEN, closed_on=None) | (~Q(state__in=OPEN) & Q(closed_on__isnull=False)),
            ),
            models.CheckConstraint(
                name="corrected_violation_has_a_last_day", condition=~Q(state=State.CORRECTED, ended_on=None)
            ),
            models.CheckConstraint(
                name="violation_ends_after_it_begins", condition=Q(ended_on=None) | Q(ended_on__gte=F("began_on"))
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("violation", args=[self.number])

    @classmethod
    def card_lines(cls) -> list[Line]:
        return [Line(Part.NUMBERS, cls.objects.all(), "number", "Violation")]

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def notice(self) -> Letter | None:
        """The latest, which replaces any before it."""
        return self.letters.filter(kind=NOTICE, canceled=False).defer("html", "content").last()

    def stay(self) -> Appeal | None:
        """An appeal that has put a notice on hold."""
        return Appeal.objects.staying().filter(letter__violations=self, letter__kind=NOTICE).first()

    def forfeiture(self, today: date) -> Forfeiture:
        if self.state == State.DISMISSED:
            return Forfeiture()
        return forfeiture(self.began_on, self.ended_on or today, law())

    @transition(state, source=OPEN, target=State.NOTICE_WRITTEN)
    def write_notice(self) -> None:
        """Email is a courtesy. Only paper serves a notice."""

    @transition(state, source=State.NOTICE_WRITTEN, target=State.SERVED)
    def serve(self) -> None:
        pass

    @transition(state, source=OPEN, target=State.FIX_REPORTED)
    def report_fix(self) -> None:
        pass

    @transition(
        state,
        source=[*OPEN, State.CORRECTED, State.DISMISSED],
        target=RETURN_VALUE(State.OPENED, State.NOTICE_WRITTEN, State.SERVED),
    )
    def go_back(self) -> str:
        """To where its notice stands, when a fix is not borne out, a notice is taken out or its end is undone."""
        self.ended_on, self.finding, self.closed_on = None, "", None
        if not (notice := self.notice):
            return State.OPENED
        return State.SERVED if notice.sent_on else State.NOTICE_WRITTEN

    @transition(state, source=OPEN, target=State.CORRECTED)
    def close(self, ended_on: date, finding: str, on: date) -> None:
        self.ended_on, self.finding, self.closed_on = ended_on, finding, on

    @transition(state, source=[*OPEN, State.CORRECTED], target=State.DISMISSED)
    def dismiss(self, reason: str, on: date) -> None:
        """There was no violation: it was opened by mistake, or the Board of Appeals says so."""
        self.finding, self.closed_on = reason, on


class PassedOver(models.Model):
    """A suggestion, or a cost, that staff looked at and chose not to pursue."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="+")
    key = models.CharField(max_length=80, unique=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    @classmethod
    def exists_for(cls, prefix: str, field: str = "pk") -> Exists:
        """For a query of rows that are passed over under `prefix` and the id in `field`."""
        return Exists(cls.objects.filter(key=Concat(Value(prefix), Cast(OuterRef(field), models.CharField()))))
