"""Reminders for sites under construction. Each has a key, so it is sent once however often the sweep runs."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from django.db.models import Exists, OuterRef

from cases import outbox
from cases.access import locked
from cases.clock import day_of
from cases.formatting import date_and_time
from cases.law import law
from cases.letters.wording import Text
from cases.models import Case, Mail
from ordinance.site_duties import duty_text
from ordinance.working_days import ONE_DAY
from permits.construction.record import Site, cases_under_permit, site_of
from permits.construction.shortfalls import owed_text
from permits.letters.construction import about, say
from permits.models.construction import Duty, Repair, Work
from permits.services.construction.guards import inspectors_of, people_of, tell_staff
from permits.services.construction.log import due_key, missed_key
from permits.services.construction.repairs import overdue_key
from permits.services.construction.stabilization import reminder_key

DUTY_WARNING = timedelta(days=3)


def cases_due(today: date) -> Iterable[Case]:
    """Asked of each site in turn, so that the finished are never read."""
    permit = {"permit__case": OuterRef("pk")}
    logged = Work.objects.filter(log_required=True, stabilized_on=None, start_on__lte=today, **permit)
    repairs = Repair.objects.filter(done_at=None, inspection__strike=None, inspection__case=OuterRef("pk"))
    duties = Duty.objects.filter(done_on=None, due_on__lte=today + DUTY_WARNING, **permit)
    return cases_under_permit().filter(Exists(logged) | Exists(repairs) | Exists(duties))


def attend(case: Case, now: datetime) -> None:
    with locked(case) as case:
        site = site_of(case, now)
        _inspections(site)
        _repairs(site)
        _duties(site)


def _inspections(site: Site) -> None:
    case = site.case
    for owed in site.due:
        if not owed.rain and (day := day_of(owed.due_at)) <= site.today + ONE_DAY:
            text, key = say("weekly_due", **about(case), due_on=day), f"{due_key(case)}weekly:{day}"
            outbox.tell(inspectors_of(case), text, case=case, now=site.now, for_staff=False, key=key, true_through=day)
    # Only the latest: a site that is far behind gets one mail for each new miss, not its whole history.
    for owed in site.behind[-1:]:
        text = say("inspection_missed", **about(case), missed=owed_text(owed))
        _tell_all(site, text, missed_key(site, owed))


def _repairs(site: Site) -> None:
    for repair in site.open_repairs:
        if repair.is_overdue(site.now):
            text = say("repair_overdue", **about(site.case), repair=str(repair), due=date_and_time(repair.due_at))
            _tell_all(site, text, f"{overdue_key(repair)}{int(repair.due_at.timestamp())}")


def _duties(site: Site) -> None:
    for duty in site.duties:
        if duty.done_on or not duty.due_on or duty.due_on > site.today + DUTY_WARNING:
            continue
        overdue, key = duty.is_overdue(site.today), f"{reminder_key(duty)}{duty.due_on}"
        rule = f"{duty_text(duty.kind, law())} ({duty.entry.section})"
        text = say("duty_due", **about(site.case), duty=str(duty), due_on=duty.due_on, rule=rule, overdue=overdue)
        if overdue:
            _tell_all(site, text, f"{key}:overdue")
        else:
            people, last = people_of(site.case), duty.due_on
            outbox.tell(people, text, case=site.case, now=site.now, for_staff=False, key=key, true_through=last)


def _tell_all(site: Site, text: Text, key: str) -> None:
    if not Mail.objects.filter(case=site.case, key__startswith=f"{key}:").exists():
        outbox.tell(people_of(site.case), text, case=site.case, now=site.now, for_staff=False, key=key)
        tell_staff(site.case, text, now=site.now, key=key)
