"""Finding an application's design summary, and putting one on the record."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from cases.law import law
from cases.models import Case
from ordinance.design.checks import check_design
from ordinance.design.findings import Check
from ordinance.design.opinion import Opinion, second_opinion
from ordinance.design.stricter import STANDARDS, tightened
from ordinance.design.summary import Summary
from ordinance.review import Kind
from reviews.design import reading
from reviews.models import Application, Comment, Submission
from reviews.models.design import CHECKS, DesignSummary, ReleaseRate, StricterValues

KINDS_WITH_A_DESIGN = (Kind.PERMIT, Kind.PRELIMINARY_LETTER, Kind.TECHNICAL_EXEMPTION)


@dataclass(frozen=True)
class Line:
    """A check, with what the reviewer has done about it."""

    check: Check
    comment: Comment | None = None
    accepted_because: str = ""


def release_rates() -> dict[str, dict[int, Decimal]]:
    return {each.watershed: each.by_storm for each in ReleaseRate.objects.all()}


def checked(summary: Summary, case: Case | None = None, opinion: Opinion | None = None) -> list[Check]:
    """Against today's release rates, and any stricter values for the site. Pass an `opinion` already worked out."""
    stricter = case.stricter_values.last() if case else None
    rates = release_rates() if any(row.watershed for row in summary.peaks) else {}
    return check_design(
        summary,
        tightened(law(), stricter.values) if stricter else law(),
        rates,
        opinion or second_opinion(summary, law()),
    )


def described(stricter: StricterValues | None) -> list[str]:
    values = stricter.values if stricter else {}
    return [standard.describe(values[key], law()) for key, standard in STANDARDS.items() if key in values]


def filed(application: Application) -> DesignSummary | None:
    """The summary that stands. An empty one takes back those before it."""
    latest = application.design_summaries.last()
    return latest if latest and latest.figures else None


def put_on_record(
    application: Application, summary: Summary, *, version: int, by_staff: bool, on: date
) -> DesignSummary:
    """Call inside the case's lock."""
    return application.design_summaries.create(
        version=version,
        figures=summary.stored(),
        stored_checks=CHECKS.dump_python(checked(summary, application.case), mode="json"),
        entered_by_staff=by_staff,
        received_on=on,
    )


def marked(design: DesignSummary) -> list[Line]:
    """For staff and the decision letter only: the marks are private until then."""
    marks = list(design.application.design_marks.select_related("comment"))
    lines = []
    for check in design.checks:
        own = [
            each for each in marks if (each.key, each.required, each.given) == (check.key, check.required, check.given)
        ]
        comment = next((each.comment for each in own if each.comment), None)
        because = next((each.accepted_because for each in own if each.accepted_because), "")
        lines.append(Line(check, comment, because) if check.misses else Line(check))
    return lines


def earlier_on_case(application: Application) -> DesignSummary | None:
    """The latest one filed with another application, to start from."""
    others = DesignSummary.objects.filter(application__case=application.case_id).exclude(application=application)
    latest = others.last()
    return latest if latest and latest.figures else None


def freeze_design(submission: Submission) -> None:
    """The applicant's draft goes with what they send online. A version that came on paper leaves it private."""
    application = submission.application
    if submission.method == Submission.Method.PAPER:
        return
    if draft := application.design_drafts.filter(by_staff=False).first():
        if design_changed(application):
            summary = reading.read(draft.typed).summary
            put_on_record(application, summary, version=submission.version, by_staff=False, on=submission.received_on)
        draft.delete()


def design_changed(application: Application) -> bool:
    """Whether the applicant's side has figures that differ from those on the record."""
    if not (draft := application.design_drafts.filter(by_staff=False).first()):
        return False
    summary, design = reading.read(draft.typed).summary, filed(application)
    return summary != design.summary if design else not summary.is_empty
