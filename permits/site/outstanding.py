"""What is still open on sites under permit, as querysets: for pages that need none of a site's history."""

from django.db.models import Exists, OuterRef, QuerySet

from permits.models import Permit
from permits.models.construction import Duty, Repair, SiteNotice
from permits.site.schedule import UNDER_PERMIT


def open_repairs() -> QuerySet[Repair]:
    under_permit = Permit.objects.filter(case=OuterRef("inspection__case"), state__in=UNDER_PERMIT)
    return Repair.objects.filter(Exists(under_permit), done_at=None, inspection__strike=None)


def open_duties() -> QuerySet[Duty]:
    return Duty.objects.filter(done_on=None, permit__state__in=UNDER_PERMIT)


def unanswered_notices() -> QuerySet[SiteNotice]:
    return SiteNotice.objects.filter(answered_on=None, permit__state__in=UNDER_PERMIT)
