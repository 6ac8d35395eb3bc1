"""The administrator turns an applicant's account off, and on again."""

from datetime import datetime

from django.db import transaction
from django.db.models import F

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import outbox
from cases.access import ADMINISTRATOR, locked, places_of
from cases.models import Case, Invitation, Mail
from cases.services.accounts import addresses
from cases.services.accounts.invitations import end_invitations
from cases.settings_log import Subject, record_change
from cases.timeline import record


@transaction.atomic
def deactivate(person: User, *, reason: str, actor: User, now: datetime) -> None:
    """Their cases and clocks go on. They stay on each, and get their letters as someone with no account does."""
    _set_active(person, False, reason, actor, now)
    addresses.end_links(person)
    end_invitations(Invitation.objects.filter(invited_by=person))
    outbox.cancel(Mail.objects.filter(user=person))


@transaction.atomic
def reactivate(person: User, *, reason: str, actor: User, now: datetime) -> None:
    _set_active(person, True, reason, actor, now)


def _set_active(person: User, active: bool, reason: str, actor: User, now: datetime) -> None:
    ADMINISTRATOR.require(actor)
    require_text(reason, "Say why.", field="reason")
    person.refresh_from_db()
    if person.roles:
        raise Refused(f"{person.name} is on the staff. Change their access under Staff.")
    changing = User.objects.filter(pk=person.pk, is_active=not active)
    if not changing.update(is_active=active, sign_in_round=F("sign_in_round") + 1):
        raise Refused(f"This account is already {'active' if active else 'deactivated'}.")
    person.refresh_from_db()
    summary = f"{'Reactivated' if active else 'Deactivated'} the account of {person.name} ({person.email})"
    record_change(Subject.STAFF, f"{summary}. {reason}", actor=actor, now=now)
    for case in Case.objects.filter(pk__in=places_of(person).values("case")).exclude(opened_on=None).order_by("pk"):
        with locked(case) as case:
            if not active:
                outbox.cancel(case.mail.filter(user=person))  # A letter that was on its way goes to the print tray.
            record(case, "party_changed", summary, detail=reason, actor=actor, now=now)
