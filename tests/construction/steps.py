"""The village opens on Monday, March 1, 2027. Clocks go forward on March 14."""

from datetime import date, datetime, time
from decimal import Decimal

from django.core.files.base import ContentFile

from cases import files
from cases.models import Mail, Party
from permits.construction.record import site_of
from permits.services.construction import log, rainfall
from permits.services.construction import start as site_start
from reviews.disturbance import disturbed_sq_ft
from tests.pdf.test_pictures import sideways
from tests.reviews.support import bring_in
from tests.village import CENTRAL, ENGINEER

ALL_GOOD = {"silt_fence": ("good", ""), "tracking_pad": ("good", "")}
FENCE_DOWN = {"silt_fence": ("repair", "Down at the corner")}


def at(day, hour=10, minute=0, month=3):
    return datetime(2027, month, day, hour, minute, tzinfo=CENTRAL)


def go(village, day, hour=10, minute=0, month=3):
    village.go_to(date(2027, month, day), time(hour, minute))


def permitted(village, sq_ft=43560, **answers):
    return village.approve_permit(village.file(disturbed_sq_ft=sq_ft, engineer=ENGINEER, **answers))


def start(village, permit, day=3, by=None, **details):
    details = {"start_on": date(2027, 3, day), "disturbed_sq_ft": disturbed_sq_ft(permit), **details}
    return site_start.give_start_notice(permit, **details, **village.by(by or village.owner))


def working(village, sq_ft=43560):
    """Work began on Wednesday, March 3, which is today. `village.site_inspector` is on the case."""
    permit = permitted(village, sq_ft)
    village.site_inspector = village.user("Sue Siteinspector")
    bring_in(village, permit.case, village.site_inspector, Party.Role.INSPECTOR)
    start(village, permit)
    go(village, 3)
    return permit


def photo(village, by=None, kind="JPEG", name="fence.jpg"):
    return files.store(ContentFile(sideways(kind)), name=name, by=by or village.site_inspector, now=village.now)


def inspect(village, permit, findings=ALL_GOOD, *, by=None, by_village=False, **details):
    by = by or (village.inspector if by_village else village.site_inspector)
    details = {"inspected_at": village.now, "inspector": by.name, "qualification": "certified", **details}
    entry = log.Entry(**{"phase": "Grading", "findings": findings, **details})
    return log.log_inspection(permit.case, entry, by_village=by_village, **village.by(by))


def rain(village, inches, *, on=None, ended_at=None, **details):
    details = {"ended_at": ended_at or village.now, "inches": Decimal(inches), **details}
    if on:
        return rainfall.record_for_site(on.case, **details, **village.by(village.site_inspector))
    return rainfall.record_for_village(**details, **village.by(village.clerk))


def site(village, permit):
    return site_of(permit.case, village.now)


def days(owed):
    return [each.due_at.astimezone(CENTRAL).day for each in owed]


def told(words):
    """Who has a live mail whose subject says this."""
    mail = Mail.objects.filter(subject__contains=words).exclude(state="canceled")
    return sorted(each.to.partition("@")[0] for each in mail)
