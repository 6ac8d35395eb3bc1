"""Pins, and the background map that the office chooses."""

import re
from datetime import datetime

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import ADMINISTRATOR, FIELD, Who, working_on
from cases.coordinates import Point
from cases.models import BaseMap, Case, Party, Pin
from cases.settings_log import Subject, record_change
from cases.timeline import record

MAY_PIN = Who("the applicant's side, or an inspector, reviewer or clerk", FIELD.staff, tuple(Party.Role))

# Strict, because the host goes into the Content-Security-Policy.
_TILE_URL = re.compile(r"(https?://)(\{s\}\.)?([a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?)/\S+", re.ASCII | re.I)
_PLACEHOLDER = re.compile(r"\{(?:[szxyr]|-y)\}")
TILE_EXAMPLE = "https://tiles.example.gov/{z}/{x}/{y}.png"


def pin_of(number: str) -> Point | None:
    pin = Pin.objects.filter(marks=number).first()
    return Point(pin.latitude, pin.longitude) if pin else None


def set_pin(case: Case, point: Point, *, marks: str = "") -> None:
    """Call inside the case's lock."""
    case.pins.update_or_create(marks=marks or case.number, defaults=point._asdict())


def move_pin(case: Case, point: Point | None, *, bmp: str = "", actor: User, now: datetime) -> None:
    """The site's pin, or that of the case's BMP with this number. No point takes the pin away."""
    with working_on(case, actor=actor, needs=MAY_PIN) as case:
        marks = bmp or case.number
        if (before := pin_of(marks)) == point:
            return
        if point:
            set_pin(case, point, marks=marks)
        else:
            case.pins.filter(marks=marks).delete()
        summary = f"Map pin of {bmp or 'the site'} {f'set to {point}' if point else 'removed'}"
        record(case, "pin", summary, actor=actor, now=now, detail=f"It was at {before}." if before else "", shared=True)


def choose_base_map(
    *, tile_url: str, attribution: str = "", attribution_url: str = "", center: Point | None = None, actor: User
) -> None:
    ADMINISTRATOR.require(actor)
    if tile_url:
        _require_usable(tile_url)
        require_text(attribution, "Enter the credit that the map's provider asks for.", field="attribution")
        if not center:
            raise Refused("Enter the point at which the map should open.", field="center")
    with transaction.atomic():
        BaseMap(1, tile_url, attribution, attribution_url, center).save()
        # Only the server's name: the whole address may hold a key.
        record_change(Subject.MAP, f"Map background set to {tile_origin(tile_url) or 'none'}", actor=actor)


def tile_origin(tile_url: str) -> str:
    """The source that a page must allow images from, or nothing."""
    found = _TILE_URL.fullmatch(tile_url)
    return f"{found[1]}{'*.' if found[2] else ''}{found[3]}".lower() if found else ""


def _require_usable(tile_url: str) -> None:
    if not tile_origin(tile_url):
        raise Refused(f"Enter a tile server's address, like {TILE_EXAMPLE}.", field="tile_url")
    if not all(part in tile_url.replace("{-y}", "{y}") for part in ("{z}", "{x}", "{y}")):
        raise Refused(f"The address needs {{z}}, {{x}} and {{y}}, like {TILE_EXAMPLE}.", field="tile_url")
    if unknown := re.search(r"\{[^}]*\}?", _PLACEHOLDER.sub("", tile_url)):
        raise Refused(f"Replace {unknown[0]} with its value.", field="tile_url")
