"""A case for a site that nobody has applied for, whose owner may not be known yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from accounts.models import User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases.access import FIELD, not_own_case, working_on
from cases.changes import one_change
from cases.clock import day_of
from cases.models import Case, CaseParcel, Parcel, Party
from cases.services import sites
from cases.timeline import record
from enforcement.models import Violation
from enforcement.models.violation import OPEN


@dataclass(frozen=True)
class Site:
    title: str
    address: str
    tax_keys: Sequence[str] = ()
    owner_name: str = ""
    owner_address: str = ""
    owner_phone: str = ""


def open_case(site: Site, *, confirmed: bool = False, actor: User, now: datetime) -> Case:
    FIELD.require(actor)
    require_text(site.title, "Give the case a name.", field="title")
    require_text(site.address, "Say where the site is.", field="address")
    if not confirmed and (already := _open_violation_at(site, actor)):
        raise NeedsConfirmation(
            f"Violation {already.number} is already open at this site, on case {already.case.number}. Use that case, "
            "unless this is a different site."
        )
    with one_change():
        case = sites.new_case(now)
        case.title, case.address, case.opened_on = site.title, site.address, day_of(now)
        case.save()
        sites.set_tax_keys(case, site.tax_keys, day_of(now))
        record(case, "opened", "Case opened by the office", actor=actor, now=now)
        if site.owner_name or site.owner_address:
            name_landowner(
                case,
                owner_name=site.owner_name,
                owner_address=site.owner_address,
                owner_phone=site.owner_phone,
                actor=actor,
                now=now,
            )
        return case


def _open_violation_at(site: Site, actor: User) -> Violation | None:
    parcels = CaseParcel.objects.filter(
        parcel__key__in=[Parcel.normalize(key) for key in site.tax_keys], removed_on=None
    )
    here = Q(case__address__iexact=" ".join(site.address.split())) | Q(case__in=parcels.values("case"))
    return Violation.objects.filter(here, not_own_case(actor), state__in=OPEN).first()


def name_landowner(
    case: Case,
    *,
    owner_name: str,
    owner_address: str,
    owner_phone: str = "",
    tax_keys: Sequence[str] = (),
    actor: User,
    now: datetime,
) -> Party:
    with working_on(case, actor=actor, needs=FIELD) as case:
        if case.owner:
            raise Refused(f"{case.owner} is already named as the landowner.")
        require_text(owner_name, "Enter the landowner's name.", field="owner_name")
        require_text(owner_address, "Enter the landowner's last known address.", field="owner_address")
        today = day_of(now)
        owner = case.parties.create(
            role=Party.Role.OWNER, name=owner_name, address=owner_address, phone=owner_phone, started_on=today
        )
        sites.set_tax_keys(case, [*case.tax_keys, *tax_keys], today)
        for violation in case.violations.filter(responsible=None):
            violation.responsible.add(owner)
        record(case, "party_added", f"{owner} named as landowner", actor=actor, now=now, shared=True)
        return owner
