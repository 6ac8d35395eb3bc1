"""Backups, for an office that has nobody to run a command."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince

from accounts.refusals import Refused
from cases.access import ADMINISTRATOR
from cases.models import Office
from office.backup import folder, routine
from office.services import backups
from portal.actions import Page, act, show
from portal.area import Link, Note
from portal.forms import fields
from portal.forms.base import Form
from portal.forms.merging import edits
from portal.public.sign_in import PasswordForm
from portal.rules import by, staff_view, user_of


def settings_note() -> Note:
    office = Office.load()
    return Note(
        f"{_age(office)}{' It had a problem.' if office.backup_problem else ''}", Link("Backups", reverse("backups"))
    )


@staff_view(ADMINISTRATOR)
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _back_up(request)
        return redirect("backups")
    current = folder.current()
    context = {
        "age": _age(Office.load()),
        "automatic": routine.is_automatic(),
        "folder": current,
        "fixed": backups.why_folder_is_fixed(),
        "same_disk": _is_on_the_records_disk(current),
        "kept": folder.kept_in(current),
        "keeps": {"newest": folder.NEWEST_KEPT, "weeks": folder.WEEKS_KEPT, "months": folder.MONTHS_KEPT},
    }
    return render(request, "backups/index.html", context)


class FolderForm(Form):
    folder = fields.Text(
        "Folder",
        "Its whole path on the computer that runs Stormdesk, like /media/backup-drive. Leave it empty to keep backups "
        "with the records.",
        limit=500,
        required=False,
    )


@edits
@staff_view(ADMINISTRATOR)
def choose_folder(request: HttpRequest) -> HttpResponse:
    intro = "Choose another disk or a network folder that stays connected. Backups already made stay where they are."
    page = Page("Backup folder", "Save", reverse("backups"), intro, "Saved. The next backup goes there.")
    form = FolderForm(request, initial={"folder": "" if folder.current() == folder.default() else folder.current()})
    return act(request, page, form, lambda data: backups.choose_folder(data["folder"], **by(request)))


@staff_view(ADMINISTRATOR)
def download(request: HttpRequest) -> HttpResponseBase:
    form = PasswordForm(request)  # A backup holds every account's keys.
    if form.is_sent():
        try:
            response = StreamingHttpResponse(backups.download(**by(request)), content_type="application/x-tar")
        except Refused as refusal:
            form.refuse(refusal)
        else:
            response["Content-Disposition"] = (
                f'attachment; filename="stormdesk-{timezone.localtime():%Y-%m-%d-%H%M}.tar"'
            )
            return response
    intro = (
        "One file from which the whole office can be restored. It holds private records and the office's secret key, "
        "and is not encrypted, so keep it locked away. In a large office the download takes a while to start."
    )
    return show(request, Page("Download a backup", "Download", reverse("backups"), intro), form)


def _back_up(request: HttpRequest) -> None:
    try:
        if not backups.back_up_now(actor=user_of(request)).problem:
            messages.success(request, "Backed up.")
    except Refused as refusal:
        if refusal.message != Office.load().backup_problem:  # That one stays on the page by itself.
            messages.error(request, refusal.message)


def _age(office: Office) -> str:
    if not office.backed_up_at:
        return "No backup has been made yet."
    just_now = (timezone.now() - office.backed_up_at).total_seconds() < 60
    return f"The last backup was made {'just now' if just_now else f'{timesince(office.backed_up_at, depth=1)} ago'}."


def _is_on_the_records_disk(place: Path) -> bool:
    with suppress(OSError):
        return place.stat().st_dev == settings.DATA_DIR.stat().st_dev
    return place == folder.default()
