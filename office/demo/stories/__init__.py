"""About a year in the life of the demo's office, counted back from today."""

from datetime import date, datetime

from cases.clock import day_of
from office.demo import village
from office.demo.stage import Stage
from office.demo.stories import businesses, close_outs, homes, land_divisions


def play(present: datetime) -> None:
    village.set_up(since=date(day_of(present).year - 2, 1, 1))
    Stage(present).play([*homes.STORIES, *businesses.STORIES, *land_divisions.STORIES, *close_outs.STORIES])
