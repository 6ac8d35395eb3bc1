"""Notices, orders and the other letters about a violation."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from cases.formatting import count, dollars, listed, long_date
from cases.law import law
from cases.letters.wording import Block, Text, Wording, item
from cases.models import Office
from cases.services.fees.account import balance, with_balance
from enforcement.models import Action, Order, Referral, Violation
from ordinance.enforcement import Forfeiture

say = Wording(Path(__file__).with_suffix(".toml"))
WHERE = "Where"  # The label of the row that an order to repair adds.


def about(violation: Violation, *more: list[str]) -> dict[str, Any]:
    """The facts that any letter about a violation may use."""
    rows = [
        ["Violation", f"{violation.number}: {violation.title}"],
        ["Section", violation.section],
        ["Since", long_date(violation.began_on)],
        ["Permit", violation.permit.number if violation.permit else ""],
        ["Responsible", listed(dict.fromkeys(map(str, violation.responsible.all())))],
        *more,
    ]
    return {
        "number": violation.number,
        "chapter": law().chapter,
        "facts": [row for row in rows if row[1]],
        "description": violation.description,
        "permitted": violation.permit is not None,
        "link": Office.load().printed_link(violation.get_absolute_url()),
        **_daily_range(),
    }


def schedule(actions: Iterable[Action]) -> list[list[str]]:
    rows = [[action.text, long_date(action.due_on)] for action in actions]
    return [["Action", "To be done by"], *rows] if rows else []


def order_items(orders: Iterable[Order]) -> list[Block]:
    return [item(f"{order.get_kind_display()} of {long_date(order.issued_on)}") for order in orders]


def closing(violation: Violation) -> Text:
    revocations = violation.orders.in_force().exclude(permit=None)
    return say(
        "violation_closed",
        **about(violation),
        ended_on=violation.ended_on,
        finding=violation.finding,
        dropped=[item(each.text) for each in violation.actions.filter(replaced=False, done_on=None)],
        lifted=_lifted_with(violation),
        revoked=listed(order.permit.number for order in revocations if order.permit) or None,
    )


def dismissal(violation: Violation) -> Text:
    cited = violation.citations.filter(outcome="", letter__sent_on__isnull=False).exists()
    charged = violation.emergency_work.filter(set_aside=False, costs__struck=False).exists()
    text = say(
        "violation_dismissed",
        **about(violation),
        finding=violation.finding,
        lifted=_lifted_with(violation),
        cited=cited,
        charged=charged,
        more=cited or charged or balance(violation.case) > 0,
    )
    return with_balance(text, violation.case)


def _lifted_with(violation: Violation) -> list[Block]:
    return order_items(
        violation.orders.filter(ended_with_violation=True, lifted_on=violation.closed_on, letter__sent_on__isnull=False)
    )


def forfeiture_rows(violations: Sequence[Violation], today: date) -> list[list[str]]:
    rows = [["Violation", "Dates", "Offenses", "Least", "Most"]]
    for each in violations:
        dates = f"{long_date(each.began_on)} to {long_date(each.ended_on or today)}"
        rows.append([f"{each.number}: {each.title} ({each.section})", dates, *_sums(each.forfeiture(today))])
    total = sum((each.forfeiture(today) for each in violations), Forfeiture())
    return [*rows, ["Total", "", *_sums(total)]]


def forfeiture_statement(violations: Sequence[Violation], today: date) -> Text:
    total = sum((each.forfeiture(today) for each in violations), Forfeiture())
    return say(
        "forfeiture_statement",
        today=today,
        rows=forfeiture_rows(violations, today),
        growing=any(each.is_open for each in violations),
        **_totals(total),
        **_daily_range(),
    )


def referral(violation: Violation, relief: Sequence[str], reasons: str, today: date) -> Text:
    steps = [
        [long_date(letter.dated), letter.title, f"{sent.get_how_display()} {long_date(sent.sent_on)}"]
        if sent.sent_on
        else [long_date(letter.dated), letter.title, "Not sent yet"]
        for letter in violation.letters.filter(canceled=False)
        for sent in letter.deliveries.filter(is_addressee=True)
    ]
    forfeiture = violation.forfeiture(today)
    return say(
        "referral",
        **about(violation),
        relief=[item(Referral.Relief(kind).label, note=law().cite(kind)) for kind in relief],
        reasons=reasons,
        steps=[["Dated", "Letter", "Delivery"], *steps] if steps else [],
        offenses=count(forfeiture.offenses, "offense"),
        **_totals(forfeiture),
    )


def _daily_range() -> dict[str, str]:
    return {end: f"${int(law().figures[f'{end}_forfeiture']):,}" for end in ("least", "most")}


def _totals(forfeiture: Forfeiture) -> dict[str, str]:
    return {"least_total": dollars(forfeiture.least_cents), "most_total": dollars(forfeiture.most_cents)}


def _sums(forfeiture: Forfeiture) -> list[str]:
    return [str(forfeiture.offenses), *_totals(forfeiture).values()]
