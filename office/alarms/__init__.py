"""Tasks that belong to the whole office and to no case. They head Today and the morning digest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Alarm:
    headline: str
    advice: str = ""
    path: str = ""  # The page that puts it right, if there is one.
    link: str = "See what to do"
    urgent: bool = False
