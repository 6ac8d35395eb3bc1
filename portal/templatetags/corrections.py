from django import template
from django.db.models import Model
from django.utils.html import format_html

from portal.shared.corrections.kinds import corrections
from portal.shared.rules import user_of

register = template.Library()


@register.simple_tag(takes_context=True)
def correct_this(context: template.RequestContext, row: Model, slug: str = "") -> str:
    """`slug` chooses among several corrections of one kind of record."""
    kind = corrections()[slug] if slug else next(each for each in corrections().values() if isinstance(row, each.model))
    user, can = user_of(context.request), getattr(context.request, "can", None)
    if not (can.do(kind.needs) and kind.is_offered(row, user) if can else kind.allows(row, user)):
        return ""
    link = '<a class="no-print" href="{}">Correct this<span class="visually-hidden">: {}</span></a>'
    return format_html(link, kind.path(row), kind.title(row))
