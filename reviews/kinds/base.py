"""What a kind of application can declare, and what it gets if it does not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import fees
from cases.access import APPLICANT_OR_DESK
from cases.law import law
from cases.models import Office
from ordinance.law import Figure
from ordinance.project import Project
from ordinance.submittals import Scope, Submittal
from permits.models import Permit
from permits.terms import Terms
from reviews.answers import Answers
from reviews.approval import Approval
from reviews.letters.common import say, say_of_change
from reviews.models import Application, Comment, Submission
from reviews.questions import Question
from reviews.steps import Step

PROVISIONS = Question(
    "provisions",
    "long_text",
    "Which requirements do you ask to be exempt from?",
    row="Exemption asked from",
    required=True,
    rows=3,
)


@dataclass(frozen=True)
class Asked:
    """A document, by its key in the ordinance's list of submittals."""

    key: str
    when: Callable[[Scope], object] = lambda scope: True
    required: Callable[[Scope], bool] | bool = True


@dataclass(frozen=True)
class Approving:
    """The approval of one version of an application, on one day."""

    application: Application
    submission: Submission
    approval: Approval
    on: date
    comments: Sequence[Comment] = ()  # Those that its letter prints.

    @property
    def permit(self) -> Permit:
        """The one that it would change, as it is now."""
        assert self.application.about_permit_id
        return Permit.objects.get(pk=self.application.about_permit_id)


class ApplicationKind:
    key: str  # Stored with each application. Its approval letter is `KEY_approval`.
    label: str
    purpose: str  # What an applicant reads when choosing it.
    steps: Sequence[Step]
    documents: Sequence[Asked] = ()
    period = ""  # The figure for its legal review period. With none, it gets the office's target and never lapses,
    section = ""  # and cites this one of the ordinance's sections, or the one named as its key is.
    goes_to_authorities = False  # Under 195-7F(1) silence approves nothing: the applicant only goes on without it.
    changes_a_permit = False
    has_own_fee = True  # One line in the fee schedule, under its key.
    sets_terms = False

    wording = say
    letter_gives_sums = False  # Otherwise the balance is added to it.
    letter_follows_case = True  # False if it says only what the reviewer found, which no later change can alter.
    approve_label = approved_event = ""
    approved_status, stamp = "Approved", "APPROVED"

    @property
    def has_legal_clock(self) -> bool:
        return bool(self.period)

    @property
    def silence_approves(self) -> bool:
        return self.has_legal_clock and not self.goes_to_authorities

    def is_offered(self) -> bool:
        """Whether it can be applied for afresh. A change to a permit starts from the permit."""
        return not self.changes_a_permit

    def review_length(self, project: Project) -> Figure:
        if self.period:
            return law().figures[self.period]
        return Figure(Decimal(Office.load().target_working_days), "working days", law().cite(self.section or self.key))

    def submittals(self, scope: Scope) -> list[Submittal]:
        entries = law().lists["submittals"]
        return [
            Submittal(entries[each.key], each.required(scope) if callable(each.required) else each.required)
            for each in (*self.documents, Asked("other", required=False))
            if each.when(scope)
        ]

    def fee(self, scope: Scope, day: date) -> fees.Quote:
        return fees.quote([self.key] if self.has_own_fee else [], scope.project, day)

    def fitted(self, application: Application, approval: Approval) -> Approval:
        """Keeps the parts that its letter prints, so that nothing takes effect unannounced."""
        if terms := approval.terms if self.sets_terms else None:
            conditions = list(dict.fromkeys([*terms.special_conditions, *approval.conditions]))
            terms = terms.model_copy(update={"special_conditions": conditions})
        return approval.model_copy(update={"terms": terms, "contribution": []})

    def as_requested(self, application: Application, approval: Approval) -> Approval:
        """An approval of just what was asked for, as on appeal."""
        return approval

    def check(self, approving: Approving) -> None:
        """Raises `Refused` if it cannot be approved."""

    def check_again(self, approving: Approving) -> None:
        """The same while the letter waits, for a kind with no legal clock."""

    def letter_facts(self, approving: Approving) -> dict[str, Any]:
        return {}

    def letter_facts_now(self, approving: Approving) -> dict[str, Any]:
        return self.letter_facts(approving) if self.letter_follows_case else {}

    def carry_out(self, approving: Approving, *, actor: User, now: datetime) -> None:
        """Does what the approval grants, once its letter has left. Runs inside the case's lock."""

    def grant_by_silence(self, application: Application, on: date) -> None:
        """Does what being approved by law grants."""


class Exemption(ApplicationKind):
    def fitted(self, application: Application, approval: Approval) -> Approval:
        provisions = approval.provisions.strip() or application.filed.answers.provisions
        return super().fitted(application, approval).model_copy(update={"provisions": provisions})

    def check(self, approving: Approving) -> None:
        require_text(approving.approval.provisions, "Say what the exemption is from.", field="provisions")


class PermitChange(ApplicationKind):
    """The holder files it on one page, which asks the questions of its first step. `purpose` is that page's title."""

    changes_a_permit = True
    wording = say_of_change
    filed_by = APPLICANT_OR_DESK

    def advice(self, permit: Permit) -> str:
        return "Do not build the change until we have approved it."

    def check_request(self, permit: Permit, answers: Answers, today: date, *, online: bool) -> None:
        """Raises `Refused` if it cannot be filed."""

    def is_late(self, permit: Permit, on: date) -> bool:
        return False

    def as_requested(self, application: Application, approval: Approval) -> Approval:
        permit, answers = Permit.objects.get(pk=application.about_permit_id or 0), application.filed.answers
        expires_on = answers.requested_expiry or permit.expires_on
        terms = expires_on and Terms(
            expires_on=expires_on,
            special_conditions=[*permit.special_conditions, *approval.conditions],
            engineer_waived=permit.engineer_waived,
        )
        return approval.model_copy(update={"terms": terms, "release_cents": answers.release_cents or 0})

    def check(self, approving: Approving) -> None:
        if not (permit := approving.permit).is_open:
            raise Refused(f"Permit {permit.number} is {permit.get_state_display().lower()}, so it cannot be changed.")

    def check_again(self, approving: Approving) -> None:
        self.check(approving)


def request_step(label: str, hint: str = "", *more: Question) -> Step:
    asked = Question("change", "long_text", label, hint, row="Request", required=True, rows=3)
    return Step("change", "Your request", [asked, *more], done=lambda found: found.answers.change)
