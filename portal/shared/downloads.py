"""Serving documents and letters, after a permission check."""

from datetime import date
from io import BytesIO
from typing import IO

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from cases import clock, files
from cases.access import ANYONE_ON_CASE, can_open_document, can_open_letter
from cases.letters.layout import lay_out
from cases.letters.printing import pdf_of
from cases.letters.wording import Text
from cases.models import Case, Document, Letter
from cases.pdf.render import letter_html, render_pdf
from office.letters import emailed_letters
from portal.shared.rules import about, signed_in, user_of


def send_file(content: IO[bytes], name: str, *, shown_as: str = "", download: bool = False) -> FileResponse:
    """Only a type that was found safe opens in the browser. All else is a download that cannot run here."""
    response = FileResponse(
        content,
        filename=name,
        as_attachment=download or not shown_as,
        content_type=shown_as or "application/octet-stream",
    )
    response.block_size = 256 * 1024
    # The browser's own PDF viewer counts as an object, and the comments page frames it.
    allowed = "object-src 'self'; img-src 'self'; frame-ancestors 'self'" if shown_as else "sandbox"
    response["Content-Security-Policy"] = f"default-src 'none'; {allowed}"
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response


def send_handout(text: Text, *, case: Case | None, dated: date) -> FileResponse:
    pdf = render_pdf(letter_html(lay_out(text, case=case, dated=dated)))
    return send_file(BytesIO(pdf), f"{text.title}.pdf", shown_as=files.PDF)


@signed_in
def document(request: HttpRequest, pk: int) -> FileResponse:
    found = get_object_or_404(Document, pk=pk)
    if not can_open_document(user_of(request), found):
        raise Http404
    return send_file(
        files.open_document(found), found.name, shown_as=found.shown_as, download="download" in request.GET
    )


@about(Letter, ANYONE_ON_CASE)
def letter(request: HttpRequest, letter: Letter) -> HttpResponse:
    if not can_open_letter(user_of(request), letter):
        raise Http404
    letter = emailed_letters.opened(letter, reader=user_of(request), now=clock.now())
    deliveries = letter.deliveries.select_related("mail", "sent_by")
    return render(request, "letters/page.html", {"case": letter.case, "letter": letter, "deliveries": deliveries})


@about(Letter, ANYONE_ON_CASE)
def letter_pdf(request: HttpRequest, letter: Letter) -> FileResponse:
    if not can_open_letter(user_of(request), letter):
        raise Http404
    letter = emailed_letters.opened(letter, reader=user_of(request), now=clock.now())
    pdf = pdf_of(letter)
    return send_file(files.open_document(pdf), pdf.name, shown_as=files.PDF)
