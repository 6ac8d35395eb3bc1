"""Cases and the land they cover."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.formatting import listed
from cases.models import Case, Counter, Parcel
from cases.timeline import record


def new_case(now: datetime) -> Case:
    return Case.objects.create(number=Counter.next_number("SW", day_of(now).year))


def set_tax_keys(case: Case, tax_keys: Sequence[str], on: date) -> None:
    wanted = [_parcel(tax_key) for tax_key in tax_keys]
    case.parcels.filter(removed_on=None).exclude(parcel__in=wanted).update(removed_on=on)
    for parcel in wanted:
        case.parcels.get_or_create(parcel=parcel, removed_on=None, defaults={"added_on": on})


def split_parcel(case: Case, *, tax_key: str, into: Sequence[str], actor: User, now: datetime) -> None:
    """Replaces one of the case's tax keys with those of the lots cut from it."""
    with working_on(case, actor=actor, needs=DESK) as case:
        if tax_key not in case.tax_keys:
            raise Refused(f"{tax_key} is no longer one of this case's tax keys.", field="tax_key")
        whole = _parcel(tax_key)
        pieces = [piece.pk for piece in map(_parcel, into) if piece != whole]
        if not pieces:
            raise Refused("Enter at least one new tax key.", field="into")
        Parcel.objects.filter(pk__in=pieces, split_from=None).update(split_from=whole)
        set_tax_keys(case, [*(key for key in case.tax_keys if key != tax_key), *into], day_of(now))
        summary = f"Tax key {tax_key} split into {listed(into)}"
        record(case, "parcel_split", summary, actor=actor, now=now, shared=True)


def _parcel(tax_key: str) -> Parcel:
    return Parcel.objects.get_or_create(key=Parcel.normalize(tax_key), defaults={"tax_key": tax_key})[0]
