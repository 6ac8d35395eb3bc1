"""Who is on a case, and the invitations that give them access."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts import tokens
from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.access import APPLICANT_OR_DESK, DESK, OWNER_OR_DESK, is_party, locked, working_on
from cases.letters.issuing import cancel_unsent, issue
from cases.letters.wording import numbered, say
from cases.models import Case, Delivery, Invitation, Letter, Office, Party
from cases.timeline import record, true_date
from cases.words import listed

LINK_LIFE = timedelta(days=14)
PRINTED_CODE_LIFE = timedelta(days=365)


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
        record(case, "party_added", f"{party} named as {_role(party)}", actor=actor, now=now, on=on, shared=True)
        return party


def update(party: Party, *, details: dict[str, str], actor: User, now: datetime) -> None:
    needs = APPLICANT_OR_DESK if party.user_id == actor.pk else OWNER_OR_DESK
    with working_on(party.case, actor=actor, needs=needs) as case:
        party = _current(party)
        changes = [f"{name.capitalize()} was: {getattr(party, name) or 'blank'}" for name in _changed(party, details)]
        renamed = {"name", "organization"} & set(_changed(party, details))
        if renamed and party.role == Party.Role.OWNER and is_party(actor, case):
            raise Refused("Only the office can change who the landowner is. Send us a message.", field=min(renamed))
        if changes:
            Party.objects.filter(pk=party.pk).update(**details)
            if "email" in _changed(party, details):
                _end(party.invitations.exclude(sent_to=""))
            summary = f"Contact details changed for {party}"
            record(case, "party_changed", summary, detail="\n".join(changes), actor=actor, now=now, shared=True)


def remove(party: Party, *, actor: User, now: datetime, on: date | None = None) -> None:
    """Ends every place that this person has on the case, and with it their access and their mail."""
    with working_on(party.case, actor=actor, needs=OWNER_OR_DESK) as case:
        party = _current(party)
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
        _end(Invitation.objects.filter(theirs, party__case=case))
        Delivery.objects.filter(party__in=ending).exclude(state=Delivery.State.SENT).update(
            state=Delivery.State.CANCELED
        )
        roles = listed(dict.fromkeys(map(_role, ending)))
        record(case, "party_removed", f"{party} removed as {roles}", actor=actor, now=now, on=on, shared=True)


def start_afresh(case: Case, people: Mapping[Party.Role, Mapping[str, str]], *, on: date) -> Party:
    """A new landowner: everyone that the last one named or let in is off the case. Call inside the case's lock.

    Letters already written still go to those they were written to.
    """
    case.mail.filter(for_staff=False).exclude(letter=None).update(user=None)
    case.parties.filter(ended_on=None).update(ended_on=on)
    _end(Invitation.objects.filter(party__case=case))
    cancel_unsent(case.letters.filter(kind="claim_code"))
    for role, details in people.items():
        if details.get("name"):
            case.parties.create(role=role, started_on=on, **details)
    assert case.owner
    return case.owner


def offer_access(owner: Party, *, actor: User, now: datetime) -> None:
    if owner.email and Office.load().mail_tested:
        invite(owner, actor=actor, now=now)
    else:
        print_claim_code(owner.case, actor=actor, now=now)


def invite(party: Party, *, actor: User, now: datetime) -> str:
    """Returns the link's token. Before the first filing, whoever prepares it may invite the landowner to sign."""
    with locked(party.case) as case:
        to_sign = party.role == Party.Role.OWNER and case.opened_on is None
        (APPLICANT_OR_DESK if to_sign else OWNER_OR_DESK).require(actor, case)
        party, token = _current(party), tokens.link_token()
        if not party.email:
            raise Refused(f"Add an email address for {party.name} first.")
        invitation = _new_invitation(party, token, LINK_LIFE, actor, sent_to=party.email)
        text = say(
            "owner_invitation" if to_sign else "invitation",
            inviter=actor.name,
            case=case.number,
            project=case.name,
            role=_role(party),
            link=Office.load().link(f"/invitations/{token}/"),
            expires=invitation.expires_at,
        )
        outbox.queue_link(party.email, text, now=now, key=_mail_key(invitation))
        record(case, "invited", f"Invitation made for {party.name} ({party.email})", actor=actor, now=now, shared=True)
        return token


def print_claim_code(case: Case, *, actor: User, now: datetime) -> Letter:
    """A letter of its own, because representatives can read the others."""
    with working_on(case, actor=actor, needs=DESK) as case:
        owner, code = case.owner, tokens.printed_code()
        if owner is None:
            raise Refused("This case has no landowner.")
        invitation = _new_invitation(owner, code, PRINTED_CODE_LIFE, actor)
        steps = [f"Go to {Office.load().link('/claim/')}", "Create an account, or sign in.", "Enter the code below."]
        text = say("claim_code", code=code, expires=invitation.expires_at, steps=numbered(steps))
        return issue(case, text, actor=actor, now=now, private=True)


def open_invitation(token: str) -> Invitation | None:
    usable = Invitation.objects.filter(used=False, expires_at__gt=timezone.now(), party__ended_on=None)
    usable = usable.filter(Q(sent_to="") | Q(sent_to__iexact=F("party__email")))
    return usable.filter(digest=tokens.digest(token)).select_related("party__case", "invited_by").first()


def accept(token: str, *, actor: User, now: datetime) -> Party:
    spent = Refused("That link or code is wrong, has expired or has been used. Ask for a new one.", field="code")
    if not (found := open_invitation(token)):
        raise spent
    with locked(found.party.case) as case:
        if not (invitation := open_invitation(token)) or not actor.is_active:
            raise spent
        party = invitation.party
        if party.role == Party.Role.OWNER and invitation.invited_by == actor:
            raise Refused("This is meant for the landowner, who needs an account of their own.")
        _end(party.invitations.all())
        party.user = actor
        party.save()
        summary = f"{actor.name} ({actor.email}) joined online as {_role(party)}"
        record(case, "joined", summary, actor=actor, now=now, shared=True)
        return party


def _new_invitation(party: Party, token: str, life: timedelta, actor: User, *, sent_to: str = "") -> Invitation:
    if party.user_id:
        raise Refused(f"{party.name} already has online access.")
    _end(party.invitations.all())
    if party.role == Party.Role.OWNER:
        cancel_unsent(party.case.letters.filter(kind="claim_code"))
    return party.invitations.create(
        digest=tokens.digest(token), sent_to=sent_to, invited_by=actor, expires_at=timezone.now() + life
    )


def _end(invitations: QuerySet[Invitation]) -> None:
    for invitation in invitations.filter(used=False):
        outbox.take_back(_mail_key(invitation))
    invitations.update(used=True)


def _mail_key(invitation: Invitation) -> str:
    return f"invitation:{invitation.pk}:"


def _current(party: Party) -> Party:
    party = Party.objects.get(pk=party.pk)
    if party.ended_on:
        raise Refused(f"{party.name} is no longer on this case.")
    return party


def _changed(party: Party, details: dict[str, str]) -> list[str]:
    return [name for name, value in details.items() if getattr(party, name) != value]


def _role(party: Party) -> str:
    return party.get_role_display().lower()
