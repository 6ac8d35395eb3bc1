from django import template

from cases.models import Case, Parcel
from cases.services.maps import pin_of
from portal.finding.paging import Paged

register = template.Library()

register.filter("total", Paged.total)


@register.filter
def land(case: Case) -> list[Parcel]:
    return [each.parcel for each in case.parcels.filter(removed_on=None).select_related("parcel").order_by("pk")]


@register.filter
def pin(case: Case) -> str:
    return str(pin_of(case.number) or "")
