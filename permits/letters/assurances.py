"""Letters about financial assurances."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any

from cases.formatting import count, dollars, listed, long_date
from cases.law import law
from cases.letters.wording import Text, Wording, item
from cases.models import Demand, Office
from cases.services.fees.account import with_balance
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.assurances import DrawNotice

say = Wording(Path(__file__).with_suffix(".toml"))
Kind = AssuranceEntry.Kind


def assurance_statement(entries: Sequence[AssuranceEntry]) -> Text:
    """For one instrument's receipt or increase, with an entry for each permit that it secures."""
    first, assurance = entries[0], entries[0].assurance
    permits = [entry.permit for entry in entries if entry.permit]
    cents = sum(entry.cents for entry in entries)
    held, owed = sum(each.held_cents for each in permits), sum(each.assurance_owed_cents for each in permits)
    how = {Kind.INCREASED: "added", Kind.MOVED: "allocated"}.get(Kind(first.kind), "received")
    named = permits or list(filter(None, [assurance.offered_for]))
    facts = [
        [f"Amount {how}", dollars(cents)],
        ["Type", str(assurance)],
        ["Provided by", assurance.provided_by],
        [how.capitalize(), long_date(first.happened_on)],
        *([["Assurance expires", long_date(assurance.expires_on)]] if assurance.expires_on else []),
        *([["Total now held", dollars(held)]] if held > cents else []),
        ["Amount required", dollars(sum(each.assurance_cents or 0 for each in named))],
    ]
    shares = [[entry.permit.number if entry.permit else "Later phases", dollars(entry.cents)] for entry in entries]
    conditions = law().lists["release_conditions"].values()
    return say(
        "assurance_statement",
        permits=_permits(named) or "later phases",
        facts=facts,
        shares=[["Secures", "Amount"], *shares] if shares[1:] else [],
        offered=bool(assurance.offered_for_id),
        short=dollars(owed) if owed else None,
        conditions=[item(each.text, number=n, title=each.title) for n, each in enumerate(conditions, 1)],
    )


def increase_facts(permit: Permit, before: int, increase: int) -> dict[str, Any]:
    rows = {
        "Required before": before,
        "Increase": increase,
        "Required now": permit.assurance_cents or 0,
        "Held now": permit.held_cents,
        "Cost estimate": permit.estimate_cents or 0,
    }
    return {
        "facts": [[label, dollars(cents)] for label, cents in rows.items()],
        "owed": dollars(owed) if (owed := permit.assurance_owed_cents) else None,
        "raised": [before, increase],
    }


def release_table(entries: Sequence[AssuranceEntry]) -> list[list[str]]:
    """The arithmetic of a release just made, header first. Empty if nothing was held."""
    rows = []
    for (assurance, _), group in groupby(
        sorted(entries, key=_by_share), lambda entry: (entry.assurance, entry.permit_id)
    ):
        lines = list(group)
        stays = sum(assurance.entries.filter(permit=lines[0].permit).values_list("cents", flat=True))
        before = stays - sum(line.cents for line in lines)
        rows.append([str(assurance), "Held before this release", dollars(before)])
        if stays:
            rows.append(["", "Less what stays held", dollars(-stays)])
        for line in (line for line in lines if line.kind == Kind.WITHHELD):
            rows.append(["", f"Withheld for unpaid fees and costs: {line.reason}", dollars(line.cents)])
        released = -sum(line.cents for line in lines if line.kind != Kind.WITHHELD)
        rows.append(
            [
                "",
                f"Released to {next((line.payee for line in lines if line.payee), assurance.payee)}",
                dollars(released),
            ]
        )
        if others := assurance.held_cents - stays:
            rows.append(["", "Still held for other phases", dollars(others)])
    return [["Assurance", "What becomes of it", "Amount"], *rows] if rows else []


def _by_share(entry: AssuranceEntry) -> tuple[bool, int, int]:
    return not entry.assurance.is_cash, entry.assurance_id, entry.permit_id or 0


def withheld_cents(entries: Sequence[AssuranceEntry]) -> int:
    return -sum(entry.cents for entry in entries if entry.kind == Kind.WITHHELD)


