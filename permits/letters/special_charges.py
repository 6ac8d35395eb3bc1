"""The statement from which a special charge goes on the tax roll."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from cases.formatting import dollars
from cases.letters.wording import Text, Wording
from cases.services.fees.account import how_to_pay
from permits.models.bmps import SpecialCharge

say = Wording(Path(__file__).with_suffix(".toml"))


def statement(
    number: str, *, what_for: str, section: str, shares: Sequence[tuple[str, int]], pay_by: date | None
) -> Text:
    total = dollars(sum(cents for _, cents in shares))
    rows = [[tax_key, dollars(cents)] for tax_key, cents in shares]
    return say(
        "special_charge",
        number=number,
        total=total,
        what_for=what_for,
        section=section,
        shares=[["Tax key", "Amount"], *rows, ["Total", total]],
        shared=len(rows) > 1,
        pay_by=pay_by,
        how_to_pay=how_to_pay(),
    )


def statement_of(charge: SpecialCharge) -> Text:
    return statement(
        charge.number, what_for=charge.what_for, section=charge.section, shares=charge.shares, pay_by=charge.pay_by
    )
