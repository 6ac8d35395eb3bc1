"""Review comments, written beside the plans."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from cases.access import REVIEWER, STAFF
from cases.files import PDF
from cases.models import Document
from ordinance.review import Kind
from portal.shared.actions import Page, act, shown_number
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form, side_by_side
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by
from reviews.assessment import assess
from reviews.models import Application, Comment, StandardText
from reviews.services import comments
from reviews.versions import documents_by_kind


class CommentForm(Form):
    text = fields.LongText("Comment", rows=3)
    section = fields.Text("Section", limit=40, required=False, attrs={"list": "sections", "autocomplete": "off"})
    document = forms.ModelChoiceField(Document.objects.none(), label="Document", required=False, empty_label="None")
    page = forms.IntegerField(label="Page", required=False, min_value=1, max_value=99_999)

    def __init__(self, request: HttpRequest, application: Application, **options: Any) -> None:
        super().__init__(request, case=application.case, **options)
        filed = Document.objects.filter(submissions__application=application).distinct().reverse()
        self.fields["document"].queryset = filed  # type: ignore[attr-defined]
        self.layout = ["text", side_by_side("section", "document", "page")]
        if application.kind == Kind.PRELIMINARY_LETTER:
            self.fields["weight"] = fields.one_of("It is", Comment.Weight.choices, initial=Comment.Weight.REQUIREMENT)
            self.layout.append("weight")


class CarryForm(Form):
    follow_up = fields.LongText("What is still needed?", "This goes under the comment in the next letter.", rows=3)


def _desk(application: Application) -> str:
    return reverse("comments", args=[application.pk])


def _seen(request: HttpRequest, comment: Comment) -> int:
    shown = shown_number(request, "revision")
    return comment.revision if shown is None else shown


@about(Application, STAFF)
def comment_desk(request: HttpRequest, application: Application) -> HttpResponse:
    documents = [each for files in documents_by_kind(application.filed).values() for each in files]
    viewable = [each for each in documents if each.shown_as]
    shown = next((each for each in viewable if each.shown_as == PDF), viewable[0] if viewable else None)
    form = CommentForm(request, application, initial={"document": shown})
    context = {
        "application": application,
        "comments": application.comments.select_related("author", "document").prefetch_related("rounds__letter"),
        "documents": documents,
        "approve_label": application.legal_kind.approve_label or "Approve",
        "shown": shown,
        "library": StandardText.objects.filter(use=StandardText.Use.COMMENT),
        "sections": [item for group in assess(application).checklist for item in group.items],
        "editable": application.is_open and not application.unsent_decision(),
    }
    page = Page("Comments", "Add the comment", _desk(application), template="reviews/comments.html", context=context)
    return act(request, page, form, lambda data: comments.add(application, **data, **by(request)))


def _page(comment: Comment, title: str, button: str, intro: str = "") -> Page:
    # After a clash the page carries the new revision, so that sending again is a choice made with the facts in view.
    return Page(title, button, _desk(comment.application), intro, context={"hidden": {"revision": comment.revision}})


@edits
@about(Comment, REVIEWER)
def edit(request: HttpRequest, comment: Comment) -> HttpResponse:
    now = {name: getattr(comment, name) for name in ("text", "section", "document", "page", "weight")}
    form, seen = CommentForm(request, comment.application, initial=now), comment.revision
    page = Page("Edit the comment", "Save", _desk(comment.application))
    return act(request, page, form, lambda data: comments.edit(comment, revision=seen, **data, **by(request)))


@about(Comment, REVIEWER)
def delete(request: HttpRequest, comment: Comment) -> HttpResponse:
    form, seen = Confirm(request, case=comment.application.case), _seen(request, comment)
    page = _page(comment, "Delete this draft comment?", "Delete it", comment.text)
    return act(request, page, form, lambda data: comments.delete(comment, revision=seen, **by(request)))


@about(Comment, REVIEWER)
def close(request: HttpRequest, comment: Comment) -> HttpResponse:
    form, seen = Confirm(request, case=comment.application.case), _seen(request, comment)
    page = _page(comment, "Close this comment?", "Close it", comment.text)
    return act(request, page, form, lambda data: comments.close(comment, revision=seen, **by(request)))


@about(Comment, REVIEWER)
def carry(request: HttpRequest, comment: Comment) -> HttpResponse:
    form = CarryForm(request, case=comment.application.case, initial={"follow_up": comment.follow_up})
    page, seen = _page(comment, "Carry into the next round", "Carry it forward", comment.text), _seen(request, comment)
    return act(request, page, form, lambda data: comments.carry(comment, revision=seen, **data, **by(request)))
