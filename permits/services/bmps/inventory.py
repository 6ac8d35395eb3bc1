"""The inventory of permanent practices, and who answers for each."""

import calendar
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from accounts.models import User
from accounts.refusals import NotAllowed, Refused, ask_once, require_text
from cases.access import APPLICANT_OR_DESK, DESK, FIELD, Who, is_party, working_on
from cases.clock import day_of
from cases.formatting import area, long_date
from cases.law import law
from cases.models import Case, Counter, Party
from cases.timeline import record, true_date
from ordinance.law import figure_text
from permits.letters import upkeep as letters
from permits.models import Permit
from permits.models.bmps import Agreement, Practice, Responsibility
from permits.readiness import practices_of

State = Practice.State
DETAILS = {
    "name": "Name",
    "kind": "Type",
    "location": "Location",
    "tax_keys": "Tax keys",
    "drainage_sq_ft": "Drainage area in sq ft",
    "design": "Design",
    "extra_upkeep": "Other upkeep",
    "access_ft": "Access easement in ft",
    "shared": "Shared by several lots",
    "on_outlot": "On an outlot",
    "well_fed": "Topped up from a well",
    "plantings": "Prairie or wetland plantings",
    "permit": "Permit",
    "older_agreement": "Earlier agreement",
}
_LONGEST_INTERVAL_MONTHS = 120
_LEAST_SQ_FT, _WIDEST_FT = 100, 100  # Guards against slips. Neither is from the ordinance.


@dataclass(frozen=True)
class Maintainer:
    name: str
    address: str
    phone: str = ""
    party: Party | None = None

    @classmethod
    def of(cls, party: Party) -> "Maintainer":
        return cls(str(party), party.address, party.phone, party)


@contextmanager
def tending(practice: Practice, *, actor: User, needs: Who) -> Iterator[Practice]:
    """Locks the case, and reloads a practice that must be in service."""
    with working_on(practice.case, actor=actor, needs=needs) as case:
        practice = case.practices.get(pk=practice.pk)
        if practice.state == State.PLANNED:
            section = law().cite("holder_maintains")
            raise Refused(f"The permit holder maintains {practice.name} until the permit is terminated ({section}).")
        if practice.state == State.REMOVED:
            raise Refused(f"{practice.name} has been removed.")
        yield practice


