"""A backup cannot know which links were used or revoked after it was made, so a restore ends them all."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import AddressLink, ApiToken, StaffInvitation, User
from cases import clock, outbox
from cases.access import locked, not_own_case
from cases.letters import issuing
from cases.models import Invitation, Letter, Mail, Office
from cases.models.office import Subscription


@transaction.atomic
def end_all() -> None:
    ended, now = timezone.now(), clock.now()
    Office.objects.update(links_ended_at=ended, setup_digest="")
    for model in (Invitation, StaffInvitation, AddressLink):
        model.objects.filter(used=False, expires_at__gt=ended).update(expires_at=ended)
    ApiToken.objects.filter(revoked_on=None).update(revoked_on=clock.day_of(now))
    Subscription.objects.update(feed_digest=None, feed_made_on=None)
    outbox.cancel(Mail.objects.filter(carries_secret=True))
    for letter in Letter.objects.waiting().filter(kind="claim_code").select_related("case"):
        with locked(letter.case):
            issuing.take_out(letter, now)


def to_invite_again(user: User) -> QuerySet[Invitation]:
    """Those that the restore ended. Each leaves the list when its person gets a new one."""
    ended = Invitation.objects.filter(used=False, expires_at__in=Office.objects.values("links_ended_at"))
    on_filed_cases = ended.filter(not_own_case(user, "party__case"), party__case__opened_on__isnull=False)
    return on_filed_cases.filter(party__ended_on=None).select_related("party__case").order_by("pk")
