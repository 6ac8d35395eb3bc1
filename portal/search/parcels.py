"""A parcel's page: all that has happened on it, on the land it was cut from, and on the lots cut from it."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from cases import clock
from cases.access import STAFF
from cases.models import Audience, CaseParcel, Event, Parcel
from office.standing.reading import Lists
from portal.search.case_list import case_rows, ready_to_list
from portal.shared.lists.paging import page_of
from portal.shared.lists.visible import office_cases
from portal.shared.rules import staff_view, user_of


def _reached(start: int, steps: Mapping[int, list[int]]) -> list[int]:
    """Nearest first. A split entered backward can make a loop, so nothing is visited twice."""
    found = [start]
    for each in found:
        found += [other for other in steps[each] if other not in found]
    return found[1:]


def lineage(parcel: Parcel) -> tuple[list[Parcel], list[Parcel]]:
    """The parcels that it came from, and those that came from it."""
    wholes, pieces = defaultdict(list), defaultdict(list)
    # SQLite uses the index for a range, but not for "is not null".
    for _, piece, whole in sorted(Parcel.objects.filter(split_from__gt=0).values_list("key", "pk", "split_from")):
        wholes[piece].append(whole)
        pieces[whole].append(piece)
    before, after = _reached(parcel.pk, wholes), _reached(parcel.pk, pieces)
    parcels = Parcel.objects.select_related("split_from").in_bulk([*before, *after])
    return [parcels[pk] for pk in before], [parcels[pk] for pk in after]


@staff_view(STAFF)
def parcel(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Parcel, pk=pk)
    before, after = lineage(found)
    links = CaseParcel.objects.filter(parcel__in=[found, *before, *after])
    cases = office_cases(user_of(request)).filter(pk__in=links.values("case"))
    theirs = Prefetch("parcels", links.select_related("parcel").order_by("pk"), to_attr="links")
    listed = list(ready_to_list(cases).prefetch_related("permits", "practices", theirs).order_by("-opened_on", "-pk"))
    if not listed:
        raise Http404
    rows = case_rows(listed, Lists(clock.now()))
    events = Event.objects.filter(case__in=listed, audience__in=[Audience.EVERYONE, Audience.STAFF])
    shown = Event.objects.select_related("case", "actor").prefetch_related("documents")
    history = page_of(request, [events.reverse()], shown=shown)
    context = {"parcel": found, "before": before, "after": after, "rows": rows, "history": history}
    return render(request, "search/parcel.html", context)
