from datetime import date, datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django_fsm import FSMField, FSMModelMixin, transition

from cases.models.case import Case
from cases.models.documents import Document
from cases.models.mail import Mail
from cases.models.parties import Party

Row = TypeVar("Row", bound=models.Model)

EMAIL_MUST_GO_WITHIN = timedelta(hours=1)


class LetterQuerySet(models.QuerySet["Letter"]):
    def waiting(self) -> "LetterQuerySet":
        return self.filter(sent_on=None, canceled=False)

    def sent(self) -> "LetterQuerySet":
        return self.filter(sent_on__isnull=False)

    def shared(self) -> "LetterQuerySet":
        """What the applicant's side can read."""
        return self.filter(Q(canceled=False) | Q(sent_on__isnull=False), private=False)

    def about(self, row: models.Model) -> "LetterQuerySet":
        return self.filter(subjects__model=row._meta.label_lower, subjects__key=row.pk)


class Letter(models.Model):
    """It counts from `sent_on`. Until then it may be remade. After that the database refuses new words."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="letters")
    kind = models.CharField(max_length=40)
    title = models.CharField(max_length=300)
    content = models.JSONField()
    html = models.TextField()
    pdf = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    dated = models.DateField()
    sent_on = models.DateField(null=True)  # The day that the addressee's copy first left.
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    stops_clock = models.BooleanField(default=False)
    private = models.BooleanField(default=False)  # Kept from the applicant's side.
    canceled = models.BooleanField(default=False)  # Taken out unsent, or withdrawn since.
    appealable = models.BooleanField(default=False)  # It states a decision, and says how to appeal it.
    appeal_by = models.DateField(null=True)  # The last day that it gave.
    stayed = models.BooleanField(default=False)  # An appeal has put what it announces on hold.
    facts = models.JSONField(null=True)  # What it was written from. None for a letter that cannot be remade.
    redated = models.PositiveSmallIntegerField(default=0)  # `sent_on` can change only as this goes up.
    printed_as = models.JSONField(null=True)  # Its fields as they were on a printout that it no longer matches.

    objects = LetterQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["case"], condition=Q(sent_on=None, canceled=False), name="waiting_letters")]

    def get_absolute_url(self) -> str:
        return reverse("letter", args=[self.pk])

    @property
    def is_waiting(self) -> bool:
        return self.sent_on is None and not self.canceled

    @property
    def is_shared(self) -> bool:
        return not self.private and (self.sent_on is not None or not self.canceled)

    @property
    def addressed(self) -> "Delivery":
        return next(each for each in self.deliveries.all() if each.is_addressee)

    @property
    def came_back(self) -> bool:
        """Until it has been sent again."""
        return self.sent_on is not None and self.addressed.came_back

    def subject(self, model: type[Row]) -> Row | None:
        keys = self.subjects.filter(model=model._meta.label_lower).values("key")
        return model._default_manager.filter(pk__in=keys).first()


class LetterSubject(models.Model):
    """A record that a letter is about. The rooms above own those records, so this cannot be a foreign key."""

    letter = models.ForeignKey(Letter, models.CASCADE, related_name="subjects")
    model = models.CharField(max_length=60)
    key = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "key", "letter"], name="each_subject_once")]


class State(models.TextChoices):
    WAITING = "waiting", "Waits until the applicant's letter is sent"
    EMAILING = "emailing", "Being emailed"
    TO_PRINT = "to_print", "In the print tray"
    PRINTED = "printed", "Printed, not yet recorded as sent"
    SENT = "sent", "Sent"
    RETURNED = "returned", "Came back"
    CANCELED = "canceled", "Not sent"


ON_PAPER = [State.TO_PRINT, State.PRINTED, State.RETURNED]
READY = [State.EMAILING, *ON_PAPER]
UNSENT = [State.WAITING, *READY]


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def unsent(self) -> "DeliveryQuerySet":
        return self.filter(state__in=UNSENT)

    def in_tray(self, now: datetime) -> "DeliveryQuerySet":
        """The time alone puts a slow email here, so that this holds when no worker runs."""
        slow = Q(state=State.EMAILING, mail__queued_at__lte=now - EMAIL_MUST_GO_WITHIN)
        return self.filter(Q(state__in=ON_PAPER) | slow, state__in=READY)

    def outdated_printouts(self) -> "DeliveryQuerySet":
        """Printed, and then remade or taken out. The paper may be on a desk or in the post."""
        return self.filter(printed_on__isnull=False, state__in=[State.TO_PRINT, State.CANCELED])


class Delivery(FSMModelMixin, models.Model):
    """One reader's copy of a letter."""

    State = State

    class How(models.TextChoices):
        MAILED = "mailed", "Mailed"
        CERTIFIED = "certified", "Sent by certified mail"
        HANDED_OVER = "handed_over", "Handed over"
        ONLINE = "online", "Sent online"

    letter = models.ForeignKey(Letter, models.PROTECT, related_name="deliveries")
    party = models.ForeignKey(Party, models.PROTECT, null=True, related_name="deliveries")
    is_addressee = models.BooleanField()
    name = models.CharField(max_length=200)
    address = models.JSONField()  # The lines for the envelope window, name first.
    email = models.EmailField(blank=True)
    email_counts = models.BooleanField(default=False)  # Otherwise an email is a courtesy, and only paper counts.
    state = FSMField(max_length=10, choices=State.choices, default=State.WAITING, protected=True)
    mail = models.OneToOneField(Mail, models.PROTECT, null=True, related_name="delivery")
    printed_on = models.DateField(null=True)  # Until the printout is recorded as sent or thrown away.
    how = models.CharField(max_length=20, choices=How, blank=True)
    sent_on = models.DateField(null=True)
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    served_by = models.CharField(max_length=200, blank=True)  # Who mailed or handed it over, if not `sent_by`.
    tracking_number = models.CharField(max_length=60, blank=True)
    returned_on = models.DateField(null=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["state"]),
            models.Index(fields=["printed_on"], condition=Q(printed_on__isnull=False), name="printouts"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["letter"], condition=Q(is_addressee=True), name="one_addressee_a_letter"),
            models.CheckConstraint(condition=~Q(state=State.SENT, sent_on=None), name="sent_on_some_day"),
        ]

    @property
    def came_back(self) -> bool:
        return self.returned_on is not None and self.state != State.SENT

    @property
    def in_tray_from(self) -> datetime | None:
        """When an email that has not gone will put it in the tray."""
        return self.mail.queued_at + EMAIL_MUST_GO_WITHIN if self.mail and self.state == State.EMAILING else None

    @transition(state, source=State.WAITING, target=State.EMAILING)
    def start_emailing(self) -> None:
        pass

    @transition(state, source=[State.WAITING, State.EMAILING, State.PRINTED], target=State.TO_PRINT)
    def put_in_tray(self) -> None:
        pass

    @transition(state, source=READY, target=State.PRINTED)
    def print_out(self, on: date) -> None:
        self.printed_on = on

    @transition(state, source=[*READY, State.CANCELED], target=State.SENT)
    def send(self, how: str, on: date) -> None:
        """One that was taken out may prove to have gone before that."""
        self.how, self.sent_on, self.printed_on = how, on, None

    @transition(state, source=State.SENT, target=State.RETURNED)
    def come_back(self, on: date) -> None:
        self.returned_on, self.email_counts = on, False

    @transition(state, source=State.SENT, target=State.TO_PRINT)
    def unsend(self) -> None:
        """It was recorded as sent by mistake."""
        self.how, self.sent_on, self.sent_by, self.served_by, self.tracking_number = "", None, None, "", ""

    @transition(state, source=UNSENT, target=State.CANCELED)
    def cancel(self) -> None:
        pass

    @transition(state, source=[State.SENT, State.CANCELED, State.EMAILING], target=State.WAITING)
    def start_again(self) -> None:
        """For a copy of a letter that is remade, or that counts after all."""
        self.how, self.sent_on, self.sent_by, self.printed_on = "", None, None, None
