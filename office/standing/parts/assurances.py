"""Financial assurances that are owed, held, expiring or demanded."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Sum
from django.urls import reverse

from accounts.models import Role
from cases.access import DESK
from cases.formatting import dollars, long_date
from cases.services.fees import account
from office.standing.facts import Facts
from office.standing.shapes import Alert, Link, SeenBy, Standing
from office.standing.tasks import DeadlineKind, Ref, Task, TaskKind, Turn, task
from ordinance.review import Kind
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.assurances import DrawNotice
from permits.models.permit import assurance_owed
from permits.services.assurances.reminders import warning_days

PROVIDE = TaskKind("assurances.provide", Turn.APPLICANT, DESK.staff, "See the assurance")
BUYER_PROVIDES = TaskKind("assurances.buyer_provides", Turn.APPLICANT, DESK.staff, "See the assurance")
APPLY_TO_TRANSFER = TaskKind("assurances.apply_to_transfer", Turn.APPLICANT, DESK.staff, "See the permit")
RENEW = TaskKind(
    "assurances.renew", Turn.APPLICANT, DESK.staff, "See the assurance", deadline=DeadlineKind.ASSURANCE_EXPIRY
)
RETURN = TaskKind("assurances.return", Turn.OFFICE, DESK.staff, "Release it")
DRAW = TaskKind("assurances.draw", Turn.OFFICE, DESK.staff, "See the notice")
DEMANDED = TaskKind("assurances.demanded", Turn.OFFICE, (Role.CLERK,), "See the demand")
ASK_ATTORNEY = TaskKind("assurances.ask_attorney", Turn.OFFICE, DESK.staff, "See the flag")

Shares = Counter[int | None]  # Cents, by the key of the permit that they secure.


def add(facts: Facts, standing: Standing) -> None:
    case = facts.case
    instruments = list(case.assurances.all())
    if not instruments and not any(each.assurance_cents for each in facts.permits):
        return
    shares: dict[int, Shares] = defaultdict(Counter)
    entries = AssuranceEntry.objects.filter(assurance__case=case).order_by()
    for assurance, permit, cents in entries.values_list("assurance", "permit").annotate(Sum("cents")):
        shares[assurance][permit] = cents
    tab = Link("See the assurance", reverse("assurances", args=[case.number]))
    standing.tasks += _owed(facts, instruments, shares, tab.url)
    for each in instruments:
        if each.is_open:
            standing.tasks += _held(facts, each, +shares[each.pk], tab.url)
    if instruments:
        _claims(facts, standing, tab)


def _owed(facts: Facts, instruments: list[Assurance], shares: dict[int, Shares], tab: str) -> Iterator[Task]:
    transfer = next((each for each in facts.applications if each.kind == Kind.TRANSFER and each.is_open), None)
    for permit in (each for each in facts.permits if each.is_open):
        held = sum(each[permit.pk] for each in shares.values())
        if owed := assurance_owed(permit.assurance_cents, held):
            yield task(
                PROVIDE,
                permit,
                f"Provide {dollars(owed)} of financial assurance for permit {permit.number}.",
                tab,
                silence="The permit waits for it." if permit.state == Permit.State.APPROVED else "",
                urgent=permit.issued_on is not None,
                cents=owed,
                staff_text=f"{dollars(owed)} of financial assurance is owed for permit {permit.number}.",
            )
        offered = [
            each for each in instruments if each.offered_for_id == permit.pk and each.state == each.State.OFFERED
        ]
        short = assurance_owed(permit.assurance_cents, sum(shares[each.pk].total() for each in offered))
        if transfer and short and (held or permit.issued_on):
            text = f"The new landowner must provide {dollars(short)} of financial assurance for permit {permit.number}."
            receive = reverse("receive_replacement", args=[permit.number])
            yield task(BUYER_PROVIDES, permit, text, tab, part_of=[transfer], cents=short, staff_path=receive)


def _held(facts: Facts, assurance: Assurance, shares: Shares, tab: str) -> Iterator[Task]:
    """A share for later phases is at home while a permit is open, and a buyer's while the transfer is."""
    secured = [each for each in facts.permits if each.is_open and each.pk in shares]
    spare = shares.total() - sum(shares[each.pk] for each in secured)
    release = reverse("release_unused_assurance", args=[assurance.pk])
    if assurance.state == Assurance.State.RETURNABLE:
        text = f"Return {dollars(spare)} to {assurance.payee}: the transfer did not go ahead."
        yield task(RETURN, assurance, text, release, cents=spare)
    elif permit := next((each for each in facts.permits if each.pk == assurance.offered_for_id), None):
        if not assurance.buyer:
            text = (
                f"Apply to transfer permit {permit.number}. We hold {dollars(spare)} from {assurance.payee} for that."
            )
            yield task(APPLY_TO_TRANSFER, assurance, text, permit.get_absolute_url(), part_of=[permit], cents=spare)
    elif idle := spare - (shares[None] if any(each.is_open for each in facts.permits) else 0):
        text = f"Release {dollars(idle)} that secures no open permit: {assurance}."
        yield task(RETURN, assurance, text, release, cents=idle)
    if expires_on := assurance.expires_on:
        first, second, _ = (expires_on - timedelta(days=days) for days in warning_days())
        tense = "expired" if facts.passed(expires_on) else "expires"
        yield task(
            RENEW,
            assurance,
            f"{assurance} {tense}. Renew or replace it.",
            tab,
            due=expires_on,
            silence="It cannot be drawn afterward.",
            from_on=first,
            urgent=facts.reached(second),
            part_of=secured,
            listed_as=f"{assurance} expires",
        )


def _claims(facts: Facts, standing: Standing, tab: Link) -> None:
    case = facts.case
    notices = DrawNotice.objects.filter(permit__case=case, closed_on=None).select_related("permit", "letter")
    for notice in notices.prefetch_related("entries", "letter__deliveries"):
        left, number = notice.left_cents, notice.permit.number
        # Until it is given, its letter is the task, and no day can be named.
        first_day = notice.first_day(given_on) if (given_on := notice.given_on) else None
        text = f"Draw up to {dollars(left)} on permit {number}, or withdraw the notice."
        standing.tasks.append(
            task(
                DRAW,
                notice,
                text if first_day else f"Give the notice of a draw on permit {number}, or withdraw it.",
                tab.url,
                from_on=first_day,
                stayed=notice.letter.stayed,
                part_of=[notice.permit],
                cents=left,
            )
        )
        if first_day and not notice.letter.stayed:
            warning = f"The office may draw up to {dollars(left)} from {long_date(first_day)} on."
            standing.alerts.append(Alert(warning, tab, "warning", about=Ref.to(notice.permit)))
    for demand in case.demands.filter(closed_on=None):
        text = f"{dollars(demand.cents)} is demanded from {demand.payer}. Record the money when it comes."
        path = reverse("answer_demand", args=[demand.pk])
        if account.balance(case) <= 0:
            text, path = f"Withdraw the demand on {demand.payer}: nothing is owed now.", tab.url
        standing.tasks.append(task(DEMANDED, demand, text, path, cents=demand.cents))
    for flag in case.attorney_flags.filter(cleared_on=None):
        text = f"Get the attorney's advice on the {flag.kind} flagged on {long_date(flag.flagged_on)}."
        standing.tasks.append(task(ASK_ATTORNEY, flag, text, tab.url))
        warning = f"Flagged for the attorney: {flag.kind}. Nothing can be drawn or withheld."
        standing.alerts.append(Alert(warning, tab, "warning", SeenBy.STAFF))
