"""Administrators hear early that the disk is filling. All staff hear once it turns anything away."""

from collections.abc import Iterator

from django.template.defaultfilters import filesizeformat

from accounts.models import Role, User
from cases import disk_space
from office.alarms import Alarm


def alarms(user: User) -> Iterator[Alarm]:
    disk, keeps_it = disk_space.tightest(), user.holds(Role.ADMINISTRATOR)
    if disk.is_full:
        headline = "The office's disk is full. Nothing can be saved."
    elif disk.refuses_uploads:
        headline = "The office's disk is nearly full. Uploads are refused, but filings and letters still fit."
    elif disk.is_filling and keeps_it:
        headline = "The office's disk is filling up."
    else:
        return
    urgent = disk.is_full or disk.refuses_uploads
    until = "" if urgent else f"Uploads stop at {filesizeformat(disk.reserve)}. "
    holding = "" if disk.name == str(disk.folder) else f", which holds {disk.folder},"
    advice = (
        f"The disk {disk.name}{holding} has {filesizeformat(disk.free)} free of "
        f"{filesizeformat(disk.total)}. {until}"
        "Keep the backups on another disk, clear other files from this one, or enlarge it."
    )
    yield Alarm(headline, advice if keeps_it else "Tell the administrator.", urgent=urgent)
