"""Practices that need a case of their own: an older pond, or work on one that needs a permit (195-6A(4))."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK
from cases.models import Case, Party
from cases.timeline import record
from ordinance.review import Kind
from permits.models.bmps import Practice
from permits.services.bmps import inventory
from permits.services.bmps.inventory import Maintainer
from reviews.answers import Answers, Person
from reviews.models import Application
from reviews.services import drafts, filing


@transaction.atomic
def add_older(
    details: Mapping[str, Any],
    *,
    maintainer: Maintainer,
    since: date | None = None,
    next_inspection_on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Practice:
    """Opens a case with no application or permit, whose landowner is whoever maintains the practice."""
    DESK.require(actor)
    for field, given in {"responsible_name": maintainer.name, "responsible_address": maintainer.address}.items():
        if not given.strip():
            raise Refused("Enter the name and address of whoever maintains it.", field=field)
    owner = Person(name=maintainer.name, address=maintainer.address, phone=maintainer.phone)
    site = {"title": details["name"], "address": details["location"][:200], "tax_keys": details.get("tax_keys", [])}
    case = filing.open_case(Answers(**site, owner=owner), actor=actor, now=now)
    assert case.owner
    return inventory.add_existing(
        case,
        details,
        maintainer=Maintainer.of(case.owner),
        since=since,
        next_inspection_on=next_inspection_on,
        confirmed=confirmed,
        actor=actor,
        now=now,
    )


def repair_answers(practice: Practice) -> dict[str, Any]:
    """What the record can tell an application about the site and the work."""
    if not practice.in_service:
        raise Refused(f"{practice.name} is not in service.")
    return {
        "title": f"Maintenance of {practice.name}"[:120],
        "address": practice.case.address or practice.location[:200],
        "tax_keys": practice.land,
        "description": f"Dredge or repair {practice}. {practice.kind_entry.title}; location: {practice.location}.",
        "bmp_maintenance": True,
    }


def _owner_on_record(practice: Practice, role: Party.Role, actor: User) -> dict[str, Person]:
    """Anyone signed in may start an application, so only that owner gets their address and phone with the name."""
    if not (who := practice.responsible):
        return {}
    if who.on_case and who.on_case.user_id == actor.pk:
        return {"owner": Person.of(who.on_case)}
    if role != Party.Role.OWNER:  # The record does not say whether that is a person or a body.
        return {"owner": Person(name=who.name, organization=who.name)}
    if who.name.casefold() == actor.name.casefold():
        return {}
    return {"owner": Person(name=actor.name, organization=who.name, email=actor.email)}


@transaction.atomic
def start_repair(practice: Practice, *, role: Party.Role, actor: User, now: datetime) -> Application:
    known = {**repair_answers(practice), **_owner_on_record(practice, role, actor)}
    application = drafts.start(Kind.PERMIT, role=role, known=known, actor=actor, now=now)
    practice.repair_cases.add(application.case)
    return application


@transaction.atomic
def link_repair(practice: Practice, case: Case, *, actor: User, now: datetime) -> None:
    """For an application that staff have keyed in from paper."""
    DESK.require(actor, practice.case)
    practice.repair_cases.add(case)
    record(case, "practice", f"This application is for work on {practice}", actor=actor, now=now, shared=True)
