"""“Do I need a permit?”, one topic a page. The answers stay in the visitor's session."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from pydantic_core import to_jsonable_python

from accounts import rate_limits
from cases import clock, fees
from cases.law import law
from ordinance.project import Project
from ordinance.review import Kind, review_length
from ordinance.screening import Need, screen
from ordinance.submittals import scope_of, submittals_for
from portal.forms.answers import AnswersForm
from portal.rules import public
from portal.throttle import limited
from reviews.answers import Answers
from reviews.slips import more_paved_than_disturbed

ANSWERS_KEY = "screening"


@dataclass(frozen=True)
class Topic:
    key: str
    title: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    intro: str = ""


_BLANK_IF_NONE = "Leave blank any that do not apply. Estimates are fine."
TOPICS = (
    Topic("work", "The kind of work", required=("activity",)),
    Topic("ground", "The ground", required=("disturbed_sq_ft",)),
    Topic("digging", "Digging and filling", (), ("excavation_cu_yd", "fill_cu_yd", "linear_ft"), _BLANK_IF_NONE),
    Topic(
        "surfaces",
        "Hard surfaces",
        optional=("new_impervious_sq_ft", "built_since_1998_sq_ft", "other_impervious_sq_ft"),
        intro=_BLANK_IF_NONE,
    ),
    Topic("lots", "Lots and roads", required=("land_division",), optional=("new_road",)),
    Topic(
        "other",
        "Ponds and funding",
        (),
        ("bmp_maintenance", "publicly_funded"),
        "Check any that are true. For most projects, neither is.",
    ),
)


def _exempt_from_all(project: Project) -> bool:
    return all(finding.exempt for finding in screen(project, law()).findings.values())


@public
@limited(rate_limits.CALCULATIONS)
def question(request: HttpRequest, key: str = TOPICS[0].key) -> HttpResponse:
    number = next((n for n, topic in enumerate(TOPICS) if topic.key == key), None)
    if number is None:
        raise Http404
    topic, given = TOPICS[number], request.session.get(ANSWERS_KEY, {})
    answers = Answers().changed(given)
    form = AnswersForm(request)
    form.known = answers
    form.ask(answers, required=topic.required, optional=topic.optional)
    if form.is_sent():
        given = request.session[ANSWERS_KEY] = {**given, **to_jsonable_python(form.changes(answers))}
        if number + 1 == len(TOPICS) or _exempt_from_all(Answers().changed(given).project()):
            return redirect("screening_answer")
        return redirect("screening_topic", TOPICS[number + 1].key)
    back = reverse("screening_topic", args=[TOPICS[number - 1].key]) if number else reverse("home")
    context = {"topic": topic, "form": form, "back": back, "number": number + 1, "of": len(TOPICS)}
    return render(request, "public/question.html", context)


@public
def answer(request: HttpRequest) -> HttpResponse:
    given = request.session.get(ANSWERS_KEY, {})
    project = Answers().changed(given).project()
    if not _exempt_from_all(project):
        for topic in TOPICS:
            if any(name not in given for name in (*topic.required, *topic.optional)):
                return redirect("screening_topic", topic.key)
        if more_paved_than_disturbed(Answers().changed(given)):
            return redirect("screening_topic", "surfaces")
    found = screen(project, law())
    needed = {
        Kind.PRELIMINARY_LETTER: found.needs(Need.PRELIMINARY_LETTER),
        Kind.PERMIT: found.permit_required,
        Kind.CERTIFICATION: found.needs(Need.CERTIFICATION),
    }
    scopes = [scope_of(kind, project, found, law()) for kind in needed if needed[kind]]
    applications = [
        {
            "scope": scope,
            "review": review_length(scope.kind, project, law()),
            "fee": fees.quote(scope, clock.today()),
            "documents": [each.entry for each in submittals_for(scope, law()) if each.required],
        }
        for scope in scopes
    ]
    return render(request, "public/answer.html", {"screening": found, "applications": applications})
