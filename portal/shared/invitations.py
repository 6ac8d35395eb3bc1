"""Telling whoever sent an invitation how its link will travel."""

from django.contrib import messages
from django.http import HttpRequest

from cases import outbox
from cases.models import Office


def hand_over_link(request: HttpRequest, email: str, path: str) -> None:
    """Where the link cannot be mailed, the sender gets it to pass on."""
    office = Office.load()
    if office.mail_tested:
        messages.success(request, outbox.how_it_goes("The link", email))
    else:
        link = office.link(path) if office.public_url else request.build_absolute_uri(path)
        messages.warning(request, f"This portal cannot send email yet. Send {email} this link yourself: {link}")
