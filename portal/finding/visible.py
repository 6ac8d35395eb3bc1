"""Which cases a person may list. It is `cases.access`, asked of every case at once."""

from django.db.models import Prefetch, Q, QuerySet

from accounts.models import Role, User
from cases.access import not_own_case, places_of
from cases.models import Case, CaseParcel, Party


def office_cases(user: User) -> QuerySet[Case]:
    if not user.holds(*Role):
        return Case.objects.none()
    return Case.objects.filter(not_own_case(user, "pk")).exclude(opened_on=None)


def readable_cases(user: User) -> QuerySet[Case]:
    """As staff or as a party."""
    own = Q() if user.holds(*Role) else Q(pk__in=places_of(user).values("case"))
    return Case.objects.filter(own).exclude(opened_on=None)


def with_land(case: str = "") -> Prefetch:
    """Sets `land` on each case, which `tax_keys_of` reads."""
    current = CaseParcel.objects.filter(removed_on=None).select_related("parcel").order_by("pk")
    return Prefetch(f"{case}parcels", current, to_attr="land")


def with_owner(case: str = "") -> Prefetch:
    """Sets `owners` on each case, which `owner_of` reads."""
    return Prefetch(f"{case}parties", Party.objects.filter(role=Party.Role.OWNER, ended_on=None), to_attr="owners")


def tax_keys_of(case: Case) -> list[str]:
    return [each.parcel.tax_key for each in case.land]  # type: ignore[attr-defined]


def owner_of(case: Case) -> str:
    return next(map(str, case.owners), "")  # type: ignore[attr-defined]
