"""A letter, as a page and as a PDF."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock, files
from cases.access import ANYONE_ON_CASE, can_open_letter
from cases.letters.printing import pdf_of
from cases.models import Letter
from office.letters import emailed_letters
from portal.shared.downloads import send_file
from portal.shared.rules import about, user_of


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
