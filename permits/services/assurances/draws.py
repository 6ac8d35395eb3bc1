"""Using an assurance: written notice to the holder, then the draw and its demand letter (195-8C(2))."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, FIELD
from cases.clock import day_of
from cases.formatting import dollars, long_date
from cases.letters.issuing import issue
from cases.models import AccountEntry
from cases.services.fees import account
from cases.timeline import record
from permits.letters.assurances import demand, draw_notice, drawn, say
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.assurances import AttorneyFlag, DrawNotice
from permits.services.assurances import attorney, ledger
from permits.services.guards import acting_on

Ground = DrawNotice.Ground


def give_draw_notice(
    permit: Permit,
    *,
    cents: int,
    reason: str,
    ground: str = Ground.NOT_DONE,
    draw_from: date | None = None,
    actor: User,
    now: datetime,
) -> DrawNotice:
    """Tells the holder that up to `cents` may be drawn. Whoever did emergency work may give notice of it."""
    with acting_on(permit, actor=actor, now=now, needs=FIELD if ground == Ground.EMERGENCY else DESK) as permit:
        case, today = permit.case, day_of(now)
        if ground not in Ground.values:
            raise Refused("Choose why the assurance is to be used.", field="ground")
        if not permit.held_cents:
            raise Refused(f"The office holds no assurance for permit {permit.number}.")
        ledger.require_amount(cents, max(permit.held_cents - noticed_cents(permit), 0), "held and not under notice")
        require_text(reason, "Say what work the money is for.", field="reason")
        if (draw_from := draw_from or today) < today:
            raise Refused("The date cannot be in the past.", field="draw_from")
        usable = [each for each, _ in ledger.securing(permit) if not each.has_expired(draw_from)]
        if not usable:
            message = f"The assurance will have expired by {long_date(draw_from)}, so nothing could be drawn."
            raise Refused(message, field="draw_from")
        notice = DrawNotice(permit=permit, ground=ground, reason=reason, cents=cents, draw_from=draw_from)
        notice.days_allowed = (draw_from - today).days
        notice.letter = issue(case, draw_notice(notice, usable), about=[permit], actor=actor, now=now)
        notice.save()
        summary = f"Notice that up to {dollars(cents)} of the assurance may be drawn"
        record(case, "draw_notice", summary, detail=reason, actor=actor, now=now, shared=True)
        if ground == Ground.DEFAULT and not case.attorney_flags.filter(kind=ground, cleared_on=None).exists():
            attorney.flag(case, kind=AttorneyFlag.Kind.DEFAULT, note=reason, actor=actor, now=now)
        return notice


def withdraw_notice(notice: DrawNotice, *, reason: str, actor: User, now: datetime) -> None:
    with acting_on(notice.permit, actor=actor, now=now, needs=DESK) as permit:
        require_text(reason, "Give the reason. The holder will read it.", field="reason")
        if not permit.draw_notices.filter(pk=notice.pk, closed_on=None).update(closed_on=day_of(now)):
            raise Refused("This notice is already closed.")
        summary = "Notice of a draw withdrawn"
        record(permit.case, "draw_notice_withdrawn", summary, detail=reason, actor=actor, now=now, shared=True)
        if sent := permit.case.letters.sent().filter(pk=notice.letter_id).first():
            text = say("draw_notice_withdrawn", number=permit.number, dated=sent.dated, reason=reason)
            issue(permit.case, text, actor=actor, now=now)


def draw_obstacle(notice: DrawNotice, today: date) -> str:
    """Why nothing may be drawn under this notice today, if anything."""
    if notice.closed_on:
        return "This notice is closed. Give a new one to draw more."
    if notice.is_to_former_holder:
        return "The permit has a new holder, who has not had this notice. Withdraw it and give a new one."
    if notice.letter.stayed:
        return "An appeal stays this draw."
    if notice.letter.came_back:
        return "The notice came back, so it has not been given. Send it again."
    if not notice.given_on:
        return "The written notice has not gone to the holder yet. Send it from the print tray first."
    if today < (first_day := notice.first_day(today)):
        return f"The notice says that nothing will be drawn before {long_date(first_day)}."
    return attorney.obstacle(notice.case)


def draw(
    notice: DrawNotice,
    *,
    cents: int,
    already_billed: bool = False,
    assurance: Assurance | None = None,
    issuer_address: str = "",
    actor: User,
    now: datetime,
) -> list[AssuranceEntry]:
    """Takes `cents` from one instrument, or from each in turn, and lowers the amount required to match.

    Unless the cost is `already_billed` on the case's account, it is charged now. Cash pays it at once.
    """
    with acting_on(notice.permit, actor=actor, now=now, needs=DESK) as permit:
        case, notice = permit.case, permit.draw_notices.get(pk=notice.pk)
        if obstacle := draw_obstacle(notice, day_of(now)):
            raise Refused(obstacle)
        ledger.require_amount(cents, notice.left_cents, "that the notice still covers")
        sources = [(each, held) for each, held in ledger.securing(permit) if assurance in (None, each)]
        if len(sources) == 1:
            ledger.require_in_force(sources[0][0], now)
        sources = [(each, held) for each, held in sources if not each.has_expired(day_of(now))]
        ledger.require_amount(cents, sum(held for _, held in sources), "that can be drawn")
        if already_billed and cents > (owing := max(account.due(case), 0)):
            raise Refused(f"Only {dollars(owing)} is billed and unpaid on this case.", field="cents")
        entries = []
        for source, held in sources:
            if part := min(held, cents):
                if assurance and issuer_address and not source.is_cash:
                    source.issuer_address = issuer_address
                entries.append(_draw_on(source, notice, part, already_billed, actor, now))
                cents -= part
        if not notice.left_cents:
            notice.closed_on = day_of(now)
            notice.save()
        ledger.write(entries, drawn(notice, entries), actor=actor, now=now)
        return entries


def noticed_cents(permit: Permit) -> int:
    return sum(notice.left_cents for notice in permit.draw_notices.filter(closed_on=None))


def close_notices(permit: Permit, now: datetime) -> None:
    """The assurance that they were about is being released. Call inside the case's lock."""
    permit.draw_notices.filter(closed_on=None).update(closed_on=day_of(now))


def _draw_on(
    assurance: Assurance, notice: DrawNotice, cents: int, already_billed: bool, actor: User, now: datetime
) -> AssuranceEntry:
    entry = ledger.post(
        assurance,
        notice.permit,
        ledger.Kind.DRAWN,
        -cents,
        required_change=-cents,
        reason=notice.reason,
        notice=notice,
        demand=ledger.demand_on(assurance, cents, day_of(now)),
        actor=actor,
        now=now,
    )
    summary = f"{dollars(cents)} of the assurance {entry.label.lower()}"
    record(notice.case, "assurance_drawn", summary, detail=str(assurance), actor=actor, now=now, shared=True)
    if not already_billed:
        description = f"Cost of work under permit {notice.permit.number}: {notice.reason}"
        charge = account.post(notice.case, AccountEntry.Kind.CHARGE, cents, description, actor=actor, now=now)
        entry.account_lines.add(charge)
    if assurance.is_cash:
        ledger.pay_account(entry, actor=actor, now=now)
    else:
        ledger.write([entry], demand(notice, entry), to=ledger.issuer_of(assurance), actor=actor, now=now)
    return entry
