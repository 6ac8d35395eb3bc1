"""A lot's surfaces, asked the same way in the calculator, online and on the clerk's page."""

from decimal import Decimal
from typing import Any

from crispy_forms.layout import HTML, Div, Fieldset
from django import forms

from cases import parsing
from cases.law import law
from portal.shared.forms import fields
from portal.shared.forms.base import Form, folded
from reviews.answers import Answers, Surface
from reviews.kinds.shoreland import PLANS, countings

_SHOWN, _FOLDED = 3, 10


class _SquareFeet(fields.Number):
    keypad = "text"  # A number pad could not type “20 x 30”.

    def read(self, text: str) -> Decimal:
        return parsing.read_area(text)


def ask_surfaces(form: Form, answers: Answers) -> list[Any]:
    """Saving the page brings more blank rows, so there is no limit to how many can be listed."""
    shown, rows = max(len(answers.surfaces) + 1, _SHOWN), []
    for n in range(max(shown + _FOLDED, _rows_sent(form))):
        row = {
            f"surface_{n}_name": fields.Text("What is it?", limit=60, required=False),
            f"surface_{n}_sq_ft": _SquareFeet("Square feet", required=False),
            f"surface_{n}_plan": fields.one_of("New or old?", PLANS.items(), widget=forms.Select, required=False),
            f"surface_{n}_counts": fields.one_of(
                "Near the water?", countings().items(), widget=forms.Select, required=False
            ),
        }
        form.fields |= row
        form.expected.update(row)
        if n < len(answers.surfaces):
            form.initial |= {f"surface_{n}_{part}": value for part, value in answers.surfaces[n]}
        rows.append(Fieldset(f"Surface {n + 1}", Div(*row, css_class="side-by-side"), css_class="surface"))
    return [HTML('{% include "shoreland/surfaces_hint.html" %}'), *rows[:shown], folded("More surfaces", *rows[shown:])]


def first_surface(answers: Answers) -> Surface | None:
    """The new hard surface that we have already been told of, to start an empty list."""
    if answers.surfaces or not answers.new_impervious_sq_ft:
        return None
    return Surface(name=answers.title[:60], sq_ft=answers.new_impervious_sq_ft, plan="new")


def ask_existing_work(form: Form, answers: Answers) -> list[Any]:
    choices = [(key, entry.title) for key, entry in law().lists["existing_work"].items()]
    form.fields["existing_work"] = fields.one_of(
        "If older surfaces already put the lot over the limit, what will you do to them?",
        [("", "That is not my case"), *choices],
        required=False,
        initial=answers.existing_work,
    )
    form.expected.add("existing_work")
    return ["existing_work"]


def clean_shoreland(form: Form) -> None:
    """Gathers the rows into `surfaces`."""
    data = form.cleaned_data
    if data.get("lot_sq_ft") == 0:
        form.add_error("lot_sq_ft", "Enter an area above zero.")
    if "surface_0_name" not in form.fields:
        return
    data["surfaces"] = []
    for n in range(sum(name.endswith("_plan") and name.startswith("surface_") for name in form.fields)):
        row = {part: data.get(f"surface_{n}_{part}") for part in Surface.model_fields}
        if row["sq_ft"]:
            given = {part: value for part, value in row.items() if value}
            data["surfaces"].append(Surface.model_validate({"name": f"Surface {n + 1}", **given}))
        elif row["name"] and f"surface_{n}_sq_ft" in data:
            form.add_error(f"surface_{n}_sq_ft", f"Enter the area of “{row['name']}”.")


def _rows_sent(form: Form) -> int:
    return next(n for n in range(201) if n == 200 or f"surface_{n}_plan" not in form.data)
