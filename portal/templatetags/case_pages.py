from typing import Any

from django import template

from portal.applications.related import application_links, application_notes
from portal.cases.header import people_on
from portal.cases.tabs import tabs_of
from portal.shared.cards import cards_for

register = template.Library()

register.simple_tag(application_links)
register.simple_tag(application_notes)

_MOST_PEOPLE = 4


@register.inclusion_tag("cases/header.html", takes_context=True)
def case_header(
    context: template.RequestContext, tab: str, record: Any = None, *, back: str = "", is_title: bool = False
) -> dict[str, Any]:
    """A page that has its own `h1` gets only a link `back` if the case is not filed, or is not this reader's to see."""
    request, case, can = context.request, context.get("case"), context.get("can")
    if not (case and can and (can.staff or can.party) and (case.opened_on or is_title)):
        return {"case": case, "to": back}
    cards, people = cards_for(request, case, can.staff), people_on(case)
    return {
        "request": request,
        "case": case,
        "is_title": is_title,
        "headline": cards.headline,
        "names_item": len(cards.standing.shown) > 1,
        "step": cards.next_step,
        "more_steps": len(cards.steps[1:]),
        "people": people[:_MOST_PEOPLE],
        "more_people": len(people[_MOST_PEOPLE:]),
        "tabs": tabs_of(case, cards.standing, can, tab, record),
    }
