"""Makes the demo on its first start."""

from django.db import transaction

from cases import clock
from cases.models import Case, Office
from demo.calendar import require_demo
from office.backup import recovery_sheet
from office.standing import storing


def is_built() -> bool:
    return Case.objects.exists()


def open_demo(address: str) -> None:
    """All or nothing, so that an interrupted start begins afresh the next time."""
    require_demo()
    with transaction.atomic():
        Office.load()
        # First, because the mail links to it. The write also makes two starts at once take turns.
        Office.objects.update(public_url=address)
        recovery_sheet.give_the_demo_one()
        if not is_built():
            from demo import stories  # Slow to import, and only the first start needs it.

            with storing.put_off():
                stories.play(clock.now())
            if storing.store_stale(clock.now()):
                raise RuntimeError("A standing failed while the demo was being made.")
