"""An application's life (195-7F). Every kind shares it."""

from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django_fsm import FSMField, FSMModelMixin, transition

from cases.models import AccountEntry, Case, Letter
from cases.models.letters import LetterQuerySet
from cases.restore_pause import held_office
from permits.models import Permit, ShorelandPermit
from reviews import kinds

if TYPE_CHECKING:
    from reviews.kinds.base import ApplicationKind
    from reviews.models.clock import InformationRequest, ReviewPeriod
    from reviews.models.decisions import Decision
    from reviews.models.submissions import Submission


class State(models.TextChoices):
    DRAFT = "draft", "Draft"
    IN_REVIEW = "in_review", "In review"
    WAITING = "waiting", "Needs more information"
    APPROVED = "approved", "Approved"
    DISAPPROVED = "disapproved", "Disapproved"
    DEEMED_APPROVED = "deemed_approved", "Approved by law"
    LAPSED = "lapsed", "May proceed without"
    WITHDRAWN = "withdrawn", "Withdrawn"
    REVERSED = "reversed", "Reversed on appeal"


OPEN = [State.IN_REVIEW, State.WAITING]
LAPSES = [State.DEEMED_APPROVED, State.LAPSED]
GRANTED = [State.APPROVED, State.DEEMED_APPROVED]


class ApplicationQuerySet(models.QuerySet["Application"]):
    def past_due(self, today: date) -> "ApplicationQuerySet":
        return self.filter(state=State.IN_REVIEW, kind__in=kinds.on_the_clock(), period__due_on__lt=today)

    def as_of(self, today: date) -> "ApplicationQuerySet":
        """Adds `standing`: the state in law, whether or not a lapse has been recorded yet."""
        late = models.Q(state=State.IN_REVIEW, kind__in=kinds.on_the_clock(), period__due_on__lt=today)
        late &= ~models.Q(models.Exists(held_office()))  # A restored office does not know yet.
        deeming = [kind.key for kind in kinds.every() if kind.silence_approves]
        return self.annotate(
            standing=models.Case(
                models.When(late & models.Q(kind__in=deeming), then=models.Value(State.DEEMED_APPROVED.value)),
                models.When(late, then=models.Value(State.LAPSED.value)),
                default="state",
                output_field=models.CharField(),
            )
        )


