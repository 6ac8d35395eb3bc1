"""A waiting letter about an assurance follows its ledger (195-8C)."""

from datetime import datetime

from cases.clock import day_of
from cases.formatting import dollars, long_date
from cases.letters.rules import checked, restate, stays_true, when_taken_out
from cases.letters.wording import Text
from cases.models import Demand, Letter
from cases.services.fees import account
from permits.letters import assurances
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.assurances import DrawNotice
from permits.services.assurances import attorney, demands, ledger
from permits.services.permit.transfers import open_permits

stays_true("draw_notice_withdrawn")


@checked("assurance_statement")
def _statement(letter: Letter, now: datetime) -> Text | None:
    entries = _entries(letter)
    if not entries or not entries[0].assurance.is_open:
        return None
    if not any(each.permit_id for each in entries) and not entries[0].assurance.offered_for_id:
        return restate(letter, offered=False)  # A buyer's, which the transfer has since put in force.
    return assurances.assurance_statement(entries)


@checked("assurance_increase")
def _increase(letter: Letter, now: datetime) -> Text | None:
    if not ((permit := letter.subject(Permit)) and letter.facts):
        return restate(letter)
    before, increase = letter.facts["raised"]
    if not permit.is_open or (permit.assurance_cents or 0) <= before:
        return None
    increase = min(increase, (permit.assurance_cents or 0) - before)
    return restate(letter, **assurances.increase_facts(permit, before, increase))


@checked("assurance_returned", "assurance_drawn", "demand_answered")
def _about_entries(letter: Letter, now: datetime) -> Text | None:
    entries = _entries(letter)
    if not entries or (letter.kind == "demand_answered" and not _answer_stands(letter, entries[0].demand)):
        return None
    if letter.kind == "assurance_drawn" and len(entries) < letter.assurance_entries.count() and entries[0].notice:
        return assurances.drawn(entries[0].notice, entries)
    facts = {"table": assurances.release_table(entries)} if letter.kind == "assurance_returned" else {}
    return account.with_any_balance(restate(letter, **facts), letter.case)


@checked("assurance_correction", "demand_withdrawn")
def _with_the_balance(letter: Letter, now: datetime) -> Text:
    return account.with_any_balance(restate(letter), letter.case)


@checked("assurance_demand")
def _demand(letter: Letter, now: datetime) -> Text | None:
    if not (entries := _entries(letter)):
        return None
    entry = entries[0]
    if entry.demand and (entry.demand.closed_on or _why_not(letter, entry, now)):
        return None
    return restate(letter)


@checked("issuer_release")
def _issuer_release(letter: Letter, now: datetime) -> Text | None:
    entries = _entries(letter)
    if not entries or len(entries) < letter.assurance_entries.count():
        return None
    demand = next((each.demand for each in entries if each.demand), None)
    if demand and not demand.closed_on and account.balance(letter.case) <= 0:
        return None
    return restate(letter, **assurances.claims_on(entries))


@when_taken_out(*ledger.TO_THE_ISSUER)
def _never_demanded(letter: Letter, now: datetime) -> None:
    for entry in _entries(letter):
        in_another = entry.letters.filter(kind__in=ledger.TO_THE_ISSUER, canceled=False).exists()
        if entry.demand and not entry.demand.closed_on and not in_another:
            why = _why_not(letter, entry, now) or "Our letter was not sent."
            return demands.drop(entry.demand, why, actor=entry.actor, now=now)
    return None


@checked("draw_notice")
def _draw_notice(letter: Letter, now: datetime) -> Text | None:
    notice = DrawNotice.objects.get(letter=letter)
    usable = [each for each, _ in ledger.securing(notice.permit) if not each.has_expired(notice.first_day(day_of(now)))]
    return (
        None if notice.closed_on or notice.is_to_former_holder or not usable else assurances.draw_notice(notice, usable)
    )


@when_taken_out("draw_notice")
def _never_noticed(letter: Letter, now: datetime) -> None:
    DrawNotice.objects.filter(letter=letter, closed_on=None).update(closed_on=day_of(now))


@checked("assurance_renewed")
def _renewed(letter: Letter, now: datetime) -> Text | None:
    if not (assurance := letter.subject(Assurance)):
        return restate(letter)
    if not (assurance.is_open and assurance.expires_on) or assurance.has_expired(day_of(now)):
        return None
    return restate(letter, what=assurance, held=dollars(assurance.held_cents), expires_on=assurance.expires_on)


@checked("assurance_lapsed")
def _lapsed(letter: Letter, now: datetime) -> Text | None:
    entries = _entries(letter)
    owed = sum(each.permit.assurance_owed_cents for each in entries if each.permit)
    return restate(letter, owed=dollars(owed) if owed else None) if entries else None


@checked("assurance_expiring")
def _expiring(letter: Letter, now: datetime) -> Text | None:
    assurance = Assurance.objects.filter(
        warnings=letter, state__in=Assurance.OPEN, warned_at_days__isnull=False
    ).first()
    if not assurance or assurance.warnings.filter(pk__gt=letter.pk).exists():
        return None
    return assurances.say("assurance_expiring", **assurances.expiry_facts(assurance, day_of(now)))


@checked("involuntary_transfer")
def _involuntary_transfer(letter: Letter, now: datetime) -> Text | None:
    """It names only the former owner's assurance, as far as that is still held."""
    if not (owner := letter.addressed.party) or owner.ended_on:
        return None
    before = Assurance.objects.filter(pk__in=letter.subjects.values("key"))
    held = sum(cents for each in open_permits(letter.case) for one, cents in ledger.securing(each) if one in before)
    return restate(letter, on=owner.started_on, held=dollars(held) if held else None)


def _entries(letter: Letter) -> list[AssuranceEntry]:
    """Those that it tells of, and that still stand."""
    return list(letter.assurance_entries.filter(reversal=None).select_related("assurance", "permit", "demand"))


def _answer_stands(letter: Letter, demand: Demand | None) -> bool:
    later = letter.case.letters.filter(kind=letter.kind, pk__gt=letter.pk, assurance_entries__demand=demand)
    return bool(demand and demand.closed_on) and not later.exists()


def _why_not(letter: Letter, entry: AssuranceEntry, now: datetime) -> str:
    """Why a demand that has not left must not. The holder reads this, so it does not name the attorney's flag."""
    assurance = entry.assurance
    if account.balance(letter.case) <= 0:
        return "Nothing is owed on the case now."
    if entry.notice and (entry.notice.letter.stayed or entry.notice.letter.came_back or attorney.obstacle(letter.case)):
        return "We may not draw at present."
    # One that is printed may have gone in time.
    if assurance.expires_on and assurance.has_expired(day_of(now)) and not letter.addressed.printed_on:
        return f"It expired on {long_date(assurance.expires_on)}, before our demand was sent."
    return ""
