"""What the page of a sale or an involuntary transfer shows of the matters that pass with the permit."""

from dataclasses import replace

from cases import clock
from office.endings.settling import Settlement
from portal.shared.actions import Page


def with_what_passes(page: Page, found: Settlement) -> Page:
    kept = [each.text for each in found.kept if each.kind.subject != "letters" and not each.is_coming_up(clock.now())]
    context = {**page.context, "kept": kept, "closed": [each.text for each in found.closed]}
    return replace(page, too_late=page.too_late or found.refusal, template="permits/transfer.html", context=context)