class Application(FSMModelMixin, models.Model):
    State = State

    case = models.ForeignKey(Case, models.PROTECT, related_name="applications")
    kind = models.CharField(max_length=30, choices=kinds.choices)
    state = FSMField(choices=State.choices, default=State.DRAFT, protected=True, db_index=True)
    revises = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    received_on = models.DateField(null=True)  # The first receipt. Restarts never move it.
    decided_on = models.DateField(null=True)
    submission = models.OneToOneField("reviews.Submission", models.PROTECT, null=True, related_name="+")
    period = models.OneToOneField("reviews.ReviewPeriod", models.PROTECT, null=True, related_name="+")
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="assignments")
    corrected_sq_ft = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    waived = models.JSONField(default=list)
    meeting_on = models.DateField(null=True)
    extended_to = models.DateField(null=True)
    no_contribution_on = models.DateField(null=True)  # When a reviewer found that an exemption owes none.
    struck_on = models.DateField(null=True)  # It was entered by mistake, and ended as a withdrawn one does.
    fee_lines = models.JSONField(default=list)
    fee_entries = models.ManyToManyField(AccountEntry, related_name="+")
    lapse_letter = models.OneToOneField(Letter, models.PROTECT, null=True, related_name="+")
    permit = models.OneToOneField(Permit, models.PROTECT, null=True, related_name="+")  # What it led to.
    shoreland_permit = models.OneToOneField(ShorelandPermit, models.PROTECT, null=True, related_name="+")
    about_permit = models.ForeignKey(Permit, models.PROTECT, null=True, related_name="+")  # What it would change.
    late = models.BooleanField(default=False)

    objects = ApplicationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state__in=[State.DRAFT, State.WITHDRAWN])
                | models.Q(received_on__isnull=False, submission__isnull=False, period__isnull=False),
                name="filed_application_has_a_version_and_a_clock",
            ),
            models.CheckConstraint(
                condition=models.Q(state__in=[State.DRAFT, *OPEN], decided_on=None)
                | (~models.Q(state__in=[State.DRAFT, *OPEN]) & models.Q(decided_on__isnull=False)),
                name="only_an_ended_application_has_its_day",
            ),
            models.CheckConstraint(
                condition=~models.Q(state__in=[State.DEEMED_APPROVED, State.LAPSED])
                # Those with no legal clock are the ones named, so that a new kind needs no migration.
                | ~models.Q(kind__in=["shoreland", "amendment", "plan_change", "transfer", "partial_release"]),
                name="only_a_legal_clock_lapses",
            ),
            models.UniqueConstraint(
                fields=["about_permit", "kind"], condition=models.Q(state__in=OPEN), name="one_open_change_of_a_kind"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("application", args=[self.pk])

    @classmethod
    def behind(cls, permit: Permit) -> "Application | None":
        """The application that a permit rests on. Later phases share the first one's; an imported permit has none."""
        return cls.objects.filter(permit=permit.first_phase_id or permit.pk).first()

    @property
    def legal_kind(self) -> "ApplicationKind":
        return kinds.KINDS[self.kind]

    @property
    def name(self) -> str:
        return f"{self.legal_kind.label.lower()} application"

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def filed(self) -> "Submission":
        assert self.submission, "a draft has no submission"
        return self.submission

    @property
    def clock(self) -> "ReviewPeriod":
        assert self.period, "a draft has no review period"
        return self.period

    @property
    def disturbed_sq_ft(self) -> Decimal | None:
        """None if nobody has said. On paper, the first release had the clerk enter 0 for that."""
        if self.corrected_sq_ft is not None:
            return self.corrected_sq_ft
        given = self.filed.answers.disturbed_sq_ft
        return None if given == 0 and self.filed.method == "paper" else given

    @property
    def has_legal_clock(self) -> bool:
        return self.legal_kind.has_legal_clock

    @property
    def contribution_is_unsettled(self) -> bool:
        return not self.no_contribution_on and not self.contributions.filter(entry__reversal=None).exists()

    def open_requests(self) -> "models.QuerySet[InformationRequest]":
        """A decision or a withdrawal ends the wait for any answer."""
        return self.requests.filter(told_on__isnull=False, answered_on=None, application__state__in=OPEN)

    def revisions(self) -> ApplicationQuerySet:
        """What was started or filed in its place after it was disapproved."""
        return Application.objects.filter(case=self.case_id, revises=self).exclude(state=State.WITHDRAWN)

    def notices(self) -> LetterQuerySet:
        """The letters of its requests and decisions."""
        ours = models.Q(request__application=self) | models.Q(decision__application=self)
        return Letter.objects.filter(ours, case=self.case_id)

    def unsent_letters(self) -> models.QuerySet[Letter]:
        """Notices that have not left, so have stopped nothing."""
        return self.notices().waiting()

    def unsent_decision(self) -> "Decision | None":
        return self.decisions.filter(effective_on=None, letter__canceled=False).first()

    def silence_approves(self) -> bool:
        return self.legal_kind.silence_approves

    @transition(state, source=State.DRAFT, target=State.IN_REVIEW)
    def submit(self, on: date) -> None:
        self.received_on = on

    @transition(state, source=State.IN_REVIEW, target=State.WAITING)
    def wait_for_information(self) -> None:
        pass

    @transition(state, source=State.WAITING, target=State.IN_REVIEW)
    def restart(self) -> None:
        pass

    @transition(state, source=OPEN, target=State.APPROVED)
    def approve(self, on: date) -> None:
        self.decided_on = on

    @transition(state, source=OPEN, target=State.DISAPPROVED)
    def disapprove(self, on: date) -> None:
        self.decided_on = on

    @transition(state, source=State.DISAPPROVED, target=State.IN_REVIEW)
    def reopen(self) -> None:
        """Its disapproval proves not to have left, or not in time."""
        self.decided_on = None

    @transition(state, source=State.DISAPPROVED, target=State.APPROVED)
    def approve_on_appeal(self, on: date) -> None:
        self.decided_on = on

    @transition(state, source=State.APPROVED, target=State.DISAPPROVED)
    def restore_disapproval(self, on: date) -> None:
        """The decision of the Board of Appeals that approved it has been undone."""
        self.decided_on = on

    @transition(state, source=GRANTED, target=State.REVERSED)
    def reverse_grant(self) -> None:
        """By the Board of Appeals. `decided_on` stays the day of the grant."""

    @transition(state, source=State.REVERSED, target=State.APPROVED)
    def restore_approval(self) -> None:
        pass

    @transition(state, source=State.REVERSED, target=State.DEEMED_APPROVED)
    def restore_approval_by_law(self) -> None:
        pass

    @transition(state, source=State.IN_REVIEW, target=State.DEEMED_APPROVED)
    def deem_approved(self, on: date) -> None:
        self.decided_on = on

    @transition(state, source=State.IN_REVIEW, target=State.LAPSED)
    def lapse(self, on: date) -> None:
        self.decided_on = on

    @transition(state, source=[State.DEEMED_APPROVED, State.LAPSED], target=State.IN_REVIEW)
    def correct_lapse(self) -> None:
        """Only to record a notice that really went out in time, which then ends the period."""
        self.decided_on = self.permit = self.lapse_letter = None

    @transition(state, source=State.WITHDRAWN, target=State.IN_REVIEW)
    def reinstate(self) -> None:
        """A correction has shown that it was never withdrawn on that day."""
        self.decided_on = None

    @transition(state, source=[State.DRAFT, *OPEN], target=State.WITHDRAWN)
    def withdraw(self, on: date) -> None:
        self.decided_on = on
