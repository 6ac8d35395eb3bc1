"""“Do I need a permit?”: two pages of questions, and an answer that starts the application."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from crispy_forms.layout import Fieldset
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import rate_limits
from accounts.refusals import Refused
from cases import clock
from cases.law import law
from cases.models import Office, Party
from ordinance.review import Kind
from ordinance.screening import Need, Screening, screen
from ordinance.submittals import scope_of
from portal.applications.starting import StartForm, start_from_screening
from portal.shared import screened
from portal.shared.forms import fields
from portal.shared.forms.answers import AnswersForm
from portal.shared.forms.base import folded
from portal.shared.rules import public
from portal.shared.throttle import limited
from reviews.answers import Answers
from reviews.kinds import KINDS
from reviews.slips import more_paved_than_disturbed


def _work(form: AnswersForm, answers: Answers) -> None:
    form.ask(answers, required=["title", "activity"])
    form.fields["title"].label = "What is the project?"
    form.fields["title"].help_text = "A few words, like “Pole barn” or “Patio”."
    form.fields["lot_position"] = fields.one_of(
        "Is the lot near a lake, river or stream?",
        [
            ("riparian", "Yes, it touches the water"),
            ("within", f"Yes, all of it is within {law().figures['shoreland_reach']}"),
            ("outside", "No, or only part of it is that close"),
        ],
        initial=answers.lot_position,
    )


def _size(form: AnswersForm, answers: Answers) -> None:
    earth = ["linear_ft", "open_cut_ft", "excavation_cu_yd", "fill_cu_yd"]
    hard, flags = ["built_since_1998_sq_ft", "other_impervious_sq_ft"], ["bmp_maintenance", "publicly_funded"]
    form.ask(answers, required=["disturbed_sq_ft", "new_impervious_sq_ft", "land_division"])
    form.ask(answers, optional=[*earth, *hard, "new_road", *flags])
    # Near water any hard surface at all changes the answer, so that box cannot be passed over.
    form.fields["new_impervious_sq_ft"].required = answers.is_near_water
    form.fields["new_impervious_sq_ft"].help_text += " Enter 0 if none."
    form.expected.add("new_impervious_sq_ft")
    near_water = []
    if answers.is_near_water:
        label = "I will rebuild, replace or move a roof, patio, deck, walk or drive"
        form.fields["rebuilds_surface"] = fields.check(label, initial=answers.rebuilds_surface)
        near_water = ["rebuilds_surface"]
    rarer = Fieldset(
        "Open any that apply",
        folded("A trench, pipe or ditch, or deep digging or fill", *earth),
        folded(f"Other hard surface, planned or built since {law().impervious_baseline.year}", *hard),
        folded("New lots or a new road", "land_division", "new_road"),
        folded("Work on a stormwater pond, or public money", *flags),
    )
    form.layout = ["disturbed_sq_ft", "new_impervious_sq_ft", *near_water, rarer]


@dataclass(frozen=True)
class Topic:
    number: int
    title: str
    ask: Callable[[AnswersForm, Answers], None]


_WORK, _SIZE = Topic(1, "Your project", _work), Topic(2, "Its size", _size)
# The last four were pages of their own, and people may have kept their addresses.
TOPICS = {"work": _WORK, **dict.fromkeys(("ground", "digging", "surfaces", "lots", "other"), _SIZE)}


def _size_matters(answers: Answers) -> bool:
    return answers.is_near_water or not all(each.exempt for each in screen(answers.project(), law()).findings.values())


@public
@limited(rate_limits.CALCULATIONS)
def question(request: HttpRequest, key: str = "work") -> HttpResponse:
    if not (topic := TOPICS.get(key)):
        raise Http404
    form = AnswersForm(request)
    answers = form.known = screened.answers(request)
    topic.ask(form, answers)
    if form.is_sent():
        screened.keep(request, form.changes(answers))
        if topic is _WORK and _size_matters(screened.answers(request)):
            return redirect("screening_topic", "ground")
        return redirect("screening_answer")
    back = reverse("home" if topic is _WORK else "screening")
    return render(request, "applications/screening_question.html", {"topic": topic, "form": form, "back": back})


def _headline(found: Screening, *, shoreland: bool, decides_shoreland: bool) -> str:
    if found.permit_required:
        also = " and a shoreland permit" if decides_shoreland else ", and may need a shoreland permit"
        return f"You need a stormwater permit{also if shoreland else ''}"
    if shoreland:
        return "You need a shoreland permit" if decides_shoreland else "You may need a shoreland permit"
    if found.needs(Need.PRELIMINARY_LETTER) or found.needs(Need.CERTIFICATION):
        return "You need no permit, but you do need a review"
    return "You do not need a stormwater permit"


def _applications(answers: Answers, found: Screening, *, shoreland: bool) -> list[dict[str, Any]]:
    project, listed = answers.project(), []
    needed = {
        Kind.PRELIMINARY_LETTER: found.needs(Need.PRELIMINARY_LETTER),
        Kind.PERMIT: found.permit_required,
        Kind.CERTIFICATION: found.needs(Need.CERTIFICATION),
        Kind.SHORELAND: shoreland,
    }
    for kind in (KINDS[key] for key in needed if needed[key]):
        scope = scope_of(kind.key, project, found, law())
        listed.append(
            {
                "kind": kind,
                "scope": scope,
                "review": kind.review_length(project) if kind.has_legal_clock else None,
                "fee": kind.fee(scope, clock.today()),
                "documents": [each.entry for each in kind.submittals(scope) if each.required],
            }
        )
    return listed


def _apply(request: HttpRequest, kind: Kind, role: Party.Role) -> str:
    if request.user.is_authenticated:
        return start_from_screening(request, kind, role)
    request.session[screened.CHOICE] = {"kind": kind.value, "role": role.value}
    afterward = urlencode({"next": f"{reverse('start')}?screened&kind={kind}"})
    return f"{reverse('account_signup')}?{afterward}"


@public
def answer(request: HttpRequest) -> HttpResponse:
    answers = screened.answers(request)
    if not (answers.title and answers.lot_position):
        return redirect("screening")
    unasked = answers.is_near_water and answers.new_impervious_sq_ft is None
    if _size_matters(answers) and (answers.disturbed_sq_ft is None or unasked or more_paved_than_disturbed(answers)):
        return redirect("screening_topic", "ground")
    found, shoreland, decides = (
        screen(answers.project(), law()),
        answers.is_shoreland_work,
        Office.load().administers_shoreland,
    )
    applications = _applications(answers, found, shoreland=shoreland and decides)
    kinds = [each["scope"].kind for each in applications]
    form = StartForm(request, initial={"kind": kinds and kinds[0]})
    if len(kinds) > 1:
        choices = [(kind, KINDS[kind].label) for kind in kinds]
        form.fields["kind"] = fields.one_of("Which one first?", choices, "You can add the rest to the same case later.")
    else:
        del form.fields["kind"]
    if kinds and form.is_sent():
        data = form.cleaned_data
        try:
            return redirect(_apply(request, Kind(data.get("kind", kinds[0])), Party.Role(data["role"])))
        except Refused as refusal:
            form.refuse(refusal)
    context = {
        "headline": _headline(found, shoreland=shoreland, decides_shoreland=decides),
        "answers": answers,
        "screening": found,
        "applications": applications,
        "form": form if kinds else None,
    }
    return render(request, "applications/screening_answer.html", context)
