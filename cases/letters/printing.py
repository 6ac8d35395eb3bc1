"""A letter's PDF. Rendering is slow, so never call this inside a transaction."""

import re

from django.core.files.base import ContentFile
from django.utils import timezone

from cases import files
from cases.models import Document, Letter
from cases.pdf.render import render_pdf

_NOT_IN_FILE_NAMES = re.compile(r"[/\\]")


def pdf_of(letter: Letter) -> Document:
    if letter.pdf is None:
        name = f"{letter.case.number} {_NOT_IN_FILE_NAMES.sub('-', letter.title)}.pdf"
        made = files.store(ContentFile(render_pdf(letter.html)), name=name, by=None, now=timezone.now())
        # Two workers may both render it. The first to finish is the one on record.
        Letter.objects.filter(pk=letter.pk, pdf=None).update(pdf=made)
        letter.refresh_from_db(fields=["pdf"])
    assert letter.pdf is not None
    return letter.pdf
