"""Drafting, submitting and reviewing a maintenance agreement or an addendum (195-12C)."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from accounts.models import Role, User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, REVIEWER, Who, is_party, staff_on, working_on
from cases.clock import day_of
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Case, Document, Letter
from cases.timeline import record, true_date
from ordinance.agreements import Flag, flags
from permits.deed.exhibits import require_printable
from permits.letters.agreements import review_letter, say
from permits.models.bmps import Agreement

State = Agreement.State
# What an addendum starts from.
_CARRIED = ("owners", "tax_keys", "legal_description", "plat", "responsible_name", "responsible_address", "return_to")
TERMS = (*_CARRIED, "land_division", "other_terms", "drafted_by")


@contextmanager
def acting_on(agreement: Agreement, *, actor: User, needs: Who) -> Iterator[Agreement]:
    with working_on(agreement.case, actor=actor, needs=needs) as case:
        yield case.agreements.get(pk=agreement.pk)


def in_progress(case: Case) -> Agreement:
    """The unrecorded agreement, or else a new, unsaved one. Once one is recorded, each new one is an addendum."""
    if agreement := case.agreements.unrecorded().first():
        return agreement
    if original := case.agreements.recorded().first():
        return Agreement(case=case, adds_to=original, **{name: getattr(original, name) for name in _CARRIED})
    return Agreement(case=case)


def flags_of(agreement: Agreement) -> list[Flag]:
    divided = agreement.land_division
    return [flag for each in agreement.covered() for flag in flags(each.siting, law(), land_division=divided)]


def save_draft(
    case: Case,
    terms: Mapping[str, Any],
    *,
    maps: Sequence[Document] = (),
    drawings: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Agreement:
    with working_on(case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        agreement = in_progress(case)
        if not agreement.is_editable:
            raise Refused(f"The office has this {agreement.name}. Reopen it before you change it.")
        require_printable(maps, field="maps")
        require_printable(drawings, field="drawings")
        for name in terms.keys() & set(TERMS):
            setattr(agreement, name, terms[name])
        agreement.save()
        had = {*agreement.maps.all(), *agreement.drawings.all()}
        if new := [each for each in (*maps, *drawings) if each not in had]:
            summary = f"Exhibits added to the draft {agreement.name}"
            record(case, "agreement", summary, documents=new, actor=actor, now=now, shared=True)
        agreement.maps.set(maps)
        agreement.drawings.set(drawings)
        return agreement


def keep_drafted(case: Case, pdf: Document, digest: str, *, actor: User) -> None:
    """Remembers which file the portal drafted, so that later changes to the draft can be pointed out."""
    with working_on(case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        case.agreements.unrecorded().update(drafted_pdf=pdf, drafted_from=digest)


def submit(
    case: Case, documents: Sequence[Document], *, note: str = "", on: date | None = None, actor: User, now: datetime
) -> Agreement:
    """Sends in a version: the portal's draft or the applicant's own."""
    with working_on(case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        if not case.opened_on:
            raise Refused("The office has no application from you yet. Send the agreement with it.")
        if not documents:
            raise Refused("Attach the agreement.", field="documents")
        on = true_date(None if is_party(actor, case) else on, now)
        agreement = receive(case, documents, note=note, on=on, actor=actor, now=now)
        text = say("agreement_submitted", case=case.number, project=case.name, name=agreement.name, note=note or None)
        outbox.tell(staff_on(case, Role.REVIEWER).exclude(pk=actor.pk), text, case=case, now=now, for_staff=True)
        return agreement


def receive(
    case: Case,
    documents: Sequence[Document],
    *,
    note: str,
    on: date,
    actor: User,
    now: datetime,
    already_filed: bool = False,
) -> Agreement:
    """Call inside the case's lock. Documents `already_filed` came with an application, and are on the case."""
    agreement = in_progress(case)
    agreement.submit()
    _undo_approval(agreement)
    _step(agreement, note, documents, on=on, actor=actor, now=now, attach=not already_filed)
    return agreement


