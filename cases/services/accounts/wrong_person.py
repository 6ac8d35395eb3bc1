"""Takes back an invitation that the wrong person accepted."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import NotAllowed, Refused, require_text
from cases import outbox
from cases.access import ANYONE_ON_CASE, DESK, is_party, working_on
from cases.formatting import listed
from cases.letters.accounts import say
from cases.models import Case, Delivery, Invitation, Party
from cases.services import notes
from cases.services.accounts.invitations import current, end_invitations, role_of
from cases.timeline import record


def accepted(party: Party) -> Invitation | None:
    """No invitation is made for someone who is online, so the last one is the one that let them in."""
    return party.invitations.order_by("pk").last() if party.user_id else None


def places_to_take_back(case: Case, user: User) -> set[int]:
    """The keys of the parties who came in by this user's invitation, or for the desk by anyone's."""
    online = Invitation.objects.filter(party__case=case, party__ended_on=None, party__user__isnull=False)
    senders, at_desk = dict(online.order_by("pk").values_list("party", "invited_by")), DESK.allows(user, case)
    return {party for party, sender in senders.items() if at_desk or sender == user.pk}


def take_back(party: Party, *, reason: str, actor: User, now: datetime) -> None:
    """The place stays on the case, for the right person to be invited to. Whoever the wrong one let in goes too."""
    with working_on(party.case, actor=actor, needs=ANYONE_ON_CASE) as case:
        party = current(party)
        if not (wrong := party.user) or not (invitation := accepted(party)):
            raise Refused(f"Nobody has accepted an invitation for {party.name}.")
        if party.pk not in places_to_take_back(case, actor):
            raise NotAllowed("Only whoever sent the invitation, or a clerk or reviewer, can take it back.")
        require_text(reason, "Say how you know that this is the wrong person.", field="reason")
        emailed = party.deliveries.filter(is_addressee=True, state=Delivery.State.SENT, email=wrong.email)
        missed = listed(f"“{each.letter.title}”" for each in emailed.filter(email_counts=True).select_related("letter"))
        if invitation.sent_to.lower() == wrong.email.lower():
            Party.objects.filter(pk=party.pk).update(email="", consents_to_email=False)
        _shut_out(case, party, wrong, actor, now)
        summary = f"Access taken back: {wrong.name} ({wrong.email}) had joined as {role_of(party)} by mistake"
        detail = (
            f"{reason} These letters were emailed to them, and not to {party.name}: {missed}." if missed else reason
        )
        record(case, "access_taken_back", summary, detail=detail, actor=actor, now=now, shared=True)
        if case.opened_on and is_party(actor, case):  # The office must judge what was signed and sent meanwhile.
            notes.send_message(case, text=f"{summary}. {detail}", actor=actor, now=now)


def _shut_out(case: Case, party: Party, user: User, actor: User, now: datetime) -> None:
    Party.objects.filter(pk=party.pk).update(user=None)
    if case.parties.filter(user=user, ended_on=None).exists():  # They have another place, which is rightly theirs.
        outbox.cancel(case.mail.filter(pk__in=party.deliveries.values("mail")))
        return
    outbox.cancel(case.mail.filter(user=user, for_staff=False))
    end_invitations(Invitation.objects.filter(party__case=case, invited_by=user))
    text = say("access_taken_back", name=actor.name, case=case.number)
    outbox.tell([user], text, case=None, now=now, for_staff=False)
    for other in case.parties.filter(ended_on=None).exclude(user=actor).select_related("user"):
        if other.user and (invitation := accepted(other)) and invitation.invited_by_id == user.pk:
            _shut_out(case, other, other.user, actor, now)
