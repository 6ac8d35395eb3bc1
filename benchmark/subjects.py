"""The pages that are measured, who opens each, and what it must show."""

from dataclasses import dataclass

from django.db.models import Count
from django.urls import reverse

from accounts.models import User
from cases.models import Case
from demo.people import user_for
from reviews.models import Application


@dataclass(frozen=True)
class Page:
    name: str
    user: User | None
    path: str
    shows: str
    times_baseline: float = 0.5
    is_search: bool = False  # A larger office has more matches, so a search may grow more.


def baseline() -> Page:
    return Page("Baseline", user_for("clerk"), "/baseline/reviews/application/", "field-received_on")


def fullest_case() -> Case:
    """Call it while the office holds only the specimens."""
    return Case.objects.annotate(size=Count("events")).latest("size", "pk")


def records() -> list[Page]:
    """The fullest of each kind. Call it while the office holds only the specimens."""
    reviewer, applicant = user_for("reviewer"), user_for("applicant")
    case = fullest_case()
    review = Application.objects.filter(state="in_review").annotate(size=Count("comments")).latest("size", "pk")
    draft = Application.objects.filter(state="draft", case__parties__user=applicant).earliest("pk")
    return [
        Page("Case page", reviewer, case.get_absolute_url(), case.number, 1),
        Page("Review page", reviewer, review.get_absolute_url(), "Checklist", 2),
        Page("Form step, the site", applicant, reverse("step", args=[draft.pk, "site"]), 'name="address"', 2),
        Page("Form step, documents", applicant, reverse("step", args=[draft.pk, "documents"]), 'type="file"', 2),
    ]


def lists() -> list[Page]:
    clerk, a_case, a_permit = user_for("clerk"), 'href="/cases/SW-', 'href="/permits/SW-'
    cases, permits, register, enforcement = map(reverse, ("all_cases", "all_permits", "register", "enforcement"))
    owned = Case.objects.filter(title="Specimen 91").get()
    searches = {
        "a name": f"{cases}?q=kowalski",
        "an address": f"{cases}?q=418+heron+ln",
        "a tax key": f"{cases}?q={owned.tax_keys[0].split()[-1]}",
        "a pasted address": f"{cases}?q=418+Heron+Lane,+Merton,+WI+53056",
        "a misspelled name": f"{cases}?q=kowalsky",
        "a common word": f"{cases}?q=road",
        "permits": f"{permits}?q=brandt",
        "the register": f"{register}?q=heron",
    }
    return [
        *(Page(f"Today, {role}", user_for(role), "/", "SW-") for role in ("reviewer", "clerk", "inspector")),
        Page("Cases", clerk, cases, a_case),
        Page("Cases, page 10", clerk, f"{cases}?page=10", a_case),
        Page("Cases by landowner", clerk, f"{cases}?sort=owner", a_case),
        Page("Cases by status", clerk, f"{cases}?sort=status", a_case),
        Page("Cases in review", clerk, f"{cases}?status=in_review", a_case),
        Page("Cases terminated", clerk, f"{cases}?status=terminated", a_case),
        Page("Permits", clerk, permits, a_permit),
        Page("Permits in force", clerk, f"{permits}?status=active", a_permit),
        Page("Sites under construction", clerk, reverse("sites"), a_case),
        Page("Ponds", clerk, reverse("practices"), 'href="/practices/BMP-'),
        Page("Assurances held", clerk, reverse("assurances_held"), a_case),
        Page("Enforcement, open", clerk, enforcement, 'href="/violations/V-'),
        Page("Enforcement, dealt with", clerk, f"{enforcement}?closed", 'href="/violations/V-'),
        Page("Print tray", clerk, reverse("tray"), 'name="delivery"'),
        Page("Public register", None, register, "-P1"),
        Page("API, cases", clerk, "/api/v1/cases", '"SW-'),
        Page("API, permits", clerk, "/api/v1/permits", '"SW-'),
        Page("Map", clerk, reverse("map"), 'id="pins"', times_baseline=1),
        *(Page(f"Search, {what}", clerk, path, "SW-20", 1, is_search=True) for what, path in searches.items()),
    ]


def reports() -> list[Page]:
    titles = {"board": "Monthly report to the Board", "ms4": "Figures for the MS4 annual report"}
    return [Page(title, user_for("clerk"), f"{reverse('reports')}{key}/", title) for key, title in titles.items()]
