"""Someone who chose the wrong role when they started a draft."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import APPLICANT, working_on
from cases.clock import day_of
from cases.corrections import Change, record_correction
from cases.models import Party
from reviews.answers import Person


def chose_it(place: Party, user: User) -> bool:
    """Not someone who was invited, nor anyone once the case is filed."""
    is_theirs = place.user_id == user.pk and not place.ended_on and place.case.opened_on is None
    return is_theirs and not place.invitations.exists()


def correct_role(place: Party, *, role: Party.Role, reason: str, actor: User, now: datetime) -> None:
    with working_on(place.case, actor=actor, needs=APPLICANT) as case:
        place, today = case.parties.get(pk=place.pk), day_of(now)
        if not chose_it(place, actor):
            raise Refused("Only whoever started a draft can change their own role on it, and only until it is filed.")
        if role == place.role:
            raise Refused("Nothing has changed. Choose the role that you have.", field="role")
        there = case.parties.filter(role=role, ended_on=None)
        if role == Party.Role.OWNER and (
            there.exclude(user=None).exists() or there.filter(invitations__isnull=False).exists()
        ):
            raise Refused("Someone else has been asked to sign as the landowner.", field="role")
        # Another person's details may have been typed over their own, and those stay in that role.
        own = place.name.casefold() == actor.name.casefold()
        details = Person.of(place) if own else Person(name=actor.name, email=actor.email)
        case.parties.filter(pk=place.pk).update(**({"ended_on": today} if own else {"user": None}))
        named = (
            there.filter(user=None) if role == Party.Role.OWNER else there.filter(user=None, name__iexact=actor.name)
        )
        if not named.update(user=actor):
            case.parties.create(role=role, user=actor, started_on=today, **details.model_dump())
        change = Change(f"Role of {actor.name}", place.get_role_display(), str(role.label))
        record_correction(case, "a role on the draft", [change], reason=reason, actor=actor, now=now)