def add(case: Case, details: Mapping[str, Any], *, confirmed: bool = False, actor: User, now: datetime) -> Practice:
    """A practice still to be built. It goes into service when its permit is terminated."""
    with working_on(case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        practice = Practice(case=case, number=Counter.next_number("BMP", day_of(now).year))
        _require_open_to(actor, practice)
        _describe(practice, details, confirmed)
        if case.opened_on:
            record(case, "practice", f"{practice} listed", actor=actor, now=now, shared=True)
        return practice


def add_existing(
    case: Case,
    details: Mapping[str, Any],
    *,
    maintainer: Maintainer,
    since: date | None = None,
    next_inspection_on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Practice:
    """A practice that is already in the ground. Its first inspection is due at once unless a date is given."""
    with working_on(case, actor=actor, needs=DESK) as case:
        since = true_date(since, now, field="since")
        _check_next(next_inspection_on, day_of(now), "next_inspection_on")
        practice = add(case, details, confirmed=confirmed, actor=actor, now=now)
        practice.put_in_service(next_inspection_on or day_of(now))
        practice.save()
        _assign(practice, maintainer, since, "", actor)
        return practice


def update(
    practice: Practice, details: Mapping[str, Any], *, confirmed: bool = False, actor: User, now: datetime
) -> None:
    with working_on(practice.case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        practice = case.practices.get(pk=practice.pk)
        _require_open_to(actor, practice)
        were = [
            f"{DETAILS[name]} was: {_shown(getattr(practice, name))}"
            for name, value in details.items()
            if getattr(practice, name) != value
        ]
        _describe(practice, details, confirmed)
        if were and case.opened_on:
            summary = f"Details of {practice} changed"
            record(case, "practice", summary, detail="\n".join(were), actor=actor, now=now, shared=True)


def remove(practice: Practice, *, reason: str, actor: User, now: datetime) -> None:
    """For one that was never built, or no longer exists. Its record stays."""
    with working_on(practice.case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        practice = case.practices.get(pk=practice.pk)
        _require_open_to(actor, practice)
        require_text(reason, "Give the reason.", field="reason")
        if practice.state == State.REMOVED:
            raise Refused(f"{practice.name} has already been removed.")
        if practice.notices.open().exists():
            raise Refused("A notice to maintain it is still open. Close or withdraw that first.")
        practice.remove()
        practice.save()
        if case.opened_on:
            record(case, "practice", f"{practice} removed", detail=reason, actor=actor, now=now, shared=True)


def named_in(agreement: Agreement) -> Maintainer | None:
    """Unless it names the landowner, whose duty runs with the land to whoever owns it now (195-12B(10))."""
    owners = {name for each in agreement.case.parties.filter(role=Party.Role.OWNER) for name in (str(each), each.name)}
    name, address = agreement.responsible_name, agreement.responsible_address
    return Maintainer(name, address) if name and address and name not in {*owners, *agreement.owners} else None


def hand_over(permit: Permit, *, actor: User, now: datetime) -> list[Practice]:
    """At termination the duty passes from the holder to whoever the agreement names. Call inside the case's lock."""
    today, owner = day_of(now), permit.case.owner
    assert owner
    practices = list(practices_of(permit).filter(state=State.PLANNED))
    for practice in practices:
        practice.permit = permit
        practice.put_in_service(months_after(today, practice.inspect_every_months))
        practice.save()
        maintainer = (practice.agreement and named_in(practice.agreement)) or Maintainer.of(owner)
        responsible = _assign(practice, maintainer, today, f"Permit {permit.number} terminated.", actor)
        if not responsible.party:
            tell(practice, responsible, actor, now)
    return practices


def change_responsible(
    practice: Practice,
    maintainer: Maintainer,
    *,
    on: date | None = None,
    note: str = "",
    whole_site: bool = False,
    actor: User,
    now: datetime,
) -> None:
    """The office often hears of a sale late, so the date may fall before that of a later owner already on file."""
    with tending(practice, actor=actor, needs=DESK) as practice:
        case, on = practice.case, true_date(on, now)
        for each in case.practices.in_service() if whole_site else [practice]:
            first = each.responsibilities.earliest("started_on").started_on
            responsible = _assign(each, maintainer, true_date(on, now, not_before=first), note, actor)
            summary = f"{maintainer.name} became responsible for {each}"
            record(
                case, "responsible", summary, detail=note, actor=actor, now=now, on=on, shared=bool(maintainer.party)
            )
            if each.responsible == responsible:
                tell(each, responsible, actor, now)


def set_schedule(practice: Practice, *, months: int, next_on: date, actor: User, now: datetime) -> None:
    with tending(practice, actor=actor, needs=FIELD) as practice:
        if not 1 <= months <= _LONGEST_INTERVAL_MONTHS:
            raise Refused(f"Enter a whole number of months from 1 to {_LONGEST_INTERVAL_MONTHS}.", field="months")
        _check_next(next_on, day_of(now), "next_on")
        practice.inspect_every_months, practice.next_inspection_on = months, next_on
        practice.save()
        summary = f"{practice} is to be inspected every {months} months, next on {long_date(next_on)}"
        record(practice.case, "practice", summary, actor=actor, now=now)


def months_after(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def fixed_for_applicant(practice: Practice) -> bool:
    """Once the office has an agreement that describes a practice, only the office corrects the description."""
    if practice.state != State.PLANNED or practice.agreement_id:
        return True
    sent = practice.case.agreements.filter(state=Agreement.State.SUBMITTED).first()
    return bool(sent and sent.version and sent.version.documents.filter(pk=sent.drafted_pdf_id or 0).exists())


def _require_open_to(actor: User, practice: Practice) -> None:
    if is_party(actor, practice.case) and fixed_for_applicant(practice):
        raise NotAllowed("The office already has this. Reopen the agreement to change it, or send us a message.")


def _describe(practice: Practice, details: Mapping[str, Any], confirmed: bool) -> None:
    asked = doubts_about(practice, details)
    for name in details.keys() & DETAILS.keys():
        setattr(practice, name, details[name])
    check_details(practice)
    ask_once(*asked, confirmed=confirmed)
    practice.save()


def doubts_about(practice: Practice, details: Mapping[str, Any]) -> list[str]:
    """Only about what is new."""
    new = {name: value for name, value in details.items() if name in DETAILS and value != getattr(practice, name)}
    others = practice.case.practices.exclude(state=State.REMOVED).exclude(pk=practice.pk)
    twin = others.filter(name__iexact=new["name"]).first() if "name" in new else None
    drains, access = new.get("drainage_sq_ft"), new.get("access_ft") or Decimal(0)
    return [
        f"{twin} is already listed on this case." if twin else "",
        f"{area(drains)} is very little land to drain. Did you mean acres?" if drains and drains < _LEAST_SQ_FT else "",
        f"An easement {figure_text(access)} ft wide is unusual. Give its width, not its length."
        if access > _WIDEST_FT
        else "",
    ]


def _check_next(day: date | None, today: date, field: str) -> None:
    if day and day > months_after(today, _LONGEST_INTERVAL_MONTHS):
        raise Refused(f"An inspection cannot be more than {_LONGEST_INTERVAL_MONTHS} months away.", field=field)


def check_details(practice: Practice) -> None:
    require_text(practice.name, "Give the practice a name.", field="name")
    require_text(practice.location, "Say where it is.", field="location")
    if practice.kind not in law().lists["practice_kinds"]:
        raise Refused("Choose the type of practice.", field="kind")
    if practice.permit and practice.permit.case_id != practice.case_id:
        raise Refused("That permit is on another case.", field="permit")


def _shown(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case Permit():
            return value.number
        case list():
            return ", ".join(value) or "blank"
    return "blank" if value in (None, "") else str(value)


def _assign(practice: Practice, maintainer: Maintainer, on: date, note: str, actor: User) -> Responsibility:
    if maintainer.party and maintainer.party.case_id != practice.case_id:
        raise Refused("That person is not on this case.")
    if not maintainer.party:
        require_text(maintainer.name, "Say who is responsible.", field="responsible_name")
        require_text(maintainer.address, "Enter the address that notices go to.", field="responsible_address")
    return practice.responsibilities.create(**vars(maintainer), note=note, started_on=on, actor=actor)


def tell(practice: Practice, responsible: Responsibility, actor: User, now: datetime) -> None:
    open_notice = practice.notices.open().exists()
    text = letters.about("upkeep_handed_over", practice, on=responsible.started_on, open_notice=open_notice)
    letters.write_to(practice.case, letters.recipient(responsible), text, about=[responsible], actor=actor, now=now)
