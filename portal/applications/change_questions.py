"""What a holder is asked for each kind of change, when applying and when answering our request."""

from typing import Any

from crispy_forms.layout import Fieldset

from ordinance.review import Kind
from portal.shared.forms import fields
from portal.shared.forms.answers import AnswersForm, person
from portal.shared.forms.base import folded
from reviews.answers import Answers

_WHAT = {
    Kind.AMENDMENT: ("What should change, and why?", "For example: rain held up the grading, and we need until fall."),
    Kind.PLAN_CHANGE: ("What will differ from the approved plans, and why?", ""),
    Kind.TRANSFER: ("How and when is the land changing hands?", "For example: sold, closing on May 3."),
    Kind.PARTIAL_RELEASE: ("Which parts of the work are finished?", ""),
}


def ask_change(form: AnswersForm, kind: Kind, answers: Answers) -> list[Any]:
    """Adds the questions, and returns their layout."""
    form.fields["change"] = fields.LongText(*_WHAT[kind], rows=3, initial=answers.change)
    if kind is Kind.AMENDMENT:
        hint = "Leave it blank if you need no more time. Month/day/year."
        form.fields["requested_expiry"] = fields.Day(
            "New expiry date", hint, required=False, initial=answers.requested_expiry
        )
        return ["requested_expiry", "change"]
    if kind is Kind.PARTIAL_RELEASE:
        form.fields["release_cents"] = fields.Money("Amount to release", initial=answers.release_cents)
        return ["release_cents", "change"]
    if kind is Kind.TRANSFER:
        required = ["new_owner_name", "new_owner_address", "new_owner_phone"]
        everyone = [*person("new_owner"), *person("new_contractor"), *person("new_engineer")]
        form.ask(answers, required=required, optional=[name for name in everyone if name not in required])
        return [
            "change",
            Fieldset("The new landowner", *person("new_owner")),
            folded("Their erosion control installer (needed before we can approve)", *person("new_contractor")),
            folded("Their project engineer (needed unless waived)", *person("new_engineer")),
        ]
    return ["change"]
