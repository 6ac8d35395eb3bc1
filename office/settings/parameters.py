"""Keeps the town's parameters with the office, so that a process that names no file counts as the others do."""

from django.conf import settings

from cases.law import follow
from cases.models import Office
from office.standing import storing
from ordinance.towns import text_of

IN_DATA_FOLDER = "parameters.toml"


def keep_named_file() -> None:
    """A process that names a parameter file calls this as it starts."""
    named, left = settings.TOWN_PARAMETERS, settings.DATA_DIR / IN_DATA_FOLDER
    if not named:
        return
    keep(text_of(named))
    if left.exists() and left.resolve() != named:  # Or the next process without the variable would go back to it.
        left.replace(f"{left}.set-aside")


def keep(parameters: str) -> None:
    if Office.load().parameters != parameters:
        Office.objects.update(parameters=parameters)
        follow(parameters)
        storing.outdate_all()
