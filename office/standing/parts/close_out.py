"""What stands between a finished site and its termination letter."""

from office.standing.facts import Facts
from office.standing.shapes import Standing


def add(facts: Facts, standing: Standing) -> None:
    pass
