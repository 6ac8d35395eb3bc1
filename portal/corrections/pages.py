"""The one page that corrects any record, and the list of a case's records that leads to it."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from cases import clock
from cases.access import ANYONE_ON_CASE, STAFF, is_party
from cases.models import Case
from office.corrections.rules import correcting, how_it_stands
from portal.shared.actions import Page, act
from portal.shared.corrections.kinds import Correction, corrections
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, signed_in, user_of


@about(Case, STAFF)
def records(request: HttpRequest, case: Case) -> HttpResponse:
    user = user_of(request)
    rows = [
        (kind.title(row), kind.path(row))
        for kind in corrections().values()
        if kind.needs.allows(user, case)
        for row in kind.on_case(case)
        if kind.is_offered(row, user)
    ]
    return render(request, "corrections/records.html", {"case": case, "rows": rows})


@edits
@signed_in
def correct(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    kind, row, case = _find(request, slug, pk)
    editing = None if kind.mistake and "mistake" in request.GET else kind.form(request, row)
    form = _with_reason(editing or Confirm(request), case)

    def service(data: dict[str, Any]) -> None:
        why = {"reason": data.pop("reason"), "confirmed": form.confirmed, "by": by(request)}
        with correcting(case, clock.now()):
            if editing:
                kind.apply(row, data, **why)
            else:
                kind.strike(row, **why)

    staff = not (case and is_party(user_of(request), case))
    page = Page(
        "Correct this" if editing else "Entered by mistake",
        "Make the correction",
        kind.back(row),
        "The old value, your name and the reason stay on record." if editing else kind.mistake,
        "Corrected.",
        preview=True,
        grave=not editing,
        template="corrections/correct.html",
        context={"record": kind.title(row), "may_strike": bool(editing and kind.mistake)},
        watch=lambda: how_it_stands(case, clock.now(), for_staff=staff) if case else [],
    )
    return act(request, page, form, service)


def _find(request: HttpRequest, slug: str, pk: int) -> tuple[Correction[Any], Any, Case | None]:
    if not (kind := corrections().get(slug)):
        raise Http404
    row, user = get_object_or_404(kind.model, pk=pk), user_of(request)
    case = kind.case_of(row)
    if not (ANYONE_ON_CASE.allows(user, case) if case else user.roles) or not kind.is_offered(row, user):
        raise Http404
    if not kind.allows(row, user):
        raise PermissionDenied(f"Only {kind.needs.described} can correct this.")
    return kind, row, case


def _with_reason(form: Form, case: Case | None) -> Form:
    form.case = case
    form.fields["reason"] = fields.LongText("Why?", "People on the case may read this.", rows=2)
    form.layout = [*form.layout, "reason"] if form.layout else ()
    return form
