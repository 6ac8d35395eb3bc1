"""Fees, and the assurances held."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import BigIntegerField, Max, Sum
from django.db.models.functions import Coalesce

from cases.formatting import long_date
from cases.models import AccountEntry
from office.reports.figures import Entry, Figure, Period, Section
from permits.models import Assurance, AssuranceEntry
from permits.treasurers_statement import Holding, statement
from reviews.kinds import choices as kind_choices
from reviews.models import Application

_EXPIRING_WITHIN = timedelta(days=90)
_MOVEMENTS = {
    "received": ("Assurances received", ["received", "increased"]),
    "released": ("Assurances released", ["released", "partly_released"]),
    "drawn": ("Drawn, withheld or demanded", ["drawn", "withheld"]),
    "lapsed": ("Lapsed", ["lapsed"]),
}


def fee_sections(period: Period) -> list[Section]:
    posted = AccountEntry.objects.filter(happened_on__range=period.days)
    firsts = posted.values_list(Coalesce("reverses", "pk", output_field=BigIntegerField()))
    fee_for = dict(Application.objects.filter(fee_entries__in=firsts).values_list("fee_entries", "kind"))
    lines, by_kind = defaultdict(list), defaultdict(list)
    for line in posted.select_related("reverses"):
        # A reversal counts against its own kind of line on its own date, so a month once reported stays as it was.
        first = line.reverses or line
        key = "from-assurance" if first.from_assurance else first.kind
        cents = -line.cents if first.kind == AccountEntry.Kind.PAYMENT else line.cents
        lines[key].append(entry := Entry(line.case_id, line.happened_on, line.description, cents))
        if first.kind == AccountEntry.Kind.CHARGE:
            by_kind[fee_for.get(first.pk, "other")].append(entry)
    before, after = (
        [Entry(case, last, "Balance of the case's account", cents) for case, last, cents in balances]
        for balances in (_balances(happened_on__lt=period.first), _balances(happened_on__lte=period.last))
    )
    account = [
        Figure("opening", "Balance at the start", before, "dollars"),
        Figure("charged", "Fees and costs charged", lines["charge"], "dollars"),
        Figure("paid", "Payments received", lines["payment"], "dollars"),
        Figure("from-assurance", "Paid from an assurance", lines["from-assurance"], "dollars"),
        Figure("refunded", "Refunds made", lines["refund"], "dollars"),
        Figure("closing", "Balance at the end", after, "dollars"),
    ]
    standing = [
        Figure("owed", "Owed to the office", [each for each in after if each.amount > 0], "dollars"),
        Figure("overpaid", "Overpaid, not yet refunded", [each for each in after if each.amount < 0], "dollars"),
    ]
    labels = {**dict(kind_choices()), "other": "Review time, contributions and other charges"}
    kinds = [
        Figure(f"charged-{kind.replace('_', '-')}", label, by_kind[kind], "dollars")
        for kind, label in labels.items()
        if kind in by_kind
    ]
    return [
        Section("Fees", account, "A reversal is taken off in the period when it was made."),
        Section("The balance at the end", standing),
        *([Section("Charged, by kind", kinds, chart=True)] if kinds else []),
    ]


def _balances(**until: object) -> Any:
    rows = AccountEntry.objects.filter(**until).order_by("case").values_list("case")
    return rows.annotate(last=Max("happened_on"), balance=Sum("cents")).exclude(balance=0)


def assurance_sections(period: Period) -> list[Section]:
    """The same ledger as the treasurer's statement."""
    before, held = statement(period.first - timedelta(days=1)).holdings, statement(period.last).holdings
    posted = AssuranceEntry.objects.filter(happened_on__range=period.days, reversal=None).select_related("assurance")
    moved = [
        (each.kind, Entry(each.assurance.case_id, each.happened_on, str(each.assurance), abs(each.cents)))
        for each in posted
    ]
    changes = [
        _held("held-before", "Held at the start", before),
        *(
            Figure(f"assurance-{key}", label, [entry for kind, entry in moved if kind in kinds], "dollars")
            for key, (label, kinds) in _MOVEMENTS.items()
        ),
        _held("held", "Assurances held at the end", held),
    ]
    forms = [
        _held(f"held-{form.replace('_', '-')}", label, [each for each in held if each.assurance.form == form])
        for form, label in Assurance.Form.choices
    ]
    soon = [each for each in held if not each.expired and each.assurance.has_expired(period.last + _EXPIRING_WITHIN)]
    watch = [
        _held("held-expired", "In instruments that had expired", [each for each in held if each.expired]),
        _held("held-expiring", f"Expiring within {_EXPIRING_WITHIN.days} days", soon),
    ]
    return [
        Section("Financial assurances", changes, "A mistake and its reversal are both left out."),
        Section("Held at the end, by type", forms, chart=True),
        Section("Expiry", watch, "By each instrument's expiry date as it stood at the end."),
    ]


def _held(key: str, label: str, holdings: list[Holding]) -> Figure:
    found = []
    for each in holdings:
        assurance = each.assurance
        expires = f", expires {long_date(assurance.expires_on)}" if assurance.expires_on else ""
        what = f"{assurance}, provided by {assurance.provided_by}{expires}"
        found.append(Entry(assurance.case_id, each.received_on, what, each.cents))
    return Figure(key, label, found, "dollars")
