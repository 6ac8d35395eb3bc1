"""Letters and emails that have not reached their readers."""

from office.standing.facts import Facts
from office.standing.shapes import Standing


def add(facts: Facts, standing: Standing) -> None:
    pass
