"""Applicants' accounts: who is using how much, and turning one off."""

from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import urlencode

from accounts.models import Role, User
from cases import clock, quotas
from cases.access import ADMINISTRATOR
from cases.models import Invitation, Party
from office.accounts import applicants
from portal.shared.actions import Page, act
from portal.shared.forms.base import ReasonForm
from portal.shared.rules import by, staff_view

_SHOWN = 30
_WHO_READS = "Staff can read this, on their cases and in the settings history."


def _applicants() -> QuerySet[User]:
    return User.objects.filter(**{f"is_{role}": False for role in Role})


def _each(rows: QuerySet[Any], person: str, total: Count | Sum) -> Subquery:
    return Subquery(rows.filter(**{person: OuterRef("pk")}).order_by().values(person).annotate(n=total).values("n"))


@staff_view(ADMINISTRATOR)
def index(request: HttpRequest) -> HttpResponse:
    found, asked = _applicants(), request.GET.get("q", "").strip()[:200]
    for word in asked.split():
        found = found.filter(Q(name__icontains=word) | Q(email__icontains=word))
    places, cases = Party.objects.filter(ended_on=None), Count("case", distinct=True)
    order = F("unsent").desc(nulls_last=True) if (heaviest := "heaviest" in request.GET) else F("pk").desc()
    people = list(
        found.annotate(
            filed=_each(places.exclude(case__opened_on=None), "user", cases),
            drafts=_each(places.filter(case__opened_on=None), "user", cases),
            invited=_each(Invitation.objects.all(), "invited_by", Count("pk")),
            unsent=_each(quotas.unsent_uploads(clock.now()), "uploaded_by", Sum("size")),
        ).order_by(order, "-pk")[: _SHOWN + 1]
    )
    context = {"people": people[:_SHOWN], "more": len(people) > _SHOWN, "asked": asked, "heaviest": heaviest}
    return render(request, "settings/applicants.html", context)


@staff_view(ADMINISTRATOR)
def deactivate(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(_applicants(), pk=pk)
    intro = (
        f"{person.email} is signed out and cannot sign in, and the invitations that they sent stop working. Their "
        "cases and deadlines go on. Their letters go on paper, unless they have signed for email."
    )
    page = Page(f"Deactivate {person.name}?", "Deactivate", _list_with(person), intro, "Deactivated.", grave=True)
    form = ReasonForm(request, _WHO_READS)
    return act(request, page, form, lambda data: applicants.deactivate(person, **data, **by(request)))


@staff_view(ADMINISTRATOR)
def reactivate(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(_applicants(), pk=pk)
    intro = f"{person.email} can sign in again, and has the same cases as before."
    page = Page(f"Reactivate {person.name}?", "Reactivate", _list_with(person), intro, "Reactivated.")
    form = ReasonForm(request, _WHO_READS)
    return act(request, page, form, lambda data: applicants.reactivate(person, **data, **by(request)))


def _list_with(person: User) -> str:
    return f"{reverse('settings_applicants')}?{urlencode({'q': person.email[:80]})}"
