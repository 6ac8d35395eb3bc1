"""What a drawing is of. Every made-up figure follows from the project's name."""

from dataclasses import dataclass
from random import Random

FIRM = "Example Engineering LLC"
ENGINEER = "Pat Sample, P.E."
NOTICE = "MADE-UP EXAMPLE FOR A DEMONSTRATION. NOT A REAL SITE, PERSON OR FIRM."


@dataclass(frozen=True)
class Job:
    project: str
    owner: str
    revision: int
    building: str = "pole barn"  # What a sketch shows.

    def dice(self, topic: str) -> Random:
        """Seeded by topic, so that two documents agree on a figure whatever else they draw."""
        return Random(f"{self.project}/{topic}")

    @property
    def number(self) -> int:
        return self.dice("number").randint(2100, 9800)

    @property
    def water_level(self) -> int:
        """The pond's normal level, in feet."""
        return self.dice("water").randint(810, 930)
