"""The links and printed codes that give a party access to a case."""

from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts import tokens
from accounts.models import StaffInvitation, User
from accounts.refusals import Refused
from cases import outbox, quotas
from cases.access import APPLICANT_OR_DESK, DESK, OWNER_OR_DESK, locked, working_on
from cases.formatting import long_date
from cases.letters.issuing import issue
from cases.letters.wording import numbered, say
from cases.models import Case, Invitation, Letter, Office, Party
from cases.services.accounts import addresses
from cases.timeline import record

LINK_LIFE = timedelta(days=14)

PRINTED_CODE_LIFE = timedelta(days=365)


def offer_access(owner: Party, *, actor: User, now: datetime) -> None:
    if owner.email and Office.load().mail_tested:
        invite(owner, actor=actor, now=now)
    else:
        offer_claim_code(owner.case, actor=actor, now=now)


def offer_claim_code(case: Case, *, actor: User, now: datetime) -> None:
    """Unless the landowner could not reach the portal to use it."""
    if not Office.load().is_local_only:
        print_claim_code(case, actor=actor, now=now)


def invite(party: Party, *, actor: User, now: datetime) -> str:
    """Returns the link's token. Before the first filing, whoever prepares it may invite the landowner to sign."""
    with locked(party.case) as case:
        to_sign = party.role == Party.Role.OWNER and case.opened_on is None
        (APPLICANT_OR_DESK if to_sign else OWNER_OR_DESK).require(actor, case)
        party, token = current(party), tokens.link_token()
        if not party.email:
            raise Refused(f"Add an email address for {party.name} first.")
        invitation = _new_invitation(party, token, LINK_LIFE, actor, sent_to=party.email)
        quotas.spend_on_invitation(actor)
        text = say(
            "owner_invitation" if to_sign else "invitation",
            inviter=actor.name,
            case=case.number,
            project=case.name,
            role=role_of(party),
            link=Office.load().link(reverse("invitation", args=[token])),
            expires=invitation.expires_at,
        )
        outbox.queue_link(party.email, text, now=now, key=invitation.mail_key)
        record(case, "invited", f"Invitation made for {party.name} ({party.email})", actor=actor, now=now, shared=True)
        return token


def print_claim_code(case: Case, *, actor: User, now: datetime) -> Letter:
    """A letter of its own, because representatives can read the others."""
    with working_on(case, actor=actor, needs=DESK) as case:
        office, owner, code = Office.load(), case.owner, tokens.printed_code()
        if office.is_local_only:
            raise Refused("A code needs a public web address to be used at. An administrator sets it in Settings.")
        if owner is None:
            raise Refused("This case has no landowner.")
        invitation = _new_invitation(owner, code, PRINTED_CODE_LIFE, actor)
        steps = [f"Go to {office.link(reverse('claim'))}", "Create an account, or sign in.", "Enter the code below."]
        text = say("claim_code", code=code, expires=invitation.expires_at, steps=numbered(steps))
        return issue(case, text, actor=actor, now=now, private=True)


def open_invitation(token: str) -> Invitation | None:
    usable = Invitation.objects.filter(used=False, expires_at__gt=timezone.now(), party__ended_on=None)
    usable = usable.filter(Q(sent_to="") | Q(sent_to__iexact=F("party__email")))
    return usable.filter(digest=tokens.digest(token)).select_related("party__case", "invited_by").first()


def accept(token: str, *, actor: User, now: datetime) -> Party:
    why = "That link or code is wrong, has expired or has been used."
    spent = Refused(f"{why} {after_a_restore()}Ask for a new one.", field="code")
    if not (found := open_invitation(token)):
        raise spent
    with locked(found.party.case) as case:
        if not (invitation := open_invitation(token)) or not actor.is_active:
            raise spent
        party = invitation.party
        if party.role == Party.Role.OWNER and invitation.invited_by == actor:
            raise Refused("This is meant for the landowner, who needs an account of their own.")
        if addresses.was_mailed(invitation.mail_key):
            addresses.vouch_for(actor, invitation.sent_to)
        end_invitations(party.invitations.all())
        party.user = actor
        party.save()
        summary = f"{actor.name} ({actor.email}) joined online as {role_of(party)}"
        record(case, "joined", summary, actor=actor, now=now, shared=True)
        return party


def after_a_restore() -> str:
    """For someone whose link or code does not work, while a restore could be the reason."""
    ended = Office.load().links_ended_at
    if not ended or ended + PRINTED_CODE_LIFE < timezone.now():
        return ""
    return f"We restored our records on {long_date(ended)}, which ended every link and code made before then. "


def _new_invitation(party: Party, token: str, life: timedelta, actor: User, *, sent_to: str = "") -> Invitation:
    if party.user_id:
        raise Refused(f"{party.name} already has online access.")
    end_invitations(party.invitations.all())
    return party.invitations.create(
        digest=tokens.digest(token), sent_to=sent_to, invited_by=actor, expires_at=timezone.now() + life
    )


def end_invitations(invitations: QuerySet[Invitation] | QuerySet[StaffInvitation]) -> None:
    for invitation in invitations.filter(used=False):
        outbox.take_back(invitation.mail_key)
    invitations.update(used=True)


def current(party: Party) -> Party:
    party = Party.objects.get(pk=party.pk)
    if party.ended_on:
        raise Refused(f"{party.name} is no longer on this case.")
    return party


def role_of(party: Party) -> str:
    return party.get_role_display().lower()
