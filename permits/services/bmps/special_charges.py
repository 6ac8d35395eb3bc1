"""Charging the cost of the Village's work against land (195-8A(10), 195-12B(9))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import CLERK, DESK, working_on
from cases.clock import day_of
from cases.formatting import dollars, lines, listed
from cases.law import law
from cases.letters.checking import reader_of
from cases.letters.issuing import issue
from cases.letters.layout import Recipient
from cases.models import Case, Counter, Office, Parcel
from cases.services.fees.account import require_above_zero
from cases.services.fees.payment_checks import refuse_card_numbers
from cases.timeline import record, true_date
from permits import unlikely_entries
from permits.letters.special_charges import say, statement, statement_of
from permits.models.bmps import SpecialCharge, SpecialChargeStep

Outcome = SpecialChargeStep.Outcome


def prepare(
    case: Case,
    *,
    cents: int,
    what_for: str,
    tax_keys: Sequence[str] = (),
    section: str = "",
    pay_by: date | None = None,
    copy_to: Recipient | None = None,
    actor: User,
    now: datetime,
) -> SpecialCharge:
    """Issues the statement for the tax roll, with a copy to whoever must pay.

    Unless told otherwise, the case's parcels share the cost, the section is that for emergency work under a permit,
    and the copy goes to the landowner. The charge is the treasurer's to collect, so it stays off the case's account.
    """
    with working_on(case, actor=actor, needs=DESK) as case:
        shares, today = shares_of(cents, what_for, tax_keys or case.tax_keys), day_of(now)
        check_pay_by(pay_by, today)
        number = Counter.next_number("SC", today.year)
        section = section or law().cite("charge_for_emergency_work")
        payer = copy_to or (Recipient.of_party(owner) if (owner := case.owner) else None)
        text = statement(number, what_for=what_for, section=section, shares=shares, pay_by=pay_by)
        letter = issue(case, text, to=_treasurer(), also=[payer] if payer else [], actor=actor, now=now)
        summary = f"Special charge {number} of {dollars(cents)} prepared"
        record(case, "special_charge", summary, detail=what_for, letter=letter, actor=actor, now=now, shared=True)
        return case.special_charges.create(
            number=number,
            cents=cents,
            what_for=what_for,
            section=section,
            shares=shares,
            prepared_on=today,
            pay_by=pay_by,
            statement=letter,
            actor=actor,
        )


def record_outcome(
    charge: SpecialCharge, *, outcome: str, note: str = "", on: date | None = None, actor: User, now: datetime
) -> None:
    with working_on(charge.case, actor=actor, needs=CLERK) as case:
        charge = case.special_charges.get(pk=charge.pk)
        if outcome not in Outcome.values:
            raise Refused("Choose what became of the charge.", field="outcome")
        if (last := charge.last_step) and last.outcome in (Outcome.CANCELED, outcome):
            raise Refused(f"Special charge {charge.number} is already {last.get_outcome_display().lower()}.")
        on = true_date(on, now, not_before=charge.prepared_on)
        refuse_card_numbers(note=note)
        if outcome == Outcome.CANCELED:
            require_text(note, "Give the reason for canceling it.", field="note")
            copies = [reader_of(each) for each in charge.statement.deliveries.filter(is_addressee=False)]
            text = say("special_charge_canceled", number=charge.number, total=dollars(charge.cents), reason=note)
            issue(case, text, to=_treasurer(), also=copies, actor=actor, now=now)
        charge.steps.create(outcome=outcome, note=note, happened_on=on, actor=actor)
        summary = f"Special charge {charge.number}: {Outcome(outcome).label.lower()}"
        record(
            case,
            "special_charge",
            summary,
            detail=note,
            letter=charge.statement,
            actor=actor,
            now=now,
            on=on,
            shared=True,
        )


def write_again(charge: SpecialCharge, *, actor: User, now: datetime) -> None:
    """For one whose statement was taken out unsent. Call inside the case's lock."""
    copies = [reader_of(each) for each in charge.statement.deliveries.filter(is_addressee=False)]
    charge.statement = issue(charge.case, statement_of(charge), to=_treasurer(), also=copies, actor=actor, now=now)
    charge.save()


def shares_of(cents: int, what_for: str, tax_keys: Sequence[str]) -> list[tuple[str, int]]:
    """Refuses a charge that cannot be made."""
    require_above_zero(cents)
    require_text(what_for, "Say what the charge is for.", field="what_for")
    if not (keys := list({Parcel.normalize(key): key for key in tax_keys}.values())):
        raise Refused("A special charge falls on land. Enter at least one tax key.", field="tax_keys")
    return equal_shares(cents, keys)


def check_pay_by(pay_by: date | None, today: date) -> None:
    if pay_by and pay_by < today:
        raise Refused("The last day to pay cannot be in the past.", field="pay_by")


def doubts_about(case: Case, tax_keys: Sequence[str], pay_by: date | None, today: date) -> list[str]:
    known = set(map(Parcel.normalize, case.tax_keys))
    strange = listed(key for key in tax_keys if Parcel.normalize(key) not in known)
    return [
        strange and f"This charges land that is not on this case: {strange}. Check the tax keys.",
        unlikely_entries.far_off("The last day to pay", pay_by, today, unlikely_entries.YEAR),
    ]


def equal_shares(cents: int, tax_keys: Sequence[str]) -> list[tuple[str, int]]:
    """The odd cents go to the first parcels, so that the shares add up."""
    each, odd = divmod(cents, len(tax_keys))
    return [(tax_key, each + (place < odd)) for place, tax_key in enumerate(tax_keys)]


def _treasurer() -> Recipient:
    office = Office.load()
    return Recipient("Clerk or Treasurer", ["Clerk or Treasurer", office.display_name, *lines(office.address)[-3:]])
