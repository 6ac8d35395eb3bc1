"""A typed letter-size page, filled from the top down."""

import math
from collections.abc import Sequence
from random import Random

from demo.drawings.canvas import BLUE, GRAY, RED, Canvas, Pen
from demo.drawings.job import NOTICE, Job

LEFT, ROOM = 72, 468


class Paper(Canvas):
    def __init__(self, job: Job, title: str, *, letterhead: str = "", top: float = 700) -> None:
        super().__init__(612, 792)
        self.text(306, 760, NOTICE, 8, bold=True, color=RED, anchor=0.5)
        self.text(LEFT, 44, job.project + (f", revision {job.revision}" if job.revision else ""), color=GRAY, room=ROOM)
        if letterhead:
            self.text(LEFT, top, letterhead, 18, bold=True, color=BLUE, room=ROOM)
            self.line([(LEFT, top - 10), (LEFT + ROOM, top - 10)], Pen(BLUE, 1.2))
            top -= 48
        self.text(LEFT, top, title, 15, bold=True)
        self.y = top - 26
        self.fact("Project", job.project)
        self.fact("Owner", job.owner)

    def fact(self, name: str, value: str) -> None:
        self.text(LEFT, self.y, name, 10, bold=True)
        self.text(LEFT + 90, self.y, value, 10, room=ROOM - 90)
        self.y -= 15

    def say(self, *paragraphs: str) -> None:
        for paragraph in paragraphs:
            self.y = self.paragraph(LEFT, self.y - 9, paragraph, ROOM, 10)

    def tabulate(self, widths: Sequence[float], rows: Sequence[Sequence[str]]) -> None:
        self.y = self.table(LEFT, self.y - 4, widths, rows, 9.5) - 16

    def sign(self, name: str, role: str, *, signed: bool = True) -> None:
        self.y -= 46
        if signed:
            self._scrawl(Random(name))
        self.line([(LEFT, self.y), (LEFT + 230, self.y)])
        self.text(LEFT, self.y - 13, f"{name}, {role}", 9, room=ROOM)
        self.y -= 24

    def _scrawl(self, dice: Random) -> None:
        points = []
        for loop in range(dice.randint(10, 14)):
            height = dice.choice([4, 5, 7, 18]) if loop else 24
            for step in range(12):
                angle = math.tau * step / 12
                rise = height * (1 - math.cos(angle)) / 2
                points.append(
                    (LEFT + 10 + 10 * (loop + step / 12) + 4 * math.sin(angle) + rise * 0.4, self.y + 4 + rise)
                )
        self.line(points, Pen(BLUE, 1))
