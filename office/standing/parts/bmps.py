"""Maintenance agreements, and the ponds and other practices that they cover."""

from office.standing.facts import Facts
from office.standing.shapes import Standing


def add(facts: Facts, standing: Standing) -> None:
    pass
