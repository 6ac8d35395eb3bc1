"""Uploads that were never attached to anything."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, ForeignObjectRel, JSONField, OuterRef, QuerySet
from django.utils import timezone

from cases import files, photos, quotas
from cases.models import Document, Letter
from reviews.models import Submission, WorkingCopy

# A page left open, or an entry on a phone with no signal, names its files where the server cannot see.
KEPT_FOR, KEPT_FOR_KNOWN = timedelta(days=30), timedelta(days=180)
_MOST_A_DAY = 5000


def clear_unattached(now: datetime) -> None:
    old = _in_no_record().filter(uploaded_at__lt=now - KEPT_FOR).select_related("uploaded_by")
    if not (due := [each for each in old[:_MOST_A_DAY] if _has_waited(each, now)]):
        return
    named = set(_named_in_unsent_work(since=min(each.uploaded_at for each in due)))
    for document in due:
        if str(document.pk) not in named:
            _clear(document)


def _has_waited(document: Document, now: datetime) -> bool:
    sender = document.uploaded_by
    return document.uploaded_at < now - KEPT_FOR_KNOWN or not (sender and sender.is_active and quotas.is_known(sender))


def _in_no_record() -> QuerySet[Document]:
    """Asks every table that can point to a document, so that a new kind of record is safe with no word here."""
    found = Document.objects.filter(case=None)
    for link in Document._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and not link.many_to_many:  # Those have a table of links, which is asked.
            model: Any = link.related_model
            found = found.filter(~Exists(model._base_manager.filter(**{link.field.name: OuterRef("pk")})))
    return found


def _named_in_unsent_work(*, since: datetime) -> Iterator[str]:
    """Anything typed that could be a document's key counts as one."""
    for model in apps.get_models():
        if any(isinstance(field, JSONField) and field.name == "typed" for field in model._meta.fields):
            for typed in model._base_manager.values_list("typed", flat=True).iterator():
                yield from _values(typed)
    for changes in WorkingCopy.objects.values_list("changes", flat=True).iterator():
        yield from _values(changes)
    for answers in (
        Submission.objects.filter(recorded_at__gte=since).values_list("stored_answers", flat=True).iterator()
    ):
        yield from _values(answers.get("documents", {}))
    # A letter that was remade after it was printed goes back to that PDF, if the printout proves to have been sent.
    for printed in Letter.objects.filter(printed_as__isnull=False).values_list("printed_as", flat=True).iterator():
        yield from _values((printed or {}).get("pdf_id"))
    for session in Session.objects.filter(expire_date__gt=timezone.now()).iterator():  # Forms kept over a sign-in.
        yield from _values({key: kept for key, kept in session.get_decoded().items() if not key.startswith("_auth")})


def _values(kept: object) -> Iterator[str]:
    if isinstance(kept, dict | list):
        for each in kept.values() if isinstance(kept, dict) else kept:
            yield from _values(each)
    elif str(kept).isdecimal():
        yield str(kept)


def _clear(document: Document) -> None:
    with transaction.atomic():
        list(Document.objects.select_for_update().filter(pk=document.pk))  # It may be being attached at this moment.
        if not _in_no_record().filter(pk=document.pk).exists():
            return
        Document.objects.filter(pk=document.pk).delete()
    files.remove_if_unused(document, made_from_it=photos.copies_of(document))
