"""Pins for the demo's sites and BMPs. The village is made up, so its map has no background."""

from random import Random

from cases.access import locked
from cases.coordinates import Point
from cases.models import Case
from cases.services.maps import set_pin
from demo.stage import Stage, Story

_MIDDLE = Point(43.15, -88.31)
_VILLAGE, _SITE = 0.02, 0.002  # How far each reaches, in degrees.


def _near(point: Point, reach: float, seed: str) -> Point:
    chance = Random(seed)
    return Point(*(round(degrees + chance.uniform(-reach, reach), 6) for degrees in point))


def sites_get_their_pins(stage: Stage) -> Story:
    """As if they had come with the applications. The newest filings are left without, as some are in any office."""
    yield 2
    for case in Case.objects.exclude(opened_on=None).select_related("parent"):
        site = _near(_MIDDLE, _VILLAGE, (case.parent or case).number)
        with locked(case):
            set_pin(case, _near(site, _SITE, case.number) if case.parent else site)
            for bmp in case.practices.all():
                set_pin(case, _near(site, _SITE, bmp.number), marks=bmp.number)


STORIES = [sites_get_their_pins]
