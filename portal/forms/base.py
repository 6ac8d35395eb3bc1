from collections.abc import Mapping, Sequence
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div, Layout, LayoutObject
from django import forms
from django.forms.utils import ErrorDict
from django.http import HttpRequest, QueryDict

from accounts.refusals import NeedsConfirmation, Refused
from cases.models import Case
from portal import rescue
from portal.forms.attachments import BoundAttachments
from portal.forms.fields import LongText

HOLDER_READS = "The permit holder can read this."


class Form(forms.Form):
    """Binds itself: to what was posted, else to what was rescued or `typed` earlier, else to `initial`."""

    layout: Sequence[str | LayoutObject] = ()
    use_required_attribute = False  # The browser's bubbles vanish; the error summary stays.
    data: QueryDict
    initial: dict[str, Any]

    def __init__(
        self,
        request: HttpRequest,
        *,
        case: Case | None = None,
        initial: Mapping[str, Any] | None = None,
        typed: Mapping[str, list[str]] | None = None,
    ) -> None:
        self.request, self.case, self.warning = request, case, ""
        self.expected: set[str] = set()  # Not enforced by the field itself, yet not to be labeled optional.
        posted = request.method == "POST"
        data = request.POST.copy() if posted else rescue.hand_back(request) or (typed and rescue.as_form_data(typed))
        super().__init__(data if posted else data or None, initial=dict(initial or {}), label_suffix="")
        if not posted:
            self._errors = ErrorDict()  # Nobody has asked to send it yet.

    @property
    def helper(self) -> FormHelper:
        helper = FormHelper()
        helper.form_tag, helper.disable_csrf, helper.render_unmentioned_fields = False, True, False
        helper.layout = Layout(*(self.layout or self.fields))
        return helper

    @property
    def confirmed(self) -> bool:
        return "confirmed" in self.data

    def is_sent(self) -> bool:
        """Posted and valid."""
        return self.request.method == "POST" and self.is_valid()

    def refuse(self, refusal: Refused) -> None:
        if isinstance(refusal, NeedsConfirmation):
            self.warning = refusal.message
        else:
            self.add_error(refusal.field if refusal.field in self.fields else None, refusal.message)

    def _clean_fields(self) -> None:
        attachments = [field for field in self if isinstance(field, BoundAttachments)]
        refusals = {field.name: field.receive() for field in attachments}
        for bound in self:
            bound.field.error_messages["required"] = _when_missing(bound)
        super()._clean_fields()  # type: ignore[misc]
        for field in attachments:
            if refusals[field.name]:
                self.errors.pop(field.name, None)
                self.add_error(field.name, forms.ValidationError(refusals[field.name]))
            elif field.name in self.cleaned_data:
                self.cleaned_data[field.name] = field.documents


def _when_missing(bound: forms.BoundField) -> str:
    if isinstance(bound, BoundAttachments):
        return "Attach a file."
    if isinstance(bound.field, forms.BooleanField):
        return "Check this box to go on."
    return "Choose an answer." if isinstance(bound.field, forms.ChoiceField) else "Fill this in."


def side_by_side(*names: str) -> Div:
    return Div(*names, css_class="side-by-side")


def folded(summary: str, *parts: str | LayoutObject) -> Layout:
    """Questions that most people can skip. The page unfolds them if one has an answer or an error."""
    return Layout(
        HTML(f'<details class="fold" data-opens-when-filled><summary>{summary}</summary>'), *parts, HTML("</details>")
    )


def only_when(name: str, values: Sequence[str], *parts: str | LayoutObject) -> Div:
    """Shown only for some answers to another question. Without scripts it always shows."""
    return Div(*parts, data_when=name, data_is=" ".join(values))


class Confirm(Form):
    """Nothing to fill in: the page only asks whether to go ahead."""


class ReasonForm(Form):
    """Asks only why. The hint says who will read it."""

    def __init__(self, request: HttpRequest, hint: str = "", *, case: Case | None = None) -> None:
        super().__init__(request, case=case)
        self.fields["reason"] = LongText("Reason", hint, rows=3)
