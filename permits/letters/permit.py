"""The permit itself, and notices about its life."""

from collections.abc import Iterable
from pathlib import Path

from cases.formatting import date_and_time, dollars, long_date
from cases.law import law
from cases.letters.wording import Block, Text, Wording, item, numbered
from cases.models import Document, Party
from permits.models import Permit

say = Wording(Path(__file__).with_suffix(".toml"))


def plan_versions(documents: Iterable[Document]) -> list[Block]:
    """The time tells one version of a file from another, as it does on the case's Documents tab."""
    return [
        item(
            document.name,
            title=document.label,
            note=f"Uploaded {date_and_time(document.uploaded_at)}",
        )
        for document in documents
    ]


def general_conditions() -> list[Block]:
    entries = law().lists["general_conditions"].values()
    return [item(entry.text, number=n, title=entry.title, note=entry.section) for n, entry in enumerate(entries, 1)]


def permit_letter(permit: Permit, *, version: int, reason: str) -> Text:
    assert permit.issued_on and permit.expires_on
    people = permit.case.parties.filter(ended_on=None).exclude(role__in=[Party.Role.OWNER, Party.Role.REPRESENTATIVE])
    facts = [
        ["Permit holder", str(permit.case.owner)],
        *([["Phase", permit.phase]] if permit.phase else []),
        ["Work", permit.work],
        ["In force from", long_date(permit.issued_on)],
        ["Expires", f"At the end of {long_date(permit.expires_on)}"],
        ["Financial assurance", dollars(permit.assurance_cents) if permit.assurance_cents else "None required"],
        *(
            [party.get_role_display(), ", ".join(filter(None, [party.name, party.organization, party.phone]))]
            for party in people
        ),
    ]
    if permit.engineer_waived:
        facts.append(["Engineering oversight", f"Waived ({law().cite('project_engineer')})"])
    return say(
        "permit",
        number=permit.number,
        chapter=law().chapter,
        deemed=permit.deemed,
        in_force=permit.state == Permit.State.ACTIVE,
        revoked=permit.state == Permit.State.REVOKED,
        expired=permit.state == Permit.State.EXPIRED,
        version=version,
        revised=reason if version > 1 else None,
        issued_on=permit.issued_on,
        start_notice=law().figures["start_notice"],
        short=dollars(permit.assurance_owed_cents) if permit.assurance_owed_cents else None,
        facts=facts,
        plans=plan_versions(permit.plans.all()),
        special=numbered(permit.special_conditions),
        general=general_conditions(),
    )
