import re
import secrets
from datetime import date
from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.forms import BaseForm
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from cases import formatting
from cases.law import law
from ordinance.law import figure_text

register = template.Library()

register.filter("dollars", formatting.dollars)
register.filter("count", formatting.count)
register.filter("figure", figure_text)
register.filter("sentence", formatting.sentence)
register.filter("moment", formatting.date_and_time)
register.simple_tag(secrets.token_hex, name="one_time_value")

# The color only repeats the word, which must stand alone on a photocopy.
_TONES = {
    "good": "approved active met sent done",
    "busy": "in_review submitted answered",
    "wait": "waiting to_print todo deemed_approved lapsed expired",
    "bad": "disapproved revoked not_met failed",
}
_TONE_OF = {status: tone for tone, statuses in _TONES.items() for status in (tone, *statuses.split())}


@register.filter
def day(value: date | None) -> str:
    return formatting.long_date(value) if value else ""


@register.filter
def area(sq_ft: Decimal) -> str:
    return formatting.area(sq_ft)


@register.simple_tag
def cite(name: str) -> str:
    return law().cite(name)


@register.simple_tag
def upload_limit() -> int:
    return settings.UPLOAD_LIMIT_MB


@register.simple_tag
def tag(status: str, label: str) -> str:
    return format_html('<span class="tag tag-{}">{}</span>', _TONE_OF.get(status, "plain"), label)


@register.inclusion_tag("shared/parts/error_summary.html")
def error_summary(form: BaseForm) -> dict[str, Any]:
    problems = [(None, error) for error in form.non_field_errors()]
    return {
        "problems": [*problems, *((field, error) for field in form for error in field.errors)],
        "clashes": getattr(form, "clashes", {}).values(),
    }


@register.inclusion_tag("shared/parts/nav_link.html", takes_context=True)
def nav_link(context: template.RequestContext, label: str, name: str, *args: object, number: int = 0) -> dict[str, Any]:
    url = reverse(name, args=args)
    return {"url": url, "label": label, "number": number, "current": context.request.path == url}


@register.filter
def with_own_links(text: str, address: str) -> str:
    """Makes links of this portal's addresses alone: one that a user typed stays text."""
    own = re.compile(rf"{re.escape(escape(address))}/[\w/-]+")
    return mark_safe(own.sub(r'<a href="\g<0>">\g<0></a>', escape(text)))
