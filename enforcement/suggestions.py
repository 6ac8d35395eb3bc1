"""What the portal can see for itself. It only suggests: a person opens a violation, or passes it over."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Exists, OuterRef, QuerySet

from cases.clock import day_of
from cases.formatting import long_date
from cases.law import law
from cases.models import Case, Delivery, Document
from cases.restore_pause import is_held
from enforcement.models import Action, PassedOver, Violation
from ordinance.working_days import ONE_DAY
from permits.construction.record import UNDER_PERMIT, Site, sites, span_of
from permits.construction.shortfalls import shortfalls
from permits.models import Permit, ReleaseFinding
from permits.readiness import FINAL_INSPECTION

# By the first word of a shortfall's key. Any other is a breach of the permit's conditions.
_PRACTICES = {"start": "no_start_notice", "repair": "upkeep", "inspection": "upkeep"}


@dataclass(frozen=True)
class Suggestion:
    case: Case
    key: str
    practice: str
    requirement: str
    on: date
    text: str
    permit: Permit | None = None
    evidence: Iterable[Document] = ()  # Not read until someone opens the violation.


def suggestions(cases: QuerySet[Case], now: datetime) -> list[Suggestion]:
    under_permit = cases.filter(Exists(Permit.objects.filter(case=OuterRef("pk"), state__in=UNDER_PERMIT)))
    return still_open([each for site in sites(under_permit, now) for each in on_site(site)], cases, now)


def still_open(on_sites: list[Suggestion], cases: QuerySet[Case], now: datetime) -> list[Suggestion]:
    """Adds the notices that were ignored on these cases, and leaves out what was opened or passed over."""
    overdue = Action.objects.overdue(day_of(now)).filter(Exists(cases.filter(pk=OuterRef("violation__case"))))
    # Only a notice that was served can be ignored, and one that is reported met waits for staff.
    ignored = overdue.filter(violation__state=Violation.State.SERVED).exclude(violation__practice="notice_ignored")
    ignored = ignored.exclude(notice__deliveries__in=Delivery.objects.filter(is_addressee=True, state="returned"))
    found = [*on_sites, *_notices_ignored(list(ignored.select_related("violation__case", "violation__permit")))]
    theirs = {each.case.pk for each in found}
    opened = Violation.objects.filter(case__in=theirs).order_by().values_list("suggestion", flat=True)
    handled = set(opened.union(PassedOver.objects.filter(case__in=theirs).values_list("key", flat=True)))
    return sorted((each for each in found if each.key not in handled), key=lambda each: (each.on, each.key))


def on_site(site: Site) -> Iterator[Suggestion]:
    only_permit = site.permits[0] if len(site.permits) == 1 else None
    for each in shortfalls(site):
        practice = _PRACTICES.get(each.key.partition(":")[0], "conditions")
        if each.ongoing or practice == "no_start_notice":
            requirement = "" if practice == "no_start_notice" else each.section
            yield Suggestion(site.case, each.key, practice, requirement, each.on, each.text, only_permit, each.photos)
    for permit in site.permits:
        yield from _work_after_expiry(site, permit)
        yield from _failed_final_inspection(site.case, permit)


def _work_after_expiry(site: Site, permit: Permit) -> Iterator[Suggestion]:
    if not permit.expires_on or permit.expires_on >= site.today:
        return
    if permit.state == Permit.State.ACTIVE and is_held():
        return
    first = permit.expires_on + ONE_DAY
    if any(span_of(work).last > site.today for work in permit.stretches.all()):
        text = f"Permit {permit.number} expired {long_date(permit.expires_on)}, and work is still shown as under way."
        key = f"expired:{permit.pk}:{permit.expires_on}"
        yield Suggestion(site.case, key, "conditions", law().cite("expiry"), first, text, permit)


def _failed_final_inspection(case: Case, permit: Permit) -> Iterator[Suggestion]:
    findings = [each for each in permit.findings.all() if each.condition == FINAL_INSPECTION]
    decided = [each for each in findings if each.status != ReleaseFinding.Status.SUBMITTED]
    if decided and (last := decided[-1]).status == ReleaseFinding.Status.NOT_MET:
        text = f"The final inspection on {long_date(last.happened_on)} did not pass. {last.note}"
        section, photos = law().cite("final_inspection"), last.evidence.all()
        yield Suggestion(case, f"final:{last.pk}", "conditions", section, last.happened_on, text, permit, photos)


def _notices_ignored(overdue: list[Action]) -> Iterator[Suggestion]:
    earliest: dict[int, Action] = {}
    for action in overdue:
        earliest.setdefault(action.violation_id, action)
    for action in earliest.values():
        violation = action.violation
        text = f"The notice of violation {violation.number} set {long_date(action.due_on)} for this: {action.text}"
        key, on = f"ignored:{action.pk}", action.due_on + ONE_DAY
        yield Suggestion(violation.case, key, "notice_ignored", "", on, text, violation.permit)