def issuer_release(entries: Sequence[AssuranceEntry]) -> Text:
    assurance = entries[0].assurance
    withheld = withheld_cents(entries)
    released = -sum(entry.cents for entry in entries) - withheld
    left = assurance.held_cents
    facts = [
        *_identity(assurance),
        ["Amount before", dollars(left + withheld + released)],
        [
            "Released",
            f"{dollars(released)}, to {next((each.payee for each in entries if each.payee), assurance.payee)}",
        ],
    ]
    return say(
        "issuer_release",
        action="Demand and release:" if withheld else "Reduction of" if left else "Release of",
        what=_name(assurance),
        facts=facts,
        office=Office.load().display_name,
        left=dollars(left) if left else None,
        cancel=not left,
        **claims_on(entries),
    )


def claims_on(entries: Sequence[AssuranceEntry]) -> dict[str, str | None]:
    """What the issuer must still pay before these entries release it."""
    ours = {entry.demand_id for entry in entries}
    unpaid = Demand.objects.filter(entries__assurance=entries[0].assurance, closed_on=None).distinct()
    now, earlier = (sum(each.cents for each in unpaid if (each.pk in ours) == here) for here in (True, False))
    return {
        "withheld": dollars(now) if now else None,
        "earlier": dollars(earlier) if earlier else None,
        "once_paid": "Once that is paid, we" if now or earlier else "We",
    }


def draw_notice(notice: DrawNotice, assurances: Sequence[Assurance]) -> Text:
    facts = [
        ["Most that we may draw", dollars(notice.cents)],
        ["On or after", long_date(notice.draw_from)],
        ["Held now", f"{dollars(notice.permit.held_cents)}: {listed(map(str, assurances))}"],
    ]
    return say(
        "draw_notice",
        number=notice.permit.number,
        facts=facts,
        allowed=count(notice.days_allowed, "day") if notice.days_allowed else None,
        reason=notice.reason,
        **{each: each == notice.ground for each in DrawNotice.Ground.values},
    )


def demand(notice: DrawNotice, entry: AssuranceEntry) -> Text:
    assurance = entry.assurance
    return say(
        "assurance_demand",
        what=_name(assurance),
        amount=dollars(-entry.cents),
        office=Office.load().display_name,
        facts=[*_identity(assurance), ["Stays in force", dollars(assurance.held_cents)]],
        number=notice.permit.number,
        holder=notice.case.owner,
        given_on=notice.given_on,
        reason=notice.reason,
        credit=assurance.form == Assurance.Form.LETTER_OF_CREDIT,
        bond=assurance.form == Assurance.Form.BOND,
    )


def drawn(notice: DrawNotice, entries: Sequence[AssuranceEntry]) -> Text:
    held, cents = notice.permit.held_cents, -sum(entry.cents for entry in entries)
    table = [
        ["Item", "Amount"],
        ["Held before", dollars(held + cents)],
        *([f"{entry.label}: {entry.assurance}", dollars(entry.cents)] for entry in entries),
        ["Held after this draw", dollars(held)],
    ]
    demanded = -sum(entry.cents for entry in entries if entry.demand_id)
    text = say(
        "assurance_drawn",
        number=notice.permit.number,
        amount=dollars(cents - demanded) if cents > demanded else None,
        demanded=dollars(demanded) if demanded else None,
        dated=notice.letter.dated,
        reason=notice.reason,
        table=table,
    )
    return with_balance(text, notice.case)


def expiry_facts(assurance: Assurance, today: date) -> dict[str, Any]:
    expired = assurance.has_expired(today)
    return {
        "what": assurance,
        "held": dollars(assurance.held_cents),
        "expires_on": assurance.expires_on,
        "tense": "expired" if expired else "expires",
        "expired": expired,
    }


def correction(entry: AssuranceEntry, reason: str) -> Text:
    facts = [
        ["Assurance", str(entry.assurance)],
        ["Entry canceled", f"{dollars(abs(entry.cents))} {entry.get_kind_display().lower()}"],
        ["Its date", long_date(entry.happened_on)],
        ["Held after this correction", dollars(entry.assurance.held_cents)],
    ]
    return with_balance(say("assurance_correction", facts=facts, reason=reason), entry.case)


def _name(assurance: Assurance) -> str:
    return f"{assurance.get_form_display().lower().removeprefix('irrevocable ')} {assurance.reference}".strip()


def _identity(assurance: Assurance) -> list[list[str]]:
    return [
        ["Provided by", assurance.provided_by],
        *([["Expires", long_date(assurance.expires_on)]] if assurance.expires_on else []),
    ]


def _permits(permits: Sequence[Permit]) -> str:
    return f"permit{'s' if permits[1:] else ''} {listed(each.number for each in permits)}" if permits else ""
