"""Costs that staff choose not to recover. That takes one off Today and promises nothing: it can still be charged."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, working_on
from cases.formatting import long_date
from cases.models import Case
from cases.timeline import record
from enforcement.models import EmergencyWork, PassedOver
from enforcement.models.remedies import COST_KEY, UPKEEP_COST_KEY
from enforcement.services.emergencies import settle_undrawn
from enforcement.services.guards import acting_on
from permits.models.bmps import VillageWork


def let_emergency_cost_go(work: EmergencyWork, *, reason: str, actor: User, now: datetime) -> None:
    with acting_on(work.violation, actor=actor, now=now, needs=DESK, even_if_closed=True) as violation:
        what = f"the emergency work of {long_date(work.done_on)}"
        _let_go(violation.case, f"{COST_KEY}{work.pk}", what, reason, actor, now)
        settle_undrawn(work)


def let_upkeep_cost_go(work: VillageWork, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(work.case, actor=actor, needs=DESK) as case:
        work = VillageWork.objects.get(pk=work.pk)
        if not work.is_chargeable:
            raise Refused("Nothing is waiting to be charged for this work.")
        what = f"the work of {long_date(work.entry.happened_on)} on {work.entry.practice}"
        _let_go(case, f"{UPKEEP_COST_KEY}{work.pk}", what, reason, actor, now)


def _let_go(case: Case, key: str, what: str, reason: str, actor: User, now: datetime) -> None:
    require_text(reason, "Give the reason.", field="reason")
    PassedOver.objects.get_or_create(key=key, defaults={"case": case, "by": actor})
    record(case, "note", f"No cost recovered for {what}", detail=reason, actor=actor, now=now)
