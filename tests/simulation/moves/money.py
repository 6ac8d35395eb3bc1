"""Fees, and financial assurances."""

from datetime import timedelta

from cases.models import AccountEntry, Demand, Letter
from cases.services.fees import account
from enforcement.models import Violation
from permits.models import Assurance, AssuranceEntry
from permits.models.assurances import AttorneyFlag, DrawNotice
from permits.services.assurances import (
    attorney,
    corrections,
    demands,
    draws,
    instruments,
    receiving,
    releases,
    replacing,
)
from tests.simulation.moves import move


def instrument(world, provided_by):
    form = world.pick([world.project.form, "cash", "letter_of_credit", "bond"])
    bank = {"issuer": "Sample Bank", "issuer_address": "5 Vault St", "expires_on": world.ahead(400, 400, 45)}
    return {"form": form, "provided_by": provided_by, "confirmed": True, **({} if form == "cash" else bank)}


@move(10, lambda world: world.due > 0)
def pay(world):
    owing = max(world.due, 100)
    cents = world.pick([owing, owing, owing, owing // 2, owing + 2500])
    check = {"method": "Check", "payer": "Olive Owner", "reference": str(1000 + len(world.all(AccountEntry)))}
    account.record_payment(world.case, cents=cents, **check, confirmed=True, **world.by("clerk"))
    world.books["paid"] += cents


@move(1, lambda world: not world.project.public)
def charge(world):
    account.charge(
        world.case, cents=world.pick([25000, 4500]), description="Reinspection", confirmed=True, **world.by("clerk")
    )


def standing_lines(world):
    undone = {line.reverses_id for line in world.all(AccountEntry)}
    lines = world.all(AccountEntry, kind=("payment", "charge"), from_assurance=False)
    return [line for line in reversed(lines) if line.pk not in undone]


@move(1, standing_lines)
def reverse_a_line(world, line):
    account.reverse(line, reason="The check bounced." if line.cents < 0 else "Charged in error.", **world.by("clerk"))
    world.books["paid"] += min(line.cents, 0)


@move(6, lambda world: world.balance < 0)
def refund(world):
    account.refund(world.case, cents=-world.balance, payee="Olive Owner", reason="Overpaid.", **world.by("clerk"))


@move(1, lambda world: world.due > 0)
def send_an_invoice(world):
    account.send_invoice(world.case, **world.by("clerk"))


def short(world, permit):
    return (permit.assurance_cents or 0) - world.held(permit)


def secured(world):
    return [each for each in world.issued() if world.held(each) > 9]


@move(10, lambda world: [each for each in world.permits() if short(world, each) > 0])
def provide_an_assurance(world, permit):
    cents = short(world, permit) // world.pick([1, 1, 1, 2])
    receiving.receive(permit, cents=cents, **instrument(world, "Olive Owner"), **world.by("clerk"))
    world.books["provided"] += cents


@move(1, lambda world: [each for each in secured(world) if each.assurance_cents + 50000 <= each.estimate_cents])
def require_more(world, permit):
    receiving.require_more(permit, cents=50000, reason="More work.", **world.by("clerk"))


def offered(world, permit):
    theirs = tuple(each.pk for each in world.all(Assurance, offered_for_id=permit.pk, state="offered"))
    return sum(entry.cents for entry in world.all(AssuranceEntry, assurance_id=theirs))


def being_sold(world):
    selling = any(each.kind == "transfer" for each in world.open_applications())
    return [each for each in world.permits() if selling and (each.assurance_cents or 0) > offered(world, each)]


@move(16, being_sold)
def buyer_provides_an_assurance(world, permit):
    cents = (permit.assurance_cents or 0) - offered(world, permit)
    replacing.receive_replacement(permit, cents=cents, **instrument(world, "Nina Newowner"), **world.by("clerk"))
    world.books["provided"] += cents


@move(2, lambda world: world.all(Assurance, state="returnable"))
def return_the_buyers_money(world, assurance):
    releases.release_unused(assurance, reason="The sale fell through.", **world.by("clerk"))


@move(3, lambda world: [] if world.all(DrawNotice, closed_on=None) else secured(world))
def give_notice_of_a_draw(world, permit):
    cents = world.held(permit) * world.pick([8, 3, 10]) // 10
    draws.give_draw_notice(permit, cents=cents, reason="Seed the north slope.", **world.by("clerk"))


def given(world):
    return [each for each in world.all(DrawNotice, closed_on=None) if world.get(Letter, each.letter_id).sent_on]


@move(12, given)
def draw(world, notice):
    cents = min(notice.left_cents, world.held(notice.permit)) // world.pick([1, 2])
    draws.draw(notice, cents=cents, **world.by("clerk"))


@move(5, lambda world: world.all(Demand, closed_on=None))
def bank_answers(world, demand):
    cents = world.pick([demand.cents, demand.cents, demand.cents // 2, 0])
    demands.record_answer(demand, cents=cents, reference=str(demand.cents), confirmed=True, **world.by("clerk"))


@move(1, lambda world: world.all(Demand, closed_on=None))
def withdraw_a_demand(world, demand):
    demands.withdraw(demand, reason="The holder will pay.", **world.by("clerk"))


@move(1, lambda world: world.all(DrawNotice, closed_on=None))
def withdraw_a_draw_notice(world, notice):
    draws.withdraw_notice(notice, reason="The work was done.", **world.by("clerk"))


def expiring(world):
    return [each for each in world.all(Assurance, state=tuple(Assurance.OPEN)) if each.expires_on]


@move(1, expiring)
def renew(world, assurance):
    expires_on = max(assurance.expires_on, world.today) + timedelta(days=60)
    instruments.renew(assurance, expires_on=expires_on, **world.by("clerk"))


@move(5, lambda world: [each for each in expiring(world) if each.expires_on < world.today])
def write_off(world, assurance):
    instruments.write_off(assurance, **world.by("clerk"))


@move(1, lambda world: world.all(Assurance, state=tuple(Assurance.SECURING)))
def substitute(world, assurance):
    cents = assurance.held_cents
    replacing.substitute(assurance, **instrument(world, assurance.provided_by), **world.by("clerk"))
    world.books["provided"] += cents


@move(1, lambda world: [each for each in world.all(AssuranceEntry)[-1:] if each.kind != "reversal"])
def reverse_a_ledger_entry(world, entry):
    corrections.reverse(entry, reason="Wrong amount.", **world.by("clerk"))
    world.books["provided"] -= entry.cents if entry.kind in ("received", "increased") else 0


@move(1, lambda world: bool(secured(world)) and not world.all(AttorneyFlag) and len(world.all(Violation)) > 0)
def holder_goes_bankrupt(world):
    attorney.flag(world.case, kind="bankruptcy", note="Chapter 11.", **world.by("clerk"))


@move(4, lambda world: world.all(AttorneyFlag, cleared_on=None))
def attorney_clears_it(world, flag):
    attorney.clear(flag, attorney="Lee Lawyer", advice="Go ahead.", **world.by("clerk"))
