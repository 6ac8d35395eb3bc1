"""Mail that did not go."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from cases import outbox
from cases.access import DESK, STAFF, not_own_case
from cases.models import Mail
from cases.restore_pause import is_held
from office.letters import emailed_letters
from office.mail import postman
from portal.shared.actions import Page, act, shown_number
from portal.shared.forms.base import Confirm
from portal.shared.rules import by, staff_view, user_of


def _failed(request: HttpRequest) -> QuerySet[Mail]:
    return postman.failed().filter(Q(case=None) | not_own_case(user_of(request)))


@staff_view(STAFF)
def listing(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        if again := shown_number(request, "again"):
            if mail := _failed(request).filter(pk=again).first():
                postman.send_again(mail)
        else:
            postman.retry_now()
        outbox.wake()
        held = "Nothing goes until an administrator releases the office."
        messages.info(request, held if is_held() else "Trying again now. Reload this page in a minute.")
        return redirect("failed_mail")
    return render(request, "letters/failed_mail.html", {"rows": _failed(request).select_related("case")})


@staff_view(DESK)
def give_up(request: HttpRequest, pk: int) -> HttpResponse:
    mail = get_object_or_404(_failed(request), pk=pk)
    title = "Send it on paper instead?" if mail.letter_id else "Stop trying to send this?"
    intro = (
        f"“{mail.subject}” will not be emailed to {mail.to}.{' It goes to the print tray.' if mail.letter_id else ''}"
    )
    page = Page(title, "Send on paper" if mail.letter_id else "Stop trying", reverse("failed_mail"), intro, "Done.")
    return act(request, page, Confirm(request), lambda data: emailed_letters.send_on_paper_instead(mail, **by(request)))
