"""The ledger of assurances and each case's account, against themselves, each other and the letters."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Exists, F, OuterRef, Q, Sum
from django.db.models.functions import Coalesce

from cases.formatting import dollars, long_date
from cases.models import AccountEntry, Demand, Letter
from cases.services.fees import account
from office.audit.faults import Fault, Scope
from ordinance import review
from permits.models import Assurance, AssuranceEntry, Permit
from reviews.models import Application
from reviews.models.application import OPEN

Kind = AssuranceEntry.Kind


def instrument_out_of_balance(scope: Scope) -> Iterator[Fault]:
    totals = Assurance.objects.filter(scope()).annotate(held=Sum("entries__cents", default=0))
    is_open = Q(state__in=Assurance.OPEN)
    for each in totals.filter(is_open & Q(held__lte=0) | ~is_open & ~Q(held=0)):
        state = each.get_state_display().lower()
        yield Fault(each.case_id, each.pk, f"{each} is shown as {state}, but its ledger comes to {dollars(each.held)}.")


def share_out_of_balance(scope: Scope) -> Iterator[Fault]:
    totals = Permit.objects.filter(scope()).annotate(held=Sum("assurance_entries__cents", default=0))
    wrong = Q(held__lt=0) | Q(held__gt=Coalesce("assurance_cents", 0))
    for each in totals.filter(wrong):
        needs, held = dollars(each.assurance_cents or 0), dollars(each.held_cents)
        yield Fault(each.case_id, each.pk, f"Permit {each.number} requires {needs}, but {held} is held for it.")


def reversal_of_another_sum(scope: Scope) -> Iterator[Fault]:
    for line in AccountEntry.objects.filter(scope(), kind=AccountEntry.Kind.REVERSAL).exclude(
        cents=-F("reverses__cents")
    ):
        yield Fault(line.case_id, line.pk, f"A reversal of {dollars(abs(line.cents))} undoes a line of another amount.")


def taken_and_not_credited(scope: Scope) -> Iterator[Fault]:
    """What the office takes from an assurance pays the account, once, when the money is in hand."""
    taken = AssuranceEntry.objects.filter(
        scope("assurance__case"), kind__in=[Kind.DRAWN, Kind.WITHHELD], reversal=None, demand=None
    )
    demanded = Demand.objects.filter(scope(), payment__isnull=False, payment__reversal=None)
    credited = AccountEntry.objects.filter(scope(), from_assurance=True, reversal=None)
    due = Counter(dict(taken.order_by().values_list("assurance__case").annotate(Sum("cents"))))
    due.update(dict(demanded.order_by().values_list("case").annotate(Sum("payment__cents"))))
    paid = Counter(dict(credited.order_by().values_list("case").annotate(Sum("cents"))))
    for case in sorted(case for case in due.keys() | paid.keys() if due[case] != paid[case]):
        text = (
            f"{dollars(-due[case])} was taken from the assurance, but the account shows {dollars(-paid[case])} of it."
        )
        yield Fault(case, case, text)


def demand_shown_as_paid(scope: Scope) -> Iterator[Fault]:
    """The first release wrote the receipt with the demand, and never recorded whether the money came."""
    taken = AssuranceEntry.objects.filter(
        scope("assurance__case"), kind__in=[Kind.DRAWN, Kind.WITHHELD], reversal=None, demand=None
    )
    for entry in taken.exclude(assurance__form=Assurance.Form.CASH).select_related("assurance"):
        yield Fault(
            entry.assurance.case_id,
            entry.pk,
            f"{dollars(-entry.cents)} demanded of {entry.assurance.issuer} on {long_date(entry.happened_on)} is "
            "shown as paid, but nothing records that the money came. Ask the treasurer.",
        )


def held_for_no_transfer(scope: Scope) -> Iterator[Fault]:
    transfers = Application.objects.filter(case=OuterRef("case"), kind=review.Kind.TRANSFER)
    ended = transfers.filter(state__in=[Application.State.WITHDRAWN, Application.State.DISAPPROVED])
    came_before = AssuranceEntry.objects.filter(
        assurance=OuterRef(OuterRef("pk")), happened_on__lt=OuterRef("decided_on")
    )
    ended = ended.filter(Exists(came_before))
    offered = Assurance.objects.filter(scope(), state=Assurance.State.OFFERED)
    for each in offered.filter(~Q(buyer="") | Exists(ended), ~Exists(transfers.filter(state__in=OPEN))):
        text = f"{dollars(each.held_cents)} from {each.provided_by} is held for a transfer that did not go ahead."
        yield Fault(each.case_id, each.pk, text)


def letter_gives_another_balance(scope: Scope) -> Iterator[Fault]:
    for letter in Letter.objects.filter(scope()).waiting().select_related("case").defer("html").iterator():
        given = {block["balance"] for block in letter.content.get("blocks", []) if "balance" in block}
        if given and given != {owing := account.balance(letter.case)}:
            text = f"“{letter.title}” gives a balance of {dollars(max(given))}, but the account's is {dollars(owing)}."
            yield Fault(letter.case_id, letter.pk, text)


CHECKS = (
    instrument_out_of_balance,
    share_out_of_balance,
    reversal_of_another_sum,
    taken_and_not_credited,
    demand_shown_as_paid,
    held_for_no_transfer,
    letter_gives_another_balance,
)
