"""About a year in the life of the demo's office, counted back from today."""

from datetime import date, datetime

from cases.clock import day_of
from demo import village
from demo.stage import Stage
from demo.stories import (
    assurances,
    bmps,
    businesses,
    changes,
    close_outs,
    construction,
    design,
    enforcement,
    homes,
    imports,
    land_divisions,
    letters,
    maps,
    signing_in,
    today,
)


def play(present: datetime) -> None:
    village.set_up(since=date(day_of(present).year - 2, 1, 1))
    books = [homes, businesses, land_divisions, close_outs, changes, letters]
    books += [construction, assurances, bmps, enforcement, design, imports, maps, today, signing_in]
    Stage(present).play([story for book in books for story in book.STORIES])
