"""What "Correct this" offers on an application and its review."""

from collections.abc import Iterable
from datetime import date
from typing import Any, TypeVar

from django.http import HttpRequest

from accounts.models import User
from cases.access import REVIEWER
from cases.formatting import count, long_date
from cases.models import Case
from portal.reviews.review import TimeForm
from portal.shared.corrections.kinds import Correction
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import By
from reviews import kinds
from reviews.models import Application, Determination, InformationRequest, ReviewTime, Submission
from reviews.models.application import GRANTED
from reviews.services import recounts
from reviews.services.corrections import filings, review

State = Application.State


def _one_day(request: HttpRequest, name: str, label: str, day: date | None) -> Form:
    form = Form(request, initial={name: day})
    form.fields[name] = fields.Day(label)
    return form


def _named(application: Application) -> str:
    return f"{application.name} of {long_date(application.received_on)}" if application.received_on else ""


class _OfApplication(Correction[Application]):
    model = Application

    def on_case(self, case: Case) -> Iterable[Application]:
        return case.applications.filter(struck_on=None).exclude(submission=None).select_related("submission")

    def back(self, row: Application) -> str:
        return row.get_absolute_url()


class Filing(_OfApplication):
    slug = "filing"
    strikes = staticmethod(filings.strike_filing)
    mistake = "For one that was keyed in twice, or on the wrong case. Its clock ends, and its charges are reversed."

    def title(self, row: Application) -> str:
        return f"The paper filing of the {_named(row)}"

    def is_offered(self, row: Application, user: User) -> bool:
        return not row.struck_on and filings.came_on_paper(row)

    def form(self, request: HttpRequest, row: Application) -> Form:
        form = _one_day(request, "received_on", "Date received (as stamped)", row.received_on)
        first = row.submissions.earliest("version")
        form.fields["signer"] = fields.Text(
            "Signed by", "Blank if it is not signed.", required=False, initial=first.signer
        )
        form.fields["signed_on"] = fields.Day("Date signed", required=False, initial=first.signed_on)
        return form

    def apply(self, row: Application, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        filings.correct_filing(row, **data, reason=reason, confirmed=confirmed, **by)


class Size(_OfApplication):
    slug = "area"

    def title(self, row: Application) -> str:
        return f"The area{' or kind' * row.is_open} of the {_named(row)}"

    def is_offered(self, row: Application, user: User) -> bool:
        return row.has_legal_clock and (row.is_open or row.state in GRANTED)

    def form(self, request: HttpRequest, row: Application) -> Form:
        form = Form(request, initial={"kind": row.kind, "disturbed_sq_ft": row.disturbed_sq_ft})
        form.fields["disturbed_sq_ft"] = fields.Area("Ground disturbed")
        if row.is_open:
            form.fields["kind"] = fields.one_of(
                "Kind of application", [(each.key, each.label) for each in kinds.every() if each.has_legal_clock]
            )
        return form

    def apply(self, row: Application, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        if kind := data.pop("kind", None):
            recounts.correct(row, kind=kind, **data, reason=reason, confirmed=confirmed, **by)
        else:
            filings.correct_granted_area(row, **data, reason=reason, **by)


class Extension(_OfApplication):
    slug, mistake = "extension", "The review period is counted as if it had never been extended."

    def title(self, row: Application) -> str:
        return f"The extension on the {_named(row)}"

    def is_offered(self, row: Application, user: User) -> bool:
        return bool(row.extended_to) and (row.is_open or row.state == State.APPROVED)

    def form(self, request: HttpRequest, row: Application) -> Form:
        return _one_day(request, "until", "Extended to", row.extended_to)

    def apply(self, row: Application, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_extension(row, **data, reason=reason, confirmed=confirmed, **by)

    def strike(self, row: Application, *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_extension(row, until=None, reason=reason, confirmed=confirmed, **by)


class Withdrawal(_OfApplication):
    slug, mistake = "withdrawal", "The application is under review again, and its clock has never stopped."

    def title(self, row: Application) -> str:
        return f"The withdrawal of the {_named(row)}"

    def is_offered(self, row: Application, user: User) -> bool:
        return row.state == State.WITHDRAWN and bool(row.submission_id) and not row.struck_on

    def form(self, request: HttpRequest, row: Application) -> Form:
        return _one_day(request, "on", "Date the applicant withdrew", row.decided_on)

    def apply(self, row: Application, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_withdrawal(row, **data, reason=reason, confirmed=confirmed, **by)

    def strike(self, row: Application, *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_withdrawal(row, on=None, reason=reason, confirmed=confirmed, **by)


Part = TypeVar("Part", Submission, InformationRequest, ReviewTime)


class _PartOfReview(Correction[Part]):
    via, related = "application__case", ("application",)

    def back(self, row: Part) -> str:
        return row.application.get_absolute_url()


class Version(_PartOfReview[Submission]):
    model, slug = Submission, "version"
    mistake = "The version before it is put back, and any request that it answered is open again."

    def title(self, row: Submission) -> str:
        return f"Version {row.version} of the {_named(row.application)}"

    def is_offered(self, row: Submission, user: User) -> bool:
        return row.version > 1 and row.method == Submission.Method.PAPER and row.application.is_open

    def form(self, request: HttpRequest, row: Submission) -> Form:
        return _one_day(request, "received_on", "Date the office received it", row.received_on)

    def apply(self, row: Submission, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_version(row, **data, reason=reason, confirmed=confirmed, **by)

    def strike(self, row: Submission, *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_version(row, received_on=None, reason=reason, confirmed=confirmed, **by)


class AgencyAnswer(_PartOfReview[InformationRequest]):
    model, slug = InformationRequest, "agency-answer"
    mistake = "The review is on hold again, until the agency does answer."

    def title(self, row: InformationRequest) -> str:
        return f"The answer from {row.agency} on the {_named(row.application)}"

    def is_offered(self, row: InformationRequest, user: User) -> bool:
        return bool(row.agency and row.answered_on) and row.application.is_open

    def form(self, request: HttpRequest, row: InformationRequest) -> Form:
        return _one_day(request, "answered_on", "Date the answer came", row.answered_on)

    def apply(self, row: InformationRequest, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_agency_answer(row, **data, reason=reason, confirmed=confirmed, **by)

    def strike(self, row: InformationRequest, *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_agency_answer(row, answered_on=None, reason=reason, confirmed=confirmed, **by)


class Time(_PartOfReview[ReviewTime]):
    model, slug, needs = ReviewTime, "review-time", REVIEWER
    corrects = staticmethod(review.correct_time)
    mistake = "The time no longer counts, and any charge for it is reversed."

    def title(self, row: ReviewTime) -> str:
        return f"{count(row.hours, 'hour')} of review on {long_date(row.worked_on)}"

    def is_offered(self, row: ReviewTime, user: User) -> bool:
        return not row.struck_on

    def form(self, request: HttpRequest, row: ReviewTime) -> Form:
        return TimeForm(request, initial={"hours": row.hours, "work": row.work, "on": row.worked_on})

    def strike(self, row: ReviewTime, *, reason: str, confirmed: bool, by: By) -> None:
        review.correct_time(row, hours=None, reason=reason, **by)


class Determined(Correction[Determination]):
    model, slug, needs = Determination, "determination", REVIEWER
    strikes = staticmethod(review.strike_determination)
    mistake = "The thresholds, or an earlier determination, decide again. To find otherwise, make a new determination."

    def title(self, row: Determination) -> str:
        return f"The determination that {row.get_need_display().lower()} is {'' if row.applies else 'not '}required"

    def is_offered(self, row: Determination, user: User) -> bool:
        return not row.struck_on
