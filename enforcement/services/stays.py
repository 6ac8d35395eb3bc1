"""What an appeal holds back while it is open. Call inside the case's lock."""

from datetime import date, datetime

from django.db.models import Q

from accounts.models import User
from cases.formatting import long_date
from cases.models import Case, Hold
from cases.services import holds
from enforcement.models import Appeal, Cost, Order
from enforcement.models.violation import NOTICE
from enforcement.services import orders, reversed_grants
from permits.models import Permit


def follow_stay(appeal: Appeal, *, actor: User, now: datetime) -> None:
    """Call whenever a stay may have begun or ended. Most need no change: the standing and guards look for them."""
    if not (case := appeal.case):
        return
    follow_stays_on(case, on=appeal.ended_on, actor=actor, now=now)
    if appeal.stays and appeal.opposes_a_grant and _grants_a_permit(appeal):
        _hold(appeal, case, f"Appeal {appeal.number} stays the approval.", actor, now)
    elif appeal.left_to_staff and _unissued(appeal) and (appeal.hold or appeal.sets_aside):
        reason = f"The decision of the Board of Appeals in appeal {appeal.number} has yet to be put into effect."
        _hold(appeal, case, reason, actor, now)
    elif appeal.hold:
        holds.let_go(appeal.hold, now)


def follow_stays_on(case: Case, *, on: date | None = None, actor: User, now: datetime) -> None:
    _mark_stayed_letters(case)
    for order in Order.objects.filter(violation__case=case, kind=Order.Kind.REVOCATION, lifted_on=None):
        orders.bring_permit_in_line(order, on=on, actor=actor, now=now)


def what_remains(appeal: Appeal) -> str:
    """Of a decision whose appeal has ended without changing it."""
    if appeal.letter:
        if order := Order.objects.filter(letter=appeal.letter).exclude(lifted_on=None).first():
            return already_lifted(order)
        if other := appeal.letter.appeals.staying().first():
            return f"Appeal {other.number} still stays the decision."
    return "The decision stands, and any stay has ended."


def already_lifted(order: Order) -> str:
    assert order.lifted_on
    return f"The {order.get_kind_display().lower()} was lifted on {long_date(order.lifted_on)}, and stays lifted."


def is_about_conditions(appeal: Appeal) -> bool:
    """Whoever holds a grant appeals only its conditions, and that never stays the grant."""
    return bool(appeal.letter and not appeal.opposes_a_grant and any(reversed_grants.granted_by(appeal.letter)))


def _grants_a_permit(appeal: Appeal) -> bool:
    """An issued one too, since a later phase on the same plans must not be issued meanwhile."""
    return bool(appeal.permit_id or (appeal.application and appeal.application.shoreland_permit_id))


def _unissued(appeal: Appeal) -> bool:
    return any(each.state == Permit.State.APPROVED for each in reversed_grants.phases_of(appeal.permit_id))


def _hold(appeal: Appeal, case: Case, reason: str, actor: User, now: datetime) -> None:
    if appeal.hold_id:
        Hold.objects.filter(pk=appeal.hold_id).update(reason=reason, lifted_on=None)
    else:
        appeal.hold = holds.keep(case, Hold.Blocks.ISSUANCE, reason, actor=actor, now=now)
        appeal.save()


def _mark_stayed_letters(case: Case) -> None:
    """For the work below enforcement, such as a draw on an assurance, which cannot ask about appeals."""
    appealed = case.appeals.staying().exclude(letter=None).values_list("letter", flat=True)
    under = Q(work__letter__in=appealed) | Q(
        work__violation__letters__in=case.letters.filter(pk__in=appealed, kind=NOTICE)
    )
    stayed = [*appealed, *Cost.objects.filter(under).values_list("letter", flat=True)]
    case.letters.filter(stayed=True).exclude(pk__in=stayed).update(stayed=False)
    case.letters.filter(pk__in=stayed).update(stayed=True)
