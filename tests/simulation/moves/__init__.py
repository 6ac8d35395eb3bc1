"""What people do. A move is a function of the world and one record, which `on` lists the candidates for."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module


@dataclass(frozen=True)
class Move:
    name: str
    subject: str
    weight: int
    on: Callable
    play: Callable


MOVES = {}
SUBJECTS = ("days", "mail", "applications", "changes", "money", "sites", "enforcement", "mistakes")


def move(weight, on):
    """A move that needs no record has `on` return a boolean."""

    def declare(play):
        MOVES[play.__name__] = Move(play.__name__, play.__module__.rpartition(".")[2], weight, on, play)
        return play

    return declare


def always(world):
    return True


for _subject in SUBJECTS:
    import_module(f"{__name__}.{_subject}")
