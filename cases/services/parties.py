"""Who is on a case."""

from collections.abc import Mapping
from datetime import date, datetime

from django.db.models import Q

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.access import APPLICANT_OR_DESK, DESK, OWNER_OR_DESK, is_party, working_on
from cases.formatting import listed
from cases.letters import routing
from cases.models import Case, Delivery, Invitation, Party
from cases.request_cache import asked_once
from cases.services.accounts.invitations import current, end_invitations, role_of
from cases.timeline import record, true_date


def add(
    case: Case,
    *,
    role: Party.Role,
    details: dict[str, str],
    actor: User,
    now: datetime,
    replaces: Party | None = None,
    on: date | None = None,
) -> Party:
    with working_on(case, actor=actor, needs=OWNER_OR_DESK) as case:
        on = true_date(on, now)
        if role == Party.Role.OWNER:
            raise Refused("A case has one landowner.", field="role")
        if replaces and replaces.case_id != case.pk:
            raise Refused("The person to be replaced is not on this case.")
        if replaces:
            remove(replaces, actor=actor, now=now, on=on)
        party = Party.objects.create(case=case, role=role, started_on=on, **details)
        record(case, "party_added", f"{party} named as {role_of(party)}", actor=actor, now=now, on=on, shared=True)
        return party


def update(party: Party, *, details: dict[str, str], actor: User, now: datetime) -> None:
    needs = APPLICANT_OR_DESK if party.user_id == actor.pk else OWNER_OR_DESK
    with working_on(party.case, actor=actor, needs=needs) as case:
        party = current(party)
        changes = [f"{name.capitalize()} was: {getattr(party, name) or 'blank'}" for name in _changed(party, details)]
        renamed = {"name", "organization"} & set(_changed(party, details))
        if renamed and party.role == Party.Role.OWNER and is_party(actor, case):
            raise Refused("Only the office can change who the landowner is. Send us a message.", field=min(renamed))
        if changes:
            Party.objects.filter(pk=party.pk).update(**details)
            if "email" in _changed(party, details):
                end_invitations(party.invitations.exclude(sent_to=""))
                _stop_emailing(party)
            summary = f"Contact details changed for {party}"
            record(case, "party_changed", summary, detail="\n".join(changes), actor=actor, now=now, shared=True)


def take_consent(owner: Party, *, on: date | None = None, actor: User, now: datetime) -> None:
    """The landowner has signed for letters at the address on the case. Call inside the case's lock."""
    owner = current(owner)
    if owner.role != Party.Role.OWNER or not owner.email:
        raise Refused(
            "Letters by email need the landowner's email address. Add it, or clear this box.", field="consents"
        )
    if not owner.consents_to_email:
        Party.objects.filter(pk=owner.pk).update(consents_to_email=True)
        summary = f"{owner.name} signed for letters by email, at {owner.email}"
        record(owner.case, "email_consent", summary, actor=actor, now=now, on=on, shared=True)


def record_consent(owner: Party, *, email: str, on: date, actor: User, now: datetime) -> None:
    """Consent that was signed apart from an application."""
    with working_on(owner.case, actor=actor, needs=DESK):
        update(owner, details={"email": email}, actor=actor, now=now)
        take_consent(owner, on=true_date(on, now), actor=actor, now=now)


def withdraw_consent(owner: Party, *, actor: User, now: datetime) -> None:
    with working_on(owner.case, actor=actor, needs=OWNER_OR_DESK) as case:
        if (owner := current(owner)).consents_to_email:
            _stop_emailing(owner)
            summary = f"{owner.name} withdrew consent to letters by email"
            record(case, "email_consent", summary, actor=actor, now=now, shared=True)


def _stop_emailing(party: Party) -> None:
    """A letter that was on its way to the address signed for goes to the print tray."""
    Party.objects.filter(pk=party.pk).update(consents_to_email=False)
    if not party.user_id:
        outbox.cancel(party.case.mail.filter(pk__in=party.deliveries.values("mail")))


def remove(party: Party, *, actor: User, now: datetime, on: date | None = None) -> None:
    """Ends every place that this person has on the case, and with it their access and their mail."""
    with working_on(party.case, actor=actor, needs=OWNER_OR_DESK) as case:
        party = current(party)
        on = true_date(on, now, not_before=party.started_on)
        if party.role == Party.Role.OWNER:
            raise Refused("The landowner is the applicant and cannot be removed.")
        owner = case.owner
        places, theirs = Q(pk=party.pk), Q(party=party)
        if party.user_id and not (owner and owner.user_id == party.user_id):
            places |= Q(user=party.user_id)
            theirs |= Q(invited_by=party.user_id)
            outbox.cancel(case.mail.filter(user=party.user_id, for_staff=False))
        ending = list(case.parties.filter(places, ended_on=None))
        case.parties.filter(places, ended_on=None).update(ended_on=on)
        end_invitations(Invitation.objects.filter(theirs, party__case=case))
        for copy in Delivery.objects.filter(party__in=ending, is_addressee=False).unsent():
            routing.cancel(copy)
        roles = listed(dict.fromkeys(map(role_of, ending)))
        record(case, "party_removed", f"{party} removed as {roles}", actor=actor, now=now, on=on, shared=True)


def start_afresh(case: Case, people: Mapping[Party.Role, Mapping[str, str]], *, on: date) -> Party:
    """A new landowner: everyone that the last one named or let in is off the case. Call inside the case's lock.

    Letters already written still go to those they were written to.
    """
    case.mail.filter(for_staff=False).exclude(letter=None).update(user=None)
    case.parties.filter(ended_on=None).update(ended_on=on)
    end_invitations(Invitation.objects.filter(party__case=case))
    for role, details in people.items():
        if details.get("name"):
            case.parties.create(role=role, started_on=on, **details)
    assert case.owner
    return case.owner


def _changed(party: Party, details: dict[str, str]) -> list[str]:
    return [name for name, value in details.items() if getattr(party, name) != value]


@asked_once
def parties_on(case: Case, /) -> list[Party]:
    """The landowner first."""
    parties = case.parties.filter(ended_on=None).select_related("user")
    return sorted(parties, key=lambda each: Party.Role.values.index(each.role))
