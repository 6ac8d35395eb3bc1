"""The print tray. Only what it has printed can be recorded as sent."""

from dataclasses import dataclass
from io import BytesIO

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from accounts.refusals import Refused
from cases import clock, files
from cases.access import DESK, not_own_case
from cases.formatting import count
from cases.models import Delivery
from cases.models.letters import READY
from office.jobs.long_pdfs import StackOfLetters
from office.letters import deliveries
from portal.shared.downloads import send_file, send_result
from portal.shared.forms import fields
from portal.shared.forms.base import Form, side_by_side
from portal.shared.parameters import whole_number
from portal.shared.rules import by, staff_view, user_of
from reviews.models import Application, Decision, InformationRequest, Submission
from reviews.services import out_of_order
from reviews.services.lapses import settle

MOST_AT_ONCE = 200
MOST_WHILE_WAITING = 10  # More are printed as a job. These take less time than starting one.


class SentForm(Form):
    how = fields.one_of(
        "How did they go?",
        deliveries.WAYS_ON_PAPER,
        initial=Delivery.How.MAILED,
    )
    on = fields.Day("On what day?", initial=clock.today)
    layout = [side_by_side("how", "on")]


def _ids(values: list[str]) -> list[int]:
    return [key for key in map(whole_number, values[:MOST_AT_ONCE]) if key]


@dataclass(frozen=True)
class Row:
    delivery: Delivery
    application: Application | None  # Whose clock it would stop.
    checked: bool
    possible_answer: Submission | None


@staff_view(DESK)
def tray(request: HttpRequest) -> HttpResponseBase:
    user, now = user_of(request), clock.now()
    # A decision that time has overtaken must leave the tray before anyone can print it.
    overtaken = Application.objects.past_due(clock.day_of(now)).values("case")
    stopping = deliveries.tray(user).filter(letter__stops_clock=True, letter__case__in=overtaken)
    for case in {each.letter.case for each in stopping}:
        settle(case, now)
    form, picked = SentForm(request), _ids(request.POST.getlist("delivery"))
    if request.method == "POST" and not picked:
        messages.error(request, "Check at least one letter.")
        return redirect(request.get_full_path())
    if "print" in request.POST:
        return _print(request, picked)
    if form.is_sent() and _record_sent(request, picked, form):
        return redirect("tray")
    waiting = deliveries.tray(user).defer(*deliveries.BULKY)
    context = {
        "form": form,
        "unprinted": _rows(request, waiting.exclude(state=Delivery.State.PRINTED), form),
        "printed": _rows(request, waiting.filter(state=Delivery.State.PRINTED), form),
        "outdated": deliveries.outdated_printouts(user).defer(*deliveries.BULKY),
    }
    return render(request, "letters/tray.html", context)


def _print(request: HttpRequest, picked: list[int]) -> HttpResponseBase:
    chosen = list(deliveries.tray(user_of(request)).filter(pk__in=picked))
    if not chosen:
        messages.error(request, "Those letters are no longer in the tray.")
        return redirect("tray")
    both_sides = "both_sides" in request.POST
    if len(chosen) > MOST_WHILE_WAITING:
        return send_result(request, StackOfLetters(user_of(request).pk, [each.pk for each in chosen], both_sides))
    run = deliveries.print_run(chosen, both_sides=both_sides, **by(request))
    for why in run.left_out:
        messages.error(request, f"Left out: {why}")
    if run.pdf is None:
        return redirect("tray")
    return send_file(BytesIO(run.pdf), f"Letters {clock.today()}.pdf", shown_as=files.PDF)


def _rows(request: HttpRequest, some: QuerySet[Delivery], form: Form) -> list[Row]:
    shown, wanted = list(some[:MOST_AT_ONCE]), _ids(request.GET.getlist("letter"))
    stopping = [
        each.letter for each in shown if each.is_addressee and each.letter.stops_clock and each.letter.is_waiting
    ]
    stopped_by = _applications_of([letter.pk for letter in stopping])
    picked = _ids(form.data.getlist("delivery"))
    return [
        Row(
            each,
            application := stopped_by.get(each.letter_id) if each.is_addressee else None,
            each.pk in picked if form.is_bound else not wanted or each.letter_id in wanted,
            out_of_order.possible_answer(each.letter) if application and each.state == Delivery.State.PRINTED else None,
        )
        for each in shown
    ]


def _applications_of(letters: list[int]) -> dict[int | None, Application]:
    """By the request or decision that would stop its clock."""
    return {
        each.letter_id: each.application
        for model in (InformationRequest, Decision)
        for each in model.objects.filter(letter__in=letters).select_related("application__period")
    }


def _record_sent(request: HttpRequest, picked: list[int], form: Form) -> bool:
    """Whether all were recorded. If not, the page must come back with the same letters checked."""
    recorded, all_went = 0, True
    for delivery in Delivery.objects.filter(not_own_case(user_of(request), "letter__case"), pk__in=picked):
        answered = {"yes": True, "no": False}.get(request.POST.get(f"answered-{delivery.pk}", ""))
        try:
            if delivery.state in READY and not delivery.printed_on:
                raise Refused("Nobody has printed it yet.")
            deliveries.record_sent(delivery, **form.cleaned_data, answered=answered, **by(request))
            recorded += 1
        except Refused as refusal:
            all_went = False
            messages.error(request, f"{delivery.letter.case.number}, “{delivery.letter.title}”: {refusal.message}")
    if recorded:
        messages.success(request, f"{count(recorded, 'letter')} recorded as sent.")
    return all_went
