from django import template

from cases.models import Case
from cases.services.maps import pin_of
from portal.shared.lists.paging import Paged

register = template.Library()

register.filter("total", Paged.total)


@register.filter
def pin(case: Case) -> str:
    return str(pin_of(case.number) or "")
