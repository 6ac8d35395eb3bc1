"""Which cases a person may list. It is `cases.access`, asked of every case at once."""

from django.db.models import Prefetch, Q, QuerySet

from accounts.models import Role, User
from cases.access import not_own_case, places_of
from cases.models import Case, CaseParcel, Party


def office_cases(user: User) -> QuerySet[Case]:
    return Case.objects.filter(for_the_office(user))


def for_the_office(user: User, case: str = "") -> Q:
    """`case` leads to it from another row, as "case__" does from a permit."""
    if not user.holds(*Role):
        return Q(pk__in=[])
    return not_own_case(user, f"{case}pk") & Q(**{f"{case}opened_on__isnull": False})


def readable_cases(user: User) -> QuerySet[Case]:
    return Case.objects.filter(readable(user))


def readable(user: User, case: str = "") -> Q:
    """As staff or as a party."""
    own = Q() if user.holds(*Role) else Q(**{f"{case}pk__in": places_of(user).values("case")})
    return own & Q(**{f"{case}opened_on__isnull": False})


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
