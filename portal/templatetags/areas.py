from typing import Any

from django import template

from portal.areas import gather

register = template.Library()


@register.simple_tag
def from_areas(part: str, *arguments: Any) -> list[Any]:
    return gather(part, *arguments)
