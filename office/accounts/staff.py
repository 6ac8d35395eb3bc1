"""The administrator invites staff, changes their roles and deactivates them."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts import tokens
from accounts.models import Role, StaffInvitation, User
from accounts.refusals import Refused
from cases import outbox
from cases.access import ADMINISTRATOR, locked
from cases.formatting import listed
from cases.models import Office
from cases.services.accounts import addresses
from cases.services.accounts.invitations import LINK_LIFE, end_invitations
from cases.settings_log import Subject, differences, record_change
from cases.timeline import record
from office.mail.wording import say
from office.today import subscriptions
from reviews.models import Application
from reviews.models.application import OPEN


def open_invitations() -> QuerySet[StaffInvitation]:
    return StaffInvitation.objects.filter(used=False, expires_at__gt=timezone.now()).order_by("name")


def open_invitation(token: str) -> StaffInvitation | None:
    return open_invitations().filter(digest=tokens.digest(token)).first()


def invite(*, name: str, email: str, roles: Sequence[str], actor: User, now: datetime) -> str:
    """Returns the link's token."""
    ADMINISTRATOR.require(actor)
    if not set() < set(roles) <= set(Role.values):
        raise Refused("Choose at least one role.", field="roles")
    token, office = tokens.link_token(), Office.load()
    with transaction.atomic():
        end_invitations(StaffInvitation.objects.filter(email__iexact=email))
        invitation = StaffInvitation.objects.create(
            name=name,
            email=email,
            roles=list(roles),
            digest=tokens.digest(token),
            invited_by=actor,
            expires_at=timezone.now() + LINK_LIFE,
        )
        text = say(
            "staff_invitation",
            office=office.display_name,
            inviter=actor.name,
            roles=listed(roles),
            link=office.link(reverse("join_staff", args=[token])),
            expires=invitation.expires_at,
        )
        outbox.queue_link(email, text, now=now, key=invitation.mail_key)
        record_change(Subject.STAFF, f"Invited {name} ({email}) as {listed(roles)}", actor=actor, now=now)
    return token


@transaction.atomic
def cancel_invitation(invitation: StaffInvitation, *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    end_invitations(StaffInvitation.objects.filter(pk=invitation.pk))
    record_change(Subject.STAFF, f"Canceled the invitation to {invitation.name}", actor=actor)


def accept(token: str, *, actor: User) -> None:
    with transaction.atomic():
        invitation = open_invitation(token)
        if invitation and invitation.email.lower() != actor.email.lower():
            raise Refused(f"This invitation is for {invitation.email} alone. Sign out, and open the link again.")
        if not invitation or not open_invitations().filter(pk=invitation.pk).update(used=True):
            raise Refused("This link has expired or has been used. Ask the administrator for a new one.")
        # Only the new roles are written, so that this cannot undo what an administrator has just done.
        granted = {f"is_{role}": True for role in invitation.roles}
        if not User.objects.filter(pk=actor.pk, is_active=True).update(**granted):
            raise Refused("This account has been deactivated. Ask the administrator.")
        if addresses.was_mailed(invitation.mail_key):
            addresses.vouch_for(actor, invitation.email)
        outbox.take_back(invitation.mail_key)
        subscriptions.enroll([actor])
        record_change(Subject.STAFF, f"Joined the staff as {listed(invitation.roles)}", actor=actor)
    actor.refresh_from_db()


def change(member: User, *, roles: Sequence[str], active: bool, actor: User, now: datetime) -> None:
    """Someone who stops reviewing hands their applications back, so that reminders go to every reviewer."""
    with transaction.atomic():
        Office.objects.select_for_update().get()  # Two administrators must not remove each other at once.
        ADMINISTRATOR.require(User.objects.get(pk=actor.pk))
        before = _standing(User.objects.get(pk=member.pk))
        User.objects.filter(pk=member.pk).update(is_active=active, **{f"is_{role}": role in roles for role in Role})
        if not User.objects.holding(Role.ADMINISTRATOR).exists():
            raise Refused("The office needs an active administrator. Give someone else that role first.")
        member.refresh_from_db()
        if found := differences(before, _standing(member)):
            record_change(Subject.STAFF, f"Changed the access of {member.name}", found, actor=actor, now=now)
        if not member.holds(*Role):
            subscriptions.cut_off(member)
        if not member.holds(Role.ADMINISTRATOR):
            end_invitations(StaffInvitation.objects.filter(invited_by=member))
        if not member.holds(Role.REVIEWER):
            for application in Application.objects.filter(assignee=member, state__in=OPEN):
                with locked(application.case) as case:
                    case.applications.filter(pk=application.pk).update(assignee=None)
                    record(case, "assigned", f"Unassigned: {member.name} no longer reviews", actor=actor, now=now)


def _standing(member: User) -> dict[str, object]:
    return {"roles": member.roles, "active": member.is_active}
