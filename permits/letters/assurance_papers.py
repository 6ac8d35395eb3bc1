"""Papers about assurances that are printed on request, and go to nobody by themselves."""

from pathlib import Path

from cases.formatting import dollars, long_date
from cases.letters.wording import Text, Wording
from cases.models import Case
from cases.services.fees.account import balance
from permits.models import AssuranceEntry
from permits.treasurers_statement import Holding, Statement

say = Wording(Path(__file__).with_suffix(".toml"))


def treasurers_statement(found: Statement) -> Text:
    rows = [[_project(each), _instrument(each), dollars(each.cents)] for each in found.holdings]
    movements = [
        [each.label, dollars(each.cash), dollars(each.other), dollars(each.cents)]
        for each in (found.opening, *found.movements, found.closing)
    ]
    return say(
        "treasurers_statement",
        day=found.day,
        since=found.since,
        total=dollars(found.closing.cents),
        cash=dollars(found.closing.cash),
        expired=dollars(found.expired_cents) if found.expired_cents else None,
        holdings=rows and [["Project", "Assurance", "Held"], *rows, ["Total", "", dollars(found.closing.cents)]],
        movements=[["Item", "Cash", "Other types", "Total"], *movements],
    )


def attorney_referral(case: Case) -> Text:
    flags = [
        [each.get_kind_display(), long_date(each.flagged_on), each.note]
        for each in case.attorney_flags.filter(cleared_on=None)
    ]
    held = [
        [
            f"{each}\nProvided by {each.provided_by}",
            long_date(each.expires_on) if each.expires_on else "No date",
            dollars(each.held_cents),
        ]
        for each in case.assurances.all()
        if each.is_open
    ]
    permits = list(case.permits.all())
    notices = [
        [long_date(each.given_on) if each.given_on else "Not sent yet", each.reason, dollars(each.left_cents)]
        for permit in permits
        for each in permit.draw_notices.filter(closed_on=None)
    ]
    ledger = [
        [long_date(each.happened_on), f"{each.get_kind_display()}: {each.assurance}", dollars(each.cents)]
        for each in AssuranceEntry.objects.filter(assurance__case=case, reversal=None).exclude(kind="reversal")
    ]
    return say(
        "attorney_referral",
        facts=[
            ["Holder", str(case.owner or "None on file")],
            *([f"Permit {each.number}", each.get_state_display()] for each in permits),
            ["Unpaid fees and costs", dollars(max(balance(case), 0))],
        ],
        flags=flags and [["Concern", "Flagged", "What we know"], *flags],
        held=held and [["Assurance", "Expires", "Held"], *held],
        notices=notices and [["Given", "For", "Up to"], *notices],
        ledger=ledger and [["Date", "Entry", "Amount"], *ledger],
    )


def _project(holding: Holding) -> str:
    return f"{holding.assurance.case.name}\n{holding.secures}"


def _instrument(holding: Holding) -> str:
    assurance = holding.assurance
    lines = [str(assurance), f"Provided by {assurance.provided_by}"]
    if assurance.expires_on:
        lines.append(f"{'Expired' if holding.expired else 'Expires'} {long_date(assurance.expires_on)}")
    return "\n".join(lines)
