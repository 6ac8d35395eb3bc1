"""The facts that go into each permit letter. The words are in `wording.toml`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cases.law import law
from cases.letters.wording import Block, Text, Wording, item, numbered
from cases.models import Document, Party
from cases.services.account import balance
from cases.words import dollars, long_date
from permits.models import AssuranceEntry, Permit, ReleaseFinding
from permits.readiness import ReleaseCondition, release_conditions

say = Wording(Path(__file__).with_name("wording.toml"))


def plan_versions(documents: Iterable[Document]) -> list[Block]:
    """Names each file so that no other version can be taken for it."""
    return [
        item(
            document.name,
            title=document.label,
            note=f"Uploaded {long_date(document.uploaded_at)}; file checksum {document.sha256[:12]}",
        )
        for document in documents
    ]


def general_conditions() -> list[Block]:
    entries = law().lists["general_conditions"].values()
    return [item(entry.text, number=n, title=entry.title, note=entry.section) for n, entry in enumerate(entries, 1)]


def permit_letter(permit: Permit, *, revised: bool = False) -> Text:
    assert permit.issued_on and permit.expires_on
    people = permit.case.parties.filter(ended_on=None).exclude(role__in=[Party.Role.OWNER, Party.Role.REPRESENTATIVE])
    facts = [
        ["Permit holder", str(permit.case.owner)],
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
        revised=revised,
        issued_on=permit.issued_on,
        start_notice=law().figures["start_notice"],
        short=dollars(permit.assurance_owed_cents) if permit.assurance_owed_cents else None,
        facts=facts,
        plans=plan_versions(permit.plans.all()),
        special=numbered(permit.special_conditions),
        general=general_conditions(),
    )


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


def termination_letter(permit: Permit, paid_out: Sequence[AssuranceEntry]) -> Text:
    conditions = release_conditions(permit)
    rows = [
        [
            str(entry.assurance),
            f"Released to {entry.payee}" if entry.kind == AssuranceEntry.Kind.RELEASED else "Withheld for unpaid fees",
            dollars(-entry.cents),
        ]
        for entry in paid_out
    ]
    owing = balance(permit.case)
    return say(
        "termination",
        number=permit.number,
        on=permit.ended_on,
        chapter=law().chapter,
        conditions=[["Condition", "What we found"], *([each.entry.title, _settled_how(each)] for each in conditions)],
        released=rows and [["Assurance", "What becomes of it", "Amount"], *rows],
        owing=dollars(owing) if owing > 0 else None,
        has_agreement=any(c.entry.key == "agreement" and c.status == ReleaseFinding.Status.MET for c in conditions),
    )


def _settled_how(condition: ReleaseCondition) -> str:
    finding = condition.findings[-1]
    if finding.status == ReleaseFinding.Status.NOT_APPLICABLE:
        return f"Does not apply. {finding.note}"
    return f"{'Passed' if condition.is_inspection else 'Accepted'} {long_date(finding.happened_on)}"
