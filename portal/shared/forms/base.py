from collections.abc import Mapping, Sequence
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div, Layout, LayoutObject
from django import forms
from django.forms.utils import ErrorDict
from django.http import HttpRequest, QueryDict

from accounts.refusals import NeedsConfirmation, Refused
from cases.models import Case
from portal.shared import unsent_forms
from portal.shared.forms import boxes
from portal.shared.forms.attachments import BoundAttachments
from portal.shared.forms.fields import LongText
from portal.shared.forms.merging import SHOWN, Clash, Keep, Mark, Shown, carried

HOLDER_READS = "The permit holder can read this."
_CLASH = "This was changed while you had the page open. Your answer is in the box: keep it or change it, and try again."


class Form(forms.Form):
    """Binds itself: to what was posted, else to what was rescued or `typed` earlier, else to `initial`.

    In a view that `edits`, those last two are the record's values, and what is posted is merged with them.
    """

    merges = False
    layout: Sequence[str | LayoutObject] = ()
    use_required_attribute = False  # The browser's bubbles vanish; the error summary stays.
    data: QueryDict
    initial: dict[str, Any]
    _shown: Shown | None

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
        data = (
            request.POST.copy()
            if posted
            else unsent_forms.hand_back(request) or (typed and unsent_forms.as_form_data(typed))
        )
        self.merges = self.merges or hasattr(request, "edits")
        self.clashes: dict[str, Clash] = {}
        self.caught_up: list[str] = []  # The labels of what others changed and this user did not.
        self._typed, self._shown = typed, None
        self._sent: dict[str, Mark] = {}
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

    @property
    def shown(self) -> str:
        """What the page carries back with it. A rescued form still stands for what its user first saw."""
        return self.data.get(SHOWN) or carried(self._marks())

    def typed_so_far(self) -> dict[str, list[str]]:
        """To keep as a draft. Where there is a clash, the other person's answer stays until this user chooses."""
        typed = {name: values for name, values in unsent_forms.typed_in(self.data).items() if name != SHOWN}
        for name in self.clashes:
            typed |= self._saved(self[name])
        return {name: values for name, values in typed.items() if values}

    def saved(self, reopened: "Form | None" = None) -> None:
        """Call this in the same transaction as the save, so that the page never clashes with itself.

        `reopened` is the form as a new page would now have it. Without it, each answer is saved as sent or not at all.
        """
        if not self._shown:
            return
        before, after = self._marks(), reopened._marks() if reopened else {}
        saved = {}
        for name, sent in self._sent.items():
            saved[name] = sent, [after.get(name, sent)] if reopened else [sent, before[name]]
        self._shown.remember(saved)
        if reopened:
            self.data[SHOWN] = carried(after)

    def _saved(self, bound: forms.BoundField) -> boxes.Boxes:
        if self._typed and not isinstance(bound, BoundAttachments):
            return boxes.among(bound, self._typed)
        return boxes.of_initial(bound)

    def _marks(self) -> dict[str, Mark]:
        return {bound.name: boxes.mark(bound, self._saved(bound)) for bound in self if boxes.can_merge(bound)}

    def _merge(self, shown: Shown) -> None:
        posted = dict(self.request.POST.lists())
        for bound in filter(boxes.can_merge, self):
            name, mine, theirs = bound.name, boxes.among(bound, posted), self._saved(bound)
            my_mark, their_mark = boxes.mark(bound, mine), boxes.mark(bound, theirs)
            if isinstance(my_mark, list) and isinstance(their_mark, list):
                self.data.setlist(name, merged := shown.members(name, my_mark, their_mark))
                self.caught_up += [str(bound.label)] if set(merged) != set(my_mark) else []
                self._sent[name] = my_mark
                continue
            if name in shown.page:
                keep = shown.keep(name, my_mark, their_mark)
            else:  # The question is newer than the page.
                keep = Keep.MINE if name in posted else Keep.THEIRS
            if keep is Keep.BOTH:
                self.clashes[name] = Clash(str(bound.label), boxes.in_words(bound, theirs), boxes.in_words(bound, mine))
            elif keep is Keep.THEIRS:
                self.caught_up += [str(bound.label)] if name in shown.page else []
                for box, values in theirs.items():
                    self.data.pop(box, None)
                    self.data.update(unsent_forms.as_form_data({box: values}) if values else {})
            else:
                self._sent[name] = my_mark
        # A preview, or this page drawn again, shows the merged answers and any clash, so it starts from here.
        self.data[SHOWN] = carried(self._marks())

    def _clean_fields(self) -> None:
        if self.merges and (shown := Shown.sent_with(self.request)):
            self._shown = shown
            self._merge(shown)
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
        for name in self.clashes:
            self.errors.pop(name, None)
            self.add_error(name, _CLASH)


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
