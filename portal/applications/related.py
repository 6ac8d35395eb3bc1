"""What an application's pages say of its design summary, estimate, agreement and permit, and link to."""

from collections.abc import Iterator

from django.urls import reverse

from cases.formatting import count
from cases.law import law
from cases.request_cache import asked_once
from office.standing.shapes import Alert, Link
from ordinance.review import Kind
from permits.models.bmps import Agreement
from permits.services.assurances import estimates
from portal.shared.rules import Can
from reviews.assessment import assess
from reviews.design import reading, record
from reviews.models import Application, WorkingCopy
from reviews.services import drafts
from reviews.services.guards import is_applying
from reviews.transfers import transfer_requirements

_UNAPPROVED = (Agreement.State.SUBMITTED, Agreement.State.CHANGES_NEEDED)


def application_links(application: Application, can: Can) -> Iterator[Link]:
    if can.party and application.state == Application.State.DISAPPROVED:
        decision = application.decisions.exclude(effective_on=None).last()
        url = reverse("appeal_on_case", args=[application.case.number])
        yield Link("Appeal this decision", f"{url}?letter={decision.letter_id if decision else ''}")
    # While it is under review, staff have it as a tab.
    if application.kind in record.KINDS_WITH_A_DESIGN and not (can.staff and application.is_open):
        optional = "Engineer's design summary (optional)"
        yield _design_link(application, "Design summary" if application.submission_id else optional)
    yield from _estimate_link(application, can)
    if _needs_agreement(application):
        yield _agreement_link(application, "Maintenance agreement")


def application_notes(application: Application, can: Can) -> list[Alert]:
    return [note for notes in (_of_design, _of_agreement, _of_change) for note in notes(application, can)]


def _design_link(application: Application, label: str) -> Link:
    return Link(label, reverse("design", args=[application.pk]))


def _agreement_link(application: Application, label: str) -> Link:
    return Link(label, reverse("agreement", args=[application.case.number]))


def _estimate_link(application: Application, can: Can) -> Iterator[Link]:
    case = application.case
    if application.kind != "permit" or application.permit_id or case.publicly_funded or not is_applying(case):
        return
    estimate = estimates.latest_estimate(case)
    if estimate and not can.party:
        yield Link("Cost estimate", reverse("cost_estimate", args=[estimate.pk]))
    # Small jobs have no engineer, and are not asked for an estimate.
    elif can.desk or (can.party and (estimate or case.parties.filter(role="engineer", ended_on=None).exists())):
        yield Link("Cost estimate", reverse("enter_estimate", args=[case.number]))


def _of_design(application: Application, can: Can) -> Iterator[Alert]:
    is_draft = application.state == Application.State.DRAFT
    if application.kind not in record.KINDS_WITH_A_DESIGN or not (is_draft or application.is_open):
        return
    link = _design_link(application, "Open the summary")
    if can.party and (draft := application.design_drafts.filter(by_staff=False).first()):
        found = reading.read(draft.typed)
        if found.problems:
            yield Alert(
                f"We could not read {count(len(found.problems), 'cell')} in the design summary.", link, "warning"
            )
        if not is_draft:
            yield Alert("Your changes to the design summary go to the office with your next answer.", link)
        elif missed := sum(check.misses for check in record.checked(found.summary, application.case)):
            yield Alert(
                f"The design summary misses {count(missed, 'standard')}. You can still file it.", link, "warning"
            )
    elif can.staff and (filed := record.filed(application)):
        unmarked = [line for line in record.marked(filed) if not (line.comment or line.accepted_because)]
        if missed := sum(line.check.misses for line in unmarked):
            yield Alert(f"The design summary misses {count(missed, 'standard')}.", link, "warning")


@asked_once
def _needs_agreement(application: Application) -> bool:
    if application.kind not in (Kind.PERMIT, Kind.PRELIMINARY_LETTER, Kind.CERTIFICATION):
        return False
    if application.submission_id:
        return assess(application).scope.stormwater_plan
    copy = application.working_copies.first() or WorkingCopy(application=application)
    return assess(application, drafts.working_answers(copy)).scope.stormwater_plan


def _of_agreement(application: Application, can: Can) -> Iterator[Alert]:
    case = application.case
    if application.state == Application.State.DRAFT and _needs_agreement(application):
        text = "This project needs a maintenance agreement for its permanent stormwater practices."
        yield Alert(text, _agreement_link(application, "Have the portal draft it"))
    elif application.is_open and can.staff and case.agreements.filter(state__in=_UNAPPROVED).exists():
        yield Alert("The maintenance agreement is not approved yet.", _agreement_link(application, "Review it"))


def _of_change(application: Application, can: Can) -> Iterator[Alert]:
    if not (permit := application.about_permit):
        return
    yield Alert("This is about", Link(permit.name, permit.get_absolute_url()))
    if application.late:
        yield Alert(f"Filed late: after the last day to ask ({law().cite('amendment')}).", level="warning")
    if application.kind != Kind.TRANSFER or not application.is_open:
        return
    for each in transfer_requirements(application.case, application.filed.answers):
        if not each.met and (can.staff or each.key == "contacts"):  # The applicant has the rest as tasks.
            yield Alert(f"{each.title}: {each.detail}", _remedy(application, each.key, can), "warning")


def _remedy(application: Application, key: str, can: Can) -> Link | None:
    if key == "fee":
        return Link("See the fees", reverse("account", args=[application.case.number]))
    if key == "contacts":
        return Link("Add them", reverse("answer", args=[application.pk])) if can.file else None
    return Link("Receive it", reverse("receive_replacement", args=[key])) if can.desk else None
