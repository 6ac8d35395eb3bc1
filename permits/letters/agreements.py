"""Letters about a maintenance agreement's review and its modification."""

from collections.abc import Mapping
from pathlib import Path

from cases.formatting import listed
from cases.law import law
from cases.letters.wording import Text, Wording, item
from permits.models.bmps import Agreement

say = Wording(Path(__file__).with_suffix(".toml"))


def register_of_deeds() -> str:
    office = law().lists["recording_offices"]["deeds"]
    return f"{office.title} {office.text}"


def review_letter(agreement: Agreement, unmet: Mapping[str, str], note: str) -> Text:
    version = agreement.version
    assert version
    provisions = law().lists["agreement_provisions"]
    changes = [
        item(text, number=number, title=provisions[key].title, note=provisions[key].section)
        for number, (key, text) in enumerate(unmet.items(), 1)
    ]
    return say(
        "agreement_returned" if unmet else "agreement_approved",
        name=agreement.name,
        files=listed(each.name for each in version.documents.all()),
        received=version.happened_on,
        changes=changes,
        note=note or None,
        register=register_of_deeds(),
        land_division=agreement.land_division,
    )


def modification_letter(kind: str, agreement: Agreement, **facts: object) -> Text:
    recording = agreement.recording
    assert recording
    days = law().figures["modification_notice"]
    return say(kind, number=recording.document_number, recorded=recording.recorded_on, days=days, **facts)
