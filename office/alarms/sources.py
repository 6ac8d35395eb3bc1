"""Every source of alarms. Each decides who hears it, and is asked at every view of Today, so it must be cheap."""

from collections.abc import Callable, Iterable

from accounts.models import User
from office.alarms import Alarm, backups, disk, network_drive

SOURCES: list[Callable[[User], Iterable[Alarm]]] = [
    disk.alarms,
    backups.alarms,
    network_drive.alarms,
]


def alarms_for(user: User) -> list[Alarm]:
    return sorted((alarm for source in SOURCES for alarm in source(user)), key=lambda alarm: not alarm.urgent)
