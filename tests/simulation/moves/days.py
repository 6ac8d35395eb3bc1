"""Time passes. The worker may or may not be running."""

from datetime import timedelta

from cases.models import Office
from office import background
from office.backup import after_restore
from office.standing import storing
from reviews.models import Application
from tests.simulation.moves import always, move


@move(14, always)
def days_pass(world):
    world.village.now += timedelta(hours=world.pick([24, 2, 9, 24, 48, 72, 24 * 6]))
    if not world.one_in(3):
        sweep(world)


@move(2, always)
def weeks_pass(world):
    world.village.now += timedelta(days=world.pick([35, 15, 15, 100]))
    if not world.one_in(2):
        sweep(world)


@move(1, always)
def sweep(world):
    assert background.sweep() == 0


@move(1, lambda world: not world.all(Office)[0].held_since and world.project.restored)
def restore(world):
    """As from a backup made this moment, so the office is held and has lost nothing."""
    world.village.configure(held_since=world.village.now)
    storing.outdate_busy()


@move(6, lambda world: bool(world.all(Office)[0].held_since))
def release_the_office(world):
    seen = [each.pk for each in world.all(Application)]
    after_restore.release(lapses_seen=seen, already_went=[], **world.by("administrator"))
