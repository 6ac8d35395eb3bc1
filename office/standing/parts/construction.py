"""What a site under construction owes, and what it has told the office."""

from office.standing.facts import Facts
from office.standing.shapes import Standing


def add(facts: Facts, standing: Standing) -> None:
    pass
