"""Applying to dredge or repair a pond, online or on paper, starting from its record."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from cases.access import DESK
from cases.law import law
from cases.models import Party
from office.bmps import own_case
from permits.models.bmps import Practice
from portal.applications.paper import PaperForm
from portal.applications.starting import StartForm, way_in
from portal.shared.actions import Page, act
from portal.shared.rules import about, by, signed_in
from reviews.answers import Answers, Person


@signed_in
def apply(request: HttpRequest, number: str) -> HttpResponse:
    """Open to anyone signed in, since a later owner is not on the case. The notices give this address."""
    practice = get_object_or_404(Practice.objects.in_service(), number=number)
    form = StartForm(request)
    del form.fields["kind"]

    def start(data: dict[str, Any]) -> str:
        return way_in(request, own_case.start_repair(practice, role=Party.Role(data["role"]), **by(request)))

    intro = (
        f"Work on an existing practice needs a stormwater permit ({law().cite('bmp_maintenance')}). "
        f"The application starts from our record of this one. Its location: {practice.location}."
    )
    return act(request, Page(f"Apply to dredge or repair {practice}", "Start", reverse("my_cases"), intro), form, start)


@about(Practice, DESK)
def apply_on_paper(request: HttpRequest, practice: Practice) -> HttpResponse:
    practice = get_object_or_404(Practice.objects.in_service(), pk=practice.pk)
    who = practice.responsible
    assert who
    owner = Person(name=who.name, address=who.address, phone=who.phone)
    known = Answers().changed({**own_case.repair_answers(practice), "owner": owner})
    form = PaperForm(request, known)

    def file_it(data: dict[str, Any]) -> str:
        application = form.file()
        own_case.link_repair(practice, application.case, **by(request))
        return application.get_absolute_url()

    title, intro = f"Enter a paper application for {practice}", "It gets a case of its own, linked to this record."
    page = Page(title, "Record the filing", practice.get_absolute_url(), intro, template="applications/paper.html")
    return act(request, page, form, file_it)
