"""A holder in default or bankruptcy goes to the attorney before the office takes anything."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.corrections import change_fields, mistaken, record_correction
from cases.models import Case, Document
from cases.request_cache import asked_once
from cases.timeline import record, true_date
from permits.models.assurances import AttorneyFlag


def flag(
    case: Case, *, kind: str, note: str, documents: Sequence[Document] = (), actor: User, now: datetime
) -> AttorneyFlag:
    with working_on(case, actor=actor, needs=DESK) as case:
        if kind not in AttorneyFlag.Kind.values:
            raise Refused("Choose default or bankruptcy.", field="kind")
        require_text(note, "Say what you know.", field="note")
        if case.attorney_flags.filter(kind=kind, cleared_on=None).exists():
            raise Refused(f"This case is already flagged for {kind}.", field="kind")
        summary = f"{kind.capitalize()} flagged for the attorney"
        record(case, "attorney_flagged", summary, detail=note, documents=documents, actor=actor, now=now)
        return case.attorney_flags.create(kind=kind, note=note, flagged_on=day_of(now))


def clear(
    flag: AttorneyFlag,
    *,
    attorney: str,
    advice: str,
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> None:
    """Records that the attorney lets the office go ahead. Only staff can read the advice."""
    with working_on(flag.case, actor=actor, needs=DESK) as case:
        require_text(attorney, "Name the attorney.", field="attorney")
        require_text(advice, "Say what the attorney advised.", field="advice")
        on = true_date(on, now, not_before=flag.flagged_on)
        if not case.attorney_flags.filter(pk=flag.pk, cleared_on=None).update(cleared_on=on):
            raise Refused("The attorney's advice has already been recorded.")
        summary = f"{attorney} cleared the {flag.kind} flag"
        record(case, "attorney_cleared", summary, detail=advice, documents=documents, actor=actor, now=now, on=on)


def correct(flag: AttorneyFlag, *, reason: str, actor: User, now: datetime, **facts: Any) -> None:
    with working_on(flag.case, actor=actor, needs=DESK) as case:
        flag = case.attorney_flags.get(pk=flag.pk)
        true_date(facts.get("cleared_on"), now, field="cleared_on", not_before=flag.flagged_on)
        changes = change_fields(flag, facts, {"kind": "Concern", "note": "What we know", "cleared_on": "Advice given"})
        record_correction(case, "a flag for the attorney", changes, reason=reason, shared=False, actor=actor, now=now)


def strike(flag: AttorneyFlag, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(flag.case, actor=actor, needs=DESK) as case:
        changes = [mistaken("Flag", f"{flag.get_kind_display()}: {flag.note}")]
        case.attorney_flags.filter(pk=flag.pk).delete()
        record_correction(case, "a flag for the attorney", changes, reason=reason, shared=False, actor=actor, now=now)


@asked_once
def obstacle(case: Case) -> str:
    flag = case.attorney_flags.filter(cleared_on=None).first()
    if not flag:
        return ""
    return f"The holder is flagged for {flag.kind}. Record the attorney's advice before drawing or withholding."


def require_clear(case: Case) -> None:
    if message := obstacle(case):
        raise Refused(message)
