"""A file field that survives a form error: files are stored on arrival, and the form carries their ids."""

from typing import TYPE_CHECKING, Any

from django import forms

from accounts.refusals import Refused
from cases.access import can_open_document
from cases.models import Document
from cases.request_cache import asked_once
from portal.shared import uploads
from portal.shared.parameters import whole_number
from portal.shared.rules import user_of

if TYPE_CHECKING:
    from portal.shared.forms.base import Form


class Attachments(forms.Field):
    """Cleans to a list of documents."""

    widget = forms.MultipleHiddenInput

    def __init__(self, label: str, hint: str = "", **options: Any) -> None:
        super().__init__(label=label, help_text=hint, **options)

    def get_bound_field(self, form: Any, field_name: str) -> forms.BoundField:
        return BoundAttachments(form, self, field_name)


@asked_once
def _named_in(form: "Form") -> list[Document]:
    ids = [str(pk) for field in form if isinstance(field, BoundAttachments) for pk in field.value() or []]
    return list(Document.objects.filter(pk__in=list(filter(whole_number, ids))))


class BoundAttachments(forms.BoundField):
    form: "Form"
    is_hidden = False
    is_attachments = True

    @property
    def id_for_label(self) -> str:
        return self.auto_id

    @property
    def documents(self) -> list[Document]:
        """Only this user's own uploads, and what they can see on this case."""
        ids, user, case = set(map(str, self.value() or [])), user_of(self.form.request), self.form.case
        wanted = [each for each in _named_in(self.form) if str(each.pk) in ids]
        usable = [each for each in wanted if each.case_id in (None, case and case.pk) and can_open_document(user, each)]
        first: dict[tuple[str, str], Document] = {}
        for each in usable:  # A second click sends the same file again.
            first.setdefault((each.name, each.sha256), each)
        return list(first.values())

    def receive(self) -> list[str]:
        """Stores the files that came with the form. Returns why any were refused."""
        refusals, request = [], self.form.request
        for picked in request.FILES.getlist(f"{self.html_name}_files"):
            try:
                document = uploads.receive(request, picked)
                self.form.data.appendlist(self.html_name, str(document.pk))
            except Refused as refusal:
                refusals.append(refusal.message)
        return refusals + self._cleared()

    def _cleared(self) -> list[str]:
        """A page left open for months may name an upload that has been cleared since. It must not go unnoticed."""
        named = {int(pk) for pk in map(str, self.value() or []) if whole_number(pk)}
        gone = named and Document.objects.filter(pk__in=named).count() < len(named)
        return ["A file that was attached here long ago is no longer kept. Attach it again."] if gone else []
