"""About a year in the life of the demo's office, counted back from today."""

from datetime import date, datetime

from cases.clock import day_of
from office.demo import village
from office.demo.stage import Stage
from office.demo.stories import (
    assurances,
    businesses,
    changes,
    close_outs,
    construction,
    enforcement,
    engineering,
    finding,
    homes,
    land_divisions,
    letters,
    practices,
    records,
    signing_in,
    today,
)


def play(present: datetime) -> None:
    village.set_up(since=date(day_of(present).year - 2, 1, 1))
    books = [homes, businesses, land_divisions, close_outs, changes, letters]
    books += [construction, assurances, practices, enforcement, engineering, records, finding, today, signing_in]
    Stage(present).play([story for book in books for story in book.STORIES])
