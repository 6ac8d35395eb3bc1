from pathlib import Path

from cases.letters.wording import Text, Wording, numbered
from permits.letters.permit import plan_versions
from permits.models import ShorelandPermit

say = Wording(Path(__file__).with_suffix(".toml"))


def shoreland_permit_letter(permit: ShorelandPermit) -> Text:
    return say(
        "shoreland_permit",
        number=permit.number,
        allows=permit.allows,
        instrument=permit.instrument_number or None,
        recorded_on=permit.recorded_on,
        conditions=numbered(permit.conditions),
        plans=plan_versions(permit.plans.all()),
    )
