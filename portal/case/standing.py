"""Where each application and permit stands, in plain words: what has happened, whose turn it is, and by when."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from cases.together import Found, Reads, grouped
from cases.words import dollars, listed, long_date
from ordinance.review import Kind
from permits.dues import Dues, dues_in, dues_reads
from permits.models import Permit, ReleaseFinding, ShorelandPermit
from permits.models.permit import assurance_owed
from permits.readiness import Progress, progress_in, progress_reads
from permits.services import shoreland
from reviews.models import Application, InformationRequest
from reviews.models.application import OPEN

State = Application.State
APPLICANT, OFFICE = "applicant", "office"

_APPROVED_AS = {Kind.PRELIMINARY_LETTER: "Letter issued", Kind.CERTIFICATION: "Certified"}
_UNDONE: dict[str, str] = {Permit.State.VOID: "Approval voided", Permit.State.REVOKED: "Permit revoked"}


@dataclass(frozen=True)
class Standing:
    title: str
    url: str
    status: str
    label: str
    text: str
    turn: str = ""  # APPLICANT, OFFICE, an agency's name, or nobody.
    to_do: list[str] = field(default_factory=list)
    action: tuple[str, str] | None = None  # The applicant's next button and where it leads.
    office_task: str = ""

    @property
    def yours(self) -> bool:
        return self.turn == APPLICANT


def status_label(application: Application) -> str:
    if application.permit and application.permit.state in _UNDONE:
        return _UNDONE[application.permit.state]
    if application.state == State.APPROVED and application.legal_kind in _APPROVED_AS:
        return _APPROVED_AS[application.legal_kind]
    return application.get_state_display()


def standing_reads(cases: Any) -> Reads:
    """`cases` is anything that `case__in` takes."""
    applications = Application.objects.filter(case__in=cases).select_related("period", "shoreland_permit")
    return {
        "applications": applications.order_by("-pk"),
        "requests": unanswered_requests().filter(application__case__in=cases),
        **progress_reads(Permit.objects.filter(case__in=cases).reverse()),
        **dues_reads(cases),
    }


def unanswered_requests() -> QuerySet[InformationRequest]:
    told = InformationRequest.objects.filter(told_on__isnull=False, answered_on=None)
    return told.filter(application__state__in=OPEN).defer("text")


def standings_in(found: Found, today: date, *, for_staff: bool) -> defaultdict[int, list[Standing]]:
    """By case: those that wait on someone first, then permits, then the newest."""
    dues, requests = dues_in(found), grouped(found["requests"], "application_id")
    by_case: defaultdict[int, list[Standing]] = defaultdict(list)
    for progress in progress_in(found, dues):
        by_case[progress.permit.case_id].append(of_permit(progress, today))
    for case, applications in grouped(found["applications"], "case_id").items():
        refiled = {each.revises_id for each in applications if each.state != State.WITHDRAWN}
        by_case[case] += [
            of_application(each, requests[each.pk], dues[case], refiled=each.pk in refiled)
            for each in applications
            if _is_shown(each, latest=each is applications[0], for_staff=for_staff)
        ]
    for standings in by_case.values():
        standings.sort(key=lambda each: not each.turn)
    return by_case


def _is_shown(application: Application, *, latest: bool, for_staff: bool) -> bool:
    """A permit stands in for the application that it came from. A decided change shows in its permit."""
    if not application.submission_id:
        return application.state == State.DRAFT and not for_staff
    if application.about_permit_id:
        return application.is_open or (latest and application.state == State.DISAPPROVED)
    return not application.permit_id


def of_application(
    application: Application, requests: list[InformationRequest], dues: Dues, *, refiled: bool = False
) -> Standing:
    url, turn, action, status = application.get_absolute_url(), "", None, application.state
    decided = long_date(application.decided_on) if application.decided_on else ""
    match application.state:
        case State.DRAFT:
            text, turn, action = (
                "Not sent yet. Review starts when it is submitted.",
                APPLICANT,
                ("Continue", url),
            )
        case State.IN_REVIEW if not application.has_legal_clock:
            due, turn = long_date(application.clock.due_on), OFFICE
            text = f"The office aims to answer by {due}. It is not approved until the office says so in writing."
            if application.kind in (Kind.AMENDMENT, Kind.TRANSFER) and dues.cents > 0:
                text += f" It cannot be approved until the {dollars(dues.cents)} that is due is paid."
        case State.IN_REVIEW:
            silence = "it is approved by law" if application.silence_approves() else "the project may go on without it"
            due = long_date(application.clock.due_on)
            text = f"The office must answer by the end of {due}. If it does not, {silence}."
            turn = OFFICE
        case State.WAITING:
            turn = listed(dict.fromkeys(request.agency for request in requests))
            if any(not request.agency for request in requests):
                turn, action = APPLICANT, ("Answer the request", reverse("answer", args=[application.pk]))
            asked = long_date(max(request.told_on for request in requests if request.told_on))
            text = f"The office asked for more information on {asked}. The review starts over once it has the answer."
        case State.APPROVED | State.DEEMED_APPROVED if permit := application.permit:
            how = "Approved by law" if application.state == State.DEEMED_APPROVED else "Approved"
            text = f"{how} on {decided}. Its permit, {permit.number}, is {permit.get_state_display().lower()}."
            status = "bad" if permit.state in _UNDONE else status
            action = ("Go to the permit", permit.get_absolute_url())
        case State.APPROVED if application.shoreland_permit:
            return _of_shoreland_permit(application.shoreland_permit, dues)
        case State.APPROVED if application.about_permit_id:
            text = f"Approved on {decided}."
        case State.APPROVED if application.kind == Kind.APPLICABILITY_EXEMPTION:
            text = f"Approved on {decided}. The letter says what the project is exempt from. All else still applies."
        case State.APPROVED:
            text = f"{status_label(application)} on {decided}. This is not a permit to disturb the ground."
        case State.DISAPPROVED:
            text = f"Disapproved on {decided}. The letter gives the reasons and says how to appeal."
            action = None if refiled else ("Revise and file again", reverse("refile", args=[application.pk]))
        case State.DEEMED_APPROVED:
            text = f"The office did not answer in time, so it was approved by law on {decided}."
        case State.LAPSED:
            text = f"Time ran out, so from {decided} the project may go on without it. Nothing was approved."
        case _:
            text = f"Withdrawn on {decided}." if application.submission_id else "This draft was discarded."
    title = f"{application.legal_kind.label} application"
    return Standing(title, url, status, status_label(application), text, turn, action=action)


def _of_shoreland_permit(permit: ShorelandPermit, dues: Dues) -> Standing:
    title, url = f"Shoreland permit {permit.number}", permit.get_absolute_url()
    if permit.issued_on:
        return Standing(
            title, url, "good", "Issued", f"Issued on {long_date(permit.issued_on)}. The work may go ahead."
        )
    to_do = [f"{each.title}: {each.detail}" for each in shoreland.requirements(permit, dues) if not each.met]
    text, turn = (
        "The application is approved, but work may not start until the permit is issued.",
        APPLICANT if to_do else OFFICE,
    )
    return Standing(title, url, "waiting", permit.get_state_display(), text, turn, to_do, ("See what is needed", url))


def of_permit(progress: Progress, today: date) -> Standing:
    permit, state = progress.permit, Permit.State(progress.permit.state)
    if state == Permit.State.ACTIVE and permit.expires_on and permit.expires_on < today:
        state = Permit.State.EXPIRED  # In law, though nothing has recorded it yet.
    turn, to_do, action, status, task = "", [], None, state.value, ""
    close_out = ("Work finished? Close out the permit", f"{permit.get_absolute_url()}close-out/")
    expires, ended = (long_date(day) if day else "" for day in (permit.expires_on, permit.ended_on))
    match state:
        case Permit.State.APPROVED:
            unmet = [each for each in progress.issue_requirements(today) if not each.met]
            to_do, status = [f"{each.title}: {each.detail}" for each in unmet], "waiting"
            turn = APPLICANT if any(each.key != "terms" for each in unmet) else OFFICE
            task = "" if turn == APPLICANT else "Set the expiry date" if unmet else "Ready to issue"
            action = ("See what is needed", permit.get_absolute_url()) if turn == APPLICANT else None
            text = "The application is approved, but work may not start until the permit is issued."
        case Permit.State.ACTIVE:
            text = f"Work may go ahead under its conditions until the end of {expires}."
            if not expires:
                text, turn = "Approved by law, so work may go ahead. The office has yet to set its expiry date.", OFFICE
                task = "Approved by law: set its expiry date and any assurance"
            if assurance_owed(permit.assurance_cents, progress.held_cents):
                to_do, turn = ["Provide the financial assurance that the permit requires."], APPLICANT
            action = close_out
        case Permit.State.EXPIRED:
            text = (
                f"It expired after {expires}. No more ground may be disturbed, and the site must still be maintained."
            )
            turn, action = APPLICANT, close_out
        case Permit.State.REVOKED:
            text = "All construction must stop, and the site must be stabilized and maintained."
            turn, action = APPLICANT, close_out
        case Permit.State.TERMINATED:
            text = f"All conditions were met, and the permit was closed on {ended}."
        case _:
            text = f"Voided on {ended}."
    if conditions := progress.close_out:
        waits = [each for each in conditions if not each.settled and each.status != ReleaseFinding.Status.SUBMITTED]
        to_do += [f"Close-out: {each.entry.title.lower()}" for each in waits]
        turn, action = APPLICANT if to_do else OFFICE, ("See the close-out checklist", close_out[1])
        sent_in = [each.entry.title.lower() for each in conditions if each.status == ReleaseFinding.Status.SUBMITTED]
        if sent_in or not waits:
            task = (
                f"Close-out waits on us: {listed(sent_in)}"
                if sent_in
                else "Release conditions are settled: close it out"
            )
    title, label = permit.name, state.label
    return Standing(title, permit.get_absolute_url(), status, label, text, turn, to_do, action, task)
