from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from cases.law import law
from portal.help import manual
from portal.shared.rules import public


def _pages_of(part: str) -> list[manual.Page]:
    return [each for each in manual.pages(law()).values() if each.part == part]


@public
def contents(request: HttpRequest) -> HttpResponse:
    parts = {"for_applicants": _pages_of(manual.APPLICANTS), "for_staff": _pages_of(manual.OFFICE)}
    return render(request, "help/contents.html", {**parts, "in_help": True})


@public
def page(request: HttpRequest, part: str, name: str) -> HttpResponse:
    if not (found := manual.pages(law()).get(f"{part}/{name}")):
        raise Http404
    return render(request, "help/page.html", {"page": found, "others": _pages_of(part), "in_help": True})
