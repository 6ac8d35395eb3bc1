"""Entering a design summary. Nothing here blocks a filing or moves the review clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import NeedsConfirmation, Refused
from cases.access import APPLICANT, APPLICANT_OR_DESK, DESK, is_party
from cases.formatting import count
from cases.law import law
from cases.timeline import record as add_event
from cases.timeline import true_date
from ordinance.review import Kind
from reviews.design import reading, record
from reviews.design.reading import Typed
from reviews.models import Application
from reviews.models.design import DesignDraft
from reviews.services import drafts
from reviews.services.guards import acting_on, require_open_or_own_draft, require_undecided


def draft_of(application: Application, user: User) -> DesignDraft | None:
    return application.design_drafts.filter(by_staff=not is_party(user, application.case)).first()


def typed_so_far(application: Application, user: User) -> Typed:
    """This user's side's draft, which starts as what is on the record."""
    if draft := draft_of(application, user):
        return draft.typed
    filed = record.filed(application)
    return reading.as_typed(filed.summary) if filed else {}


@contextmanager
def _drafting(application: Application, actor: User, now: datetime) -> Iterator[Application]:
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        if application.kind not in record.KINDS_WITH_A_DESIGN:
            raise Refused("This kind of application has no design summary.")
        require_open_or_own_draft(application, actor)
        yield application


def save(application: Application, typed: Typed, *, actor: User, now: datetime) -> None:
    """Replaces the tables that `typed` names, and keeps the rest."""
    with _drafting(application, actor, now) as application:
        draft = draft_of(application, actor) or DesignDraft(
            application=application,
            by_staff=not is_party(actor, application.case),
            started_from=record.filed(application),
        )
        draft.typed = {**typed_so_far(application, actor), **typed}
        draft.save()


def discard(application: Application, *, actor: User, now: datetime) -> None:
    with _drafting(application, actor, now) as application:
        if draft := draft_of(application, actor):
            draft.delete()


def record_for_applicant(
    application: Application, *, on: date | None = None, confirmed: bool = False, actor: User, now: datetime
) -> None:
    """Makes staff's draft the summary of the current version, such as from a report that came on paper."""
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        require_undecided(application)
        if not (draft := draft_of(application, actor)):
            raise Refused("There are no new figures to record.")
        found, on = reading.read(draft.typed), true_date(on, now, not_before=application.received_on)
        if found.problems:
            raise Refused(f"Correct the {count(len(found.problems), 'cell')} that could not be read first.")
        filed, begun_with = record.filed(application), draft.started_from
        if filed and not confirmed and (not begun_with or begun_with.figures != filed.figures):
            raise NeedsConfirmation(f"New figures came with version {filed.version}. These would replace them.")
        record.put_on_record(application, found.summary, version=application.filed.version, by_staff=True, on=on)
        draft.delete()
        summary = f"Design summary entered by {actor.name}"
        add_event(application.case, "design_summary", summary, actor=actor, now=now, on=on, shared=True)


def ask_for_exemption(application: Application, *, actor: User, now: datetime) -> Application:
    """Starts a technical exemption for the standards that the summary misses, with the summary in it."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT) as application:
        case, typed = application.case, typed_so_far(application, actor)
        checks = record.checked(reading.read(typed).summary, case)
        if not (missed := [each for each in checks if each.misses and each.is_exemptible(law())]):
            raise Refused("The summary misses no standard that a technical exemption can reach.")
        if begun := case.applications.filter(kind=Kind.TECHNICAL_EXEMPTION, state=Application.State.DRAFT).first():
            return begun
        exemption = drafts.start_next(case, Kind.TECHNICAL_EXEMPTION, actor=actor, now=now)
        # Before anything is filed, the draft beside it is the only place that describes the site.
        known = {} if case.opened_on else drafts.working_answers(drafts.working_copy(application, actor)).stored()
        changes = {**known, "provisions": "\n".join(f"{each.name} ({each.section})" for each in missed)}
        drafts.save_step(exemption, "design", changes=changes, actor=actor, now=now)
        save(exemption, typed, actor=actor, now=now)
        return exemption
