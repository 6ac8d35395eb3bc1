"""A letter's PDF. Rendering is slow, so never call this inside a transaction."""

import re

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from cases import files
from cases.models import Document, Letter
from cases.pdf.render import render

_NOT_IN_FILE_NAMES = re.compile(r"[/\\]")


def pdf_of(letter: Letter) -> Document:
    if letter.pdf is None:
        name = f"{letter.case.number} {_NOT_IN_FILE_NAMES.sub('-', letter.title)}.pdf"
        content, pages = render(letter.html)
        with transaction.atomic():
            made = files.store(ContentFile(content), name=name, by=None, now=timezone.now(), own_pages=pages)
            # Two workers may both render it. Only the first to finish is kept, and none if it was remade meanwhile.
            if Letter.objects.filter(pk=letter.pk, pdf=None, html=letter.html).update(pdf=made):
                letter.pdf = made
                return made
            transaction.set_rollback(True)
        letter.refresh_from_db()
        return pdf_of(letter)
    return letter.pdf
