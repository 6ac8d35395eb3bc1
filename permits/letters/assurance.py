"""Letters about financial assurances."""

from pathlib import Path

from cases.law import law
from cases.letters.wording import Text, Wording, item
from cases.words import dollars, long_date
from permits.models import AssuranceEntry

say = Wording(Path(__file__).with_suffix(".toml"))


def assurance_statement(entry: AssuranceEntry) -> Text:
    assurance, permit = entry.assurance, entry.permit
    facts = [
        ["Amount received", dollars(entry.cents)],
        ["Type", str(assurance)],
        ["Provided by", assurance.provided_by],
        ["Received", long_date(entry.happened_on)],
        *([["Assurance expires", long_date(assurance.expires_on)]] if assurance.expires_on else []),
        *([["Total now held", dollars(permit.held_cents)]] if permit.held_cents != entry.cents else []),
        ["Amount required", dollars(permit.assurance_cents or 0)],
    ]
    conditions = law().lists["release_conditions"].values()
    return say(
        "assurance_statement",
        number=permit.number,
        facts=facts,
        short=dollars(permit.assurance_owed_cents) if permit.assurance_owed_cents else None,
        conditions=[item(each.text, number=n, title=each.title) for n, each in enumerate(conditions, 1)],
    )
