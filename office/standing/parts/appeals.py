"""Appeals, and what they stay."""

from office.standing.facts import Facts
from office.standing.shapes import Standing


def add(facts: Facts, standing: Standing) -> None:
    pass
