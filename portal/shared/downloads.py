"""Sending a file, a handout or a job's result. The view has checked who may have it."""

from datetime import date
from io import BytesIO
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from cases import files
from cases.letters.layout import lay_out
from cases.letters.wording import Text
from cases.models import Case
from cases.pdf.render import letter_html, render_pdf
from office.jobs import queue, results
from office.jobs.tables import Job
from office.jobs.work import Work
from portal.shared.rules import user_of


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


def send_result(request: HttpRequest, work: Work) -> HttpResponseBase:
    """What a view returns for heavy work: its file if that is ready and still true, or else the way to its page."""
    job = queue.ask(work, actor=user_of(request))
    if response := send_if_ready(job, work):
        return response
    if job.path:  # It has gone from the store.
        job = queue.ask(work, actor=user_of(request))
    return redirect(job)


def send_if_ready(job: Job, work: Work) -> HttpResponseBase | None:
    if job.path and (content := results.open_result(job, kept_for=work.kept_for)):
        return send_file(content, work.file_name(), shown_as=work.shown_as)
    return None
