"""A case's one timeline."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NotRequired, TypedDict

from accounts.models import User
from accounts.refusals import Refused
from cases import files
from cases.access import can_open_document, is_party
from cases.changes import note_change
from cases.clock import day_of
from cases.formatting import long_date
from cases.models import Audience, Case, Document, Event, Letter


class Details(TypedDict):
    """For the rooms' own ways to `record`, which pass these on."""

    actor: User | None
    now: datetime
    on: NotRequired[date | None]
    detail: NotRequired[str]
    letter: NotRequired[Letter | None]


def record(
    case: Case,
    kind: str,
    summary: str,
    *,
    actor: User | None,
    now: datetime,
    on: date | None = None,
    detail: str = "",
    shared: bool = False,
    documents: Sequence[Document] = (),
    letter: Letter | None = None,
) -> Event:
    """Appends an event, which only staff can see unless it is `shared`."""
    if actor:
        _require_own(documents, case, actor)
    audience = Audience.EVERYONE if shared else Audience.STAFF
    event = Event.objects.create(
        case=case,
        kind=kind,
        summary=summary,
        detail=detail,
        happened_on=on or day_of(now),
        recorded_at=now,
        actor=actor,
        audience=audience,
        letter=letter,
    )
    if documents:
        files.attach(documents, case, audience=audience)
        event.documents.set(documents)
    note_change(case.pk, now)
    return event


def true_date(on: date | None, now: datetime, *, field: str = "on", not_before: date | None = None) -> date:
    """The day something really happened: today unless given, and never in the future."""
    today = day_of(now)
    if on and on > today:
        raise Refused(f"{long_date(on)} is in the future. Today is {long_date(today)}.", field=field)
    if on and not_before and on < not_before:
        raise Refused(f"The date cannot be before {long_date(not_before)}.", field=field)
    return on or today


def _require_own(documents: Sequence[Document], case: Case, actor: User) -> None:
    """Attaching a file shares it, so it must not be a way to reach one. Staff may file uploads for others."""
    for document in Document.objects.filter(pk__in=[each.pk for each in documents]):
        if (document.case_id or is_party(actor, case)) and not can_open_document(actor, document):
            raise Refused("One of the files is not yours to attach. Choose it again.", field="documents")