def review(
    agreement: Agreement,
    *,
    unmet: Mapping[str, str],
    note: str = "",
    version: int | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    """Approves it unless `unmet` says, by provision, what must change. `version` is the one that the reviewer read."""
    with acting_on(agreement, actor=actor, needs=REVIEWER) as agreement:
        if agreement.state != State.SUBMITTED or not (latest := agreement.version):
            raise Refused(f"No {agreement.name} is waiting for review.")
        if version is not None and version != latest.pk:
            raise Refused("A new version came in after you opened this page. Read it first.")
        provisions = law().lists["agreement_provisions"]
        for key, text in unmet.items():
            if key not in provisions:
                raise Refused("That is not one of the agreement's provisions.")
            require_text(text, "Say what must change.", field=f"{key}_change")
        if unmet:
            agreement.return_for_changes()
        else:
            _require_approvable(agreement, confirmed)
            agreement.covered().update(agreement=agreement)
            agreement.approve(day_of(now))
        agreement.save()
        letter = issue(agreement.case, review_letter(agreement, unmet, note), actor=actor, now=now)
        _step(agreement, note, unmet=dict(unmet), letter=letter, actor=actor, now=now)
        return letter


def reopen(agreement: Agreement, *, actor: User, now: datetime) -> None:
    """Takes it back to be changed. Any approval lapses."""
    with acting_on(agreement, actor=actor, needs=APPLICANT_OR_DESK) as agreement:
        if agreement.state not in (State.SUBMITTED, State.APPROVED):
            raise Refused(f"This {agreement.name} cannot be reopened. Its status is: {agreement.get_state_display()}.")
        agreement.reopen()
        _undo_approval(agreement)
        _step(agreement, "Reopened to be changed.", actor=actor, now=now)


def withdraw(agreement: Agreement, *, reason: str, actor: User, now: datetime) -> None:
    with acting_on(agreement, actor=actor, needs=APPLICANT_OR_DESK) as agreement:
        if agreement.state in (State.RECORDED, State.WITHDRAWN):
            raise Refused(f"This {agreement.name} is already {agreement.get_state_display().lower()}.")
        # Close-out waits for it, so the holder must not be able to make it go away.
        if agreement.version and is_party(actor, agreement.case):
            raise Refused("The office has seen it, so only the office can withdraw it. Send us a message.")
        require_text(reason, "Give the reason.", field="reason")
        agreement.withdraw()
        _undo_approval(agreement)
        _step(agreement, reason, actor=actor, now=now)


def _require_approvable(agreement: Agreement, confirmed: bool) -> None:
    if not (agreement.adds_to or agreement.covered().exists()):
        raise Refused("List the practices that it covers first, so that each enters the inventory.")
    raised = flags_of(agreement)
    if barred := [flag for flag in raised if flag.bars_approval]:
        raise Refused(f"{barred[0].text} {barred[0].section} allows no exception.", field=barred[0].provision)
    if raised and not confirmed:
        raise NeedsConfirmation(f"You are approving despite this: {' '.join(flag.text for flag in raised)}")


def _undo_approval(agreement: Agreement) -> None:
    agreement.save()
    agreement.practices.update(agreement=None)


def _step(
    agreement: Agreement,
    note: str,
    documents: Sequence[Document] = (),
    *,
    on: date | None = None,
    attach: bool = True,
    actor: User,
    now: datetime,
    **details: Any,
) -> None:
    case, on = agreement.case, on or day_of(now)
    summary = f"{agreement.name.capitalize()}: {agreement.get_state_display().lower()}"
    shown = documents if attach else ()
    record(case, "agreement", summary, detail=note, documents=shown, actor=actor, now=now, on=on, shared=True)
    step = agreement.steps.create(state=agreement.state, note=note, happened_on=on, actor=actor, **details)
    step.documents.set(documents)
