"""What the audit found wrong in the record."""

from office.standing.facts import Facts
from office.standing.shapes import Standing


def add(facts: Facts, standing: Standing) -> None:
    pass
