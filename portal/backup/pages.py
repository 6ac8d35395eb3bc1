"""Backups, for an office that has nobody to run a command."""

from contextlib import suppress

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from accounts.refusals import Refused
from cases.access import ADMINISTRATOR
from cases.models import Office
from office.backup import administering, choices, folder, reencrypting
from office.backup.choices import BucketChoice, Choices
from office.backup.news import backup_news
from office.backup.places import Bucket, Folder, Place
from office.backup.tables import BackupState
from portal.shared.actions import Page, act, show
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.passwords import PasswordForm
from portal.shared.rules import by, staff_view, user_of


@staff_view(ADMINISTRATOR)
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _act(request)
        return redirect("backups")
    office, state, chosen = Office.load(), BackupState.load(), choices.load()
    found = {place: _names_in(place, state) for place in reencrypting.places(chosen)}
    place, later = folder.destination(chosen), folder.chosen_place(chosen)
    kept, now = folder.kept_among(found[place] or ()), timezone.now()
    # The files are the better witness: with the records' disk full, a backup can be made and not recorded.
    made = [each.made_at for each in kept if each.made_at <= now]
    context = {
        "news": backup_news(max(filter(None, [office.backed_up_at, *made]), default=None), office, state),
        "state": state,
        "place": place,
        "later": later if later != place else None,
        "is_there": found[place] is not None,
        "same_disk": place.is_on_records_disk(),
        "fixed": administering.why_folder_is_fixed(),
        "sheet": folder.sheet_of(chosen.key),
        "sheet_seen_at": chosen.sheet_seen_at,
        "some_not_encrypted": chosen.key and any(_needs_encrypting(*each, chosen) for each in found.items()),
        "before_upgrades": folder.before_upgrades() if folder.before_upgrades().is_dir() else None,
        "kept": kept,
        "keeps": {"newest": folder.NEWEST_KEPT, "weeks": folder.WEEKS_KEPT, "months": folder.MONTHS_KEPT},
    }
    return render(request, "backup/index.html", context)


class FolderForm(Form):
    folder = fields.Text(
        "Folder",
        "Its whole path on the computer that runs Stormdesk, like E:\\Backups or /media/backup-drive. Leave it empty "
        "to keep backups with the records.",
        limit=500,
        required=False,
    )


@edits
@staff_view(ADMINISTRATOR)
def choose_folder(request: HttpRequest) -> HttpResponse:
    intro = "Choose another disk or a network folder that stays connected. Backups already made stay where they are."
    page = Page("Backup folder", "Save", reverse("backups"), intro, "Saved. The next backup goes there.")
    form = FolderForm(request, initial={"folder": "" if settings.BACKUP_DIR else choices.load().folder})
    return act(request, page, form, lambda data: administering.choose_folder(data["folder"], **by(request)))


class BucketForm(Form):
    endpoint = fields.Text("Address of the service", "Its “S3 endpoint”, like https://s3.storage.example.")
    name = fields.Text("Name of the bucket", "Make it with the service first, and keep it private.", limit=63)
    region = fields.Text("Region", "If the service names one, like us-east-2.", limit=63, required=False)
    access_key = fields.Text("Access key", attrs={"autocomplete": "off"})
    secret_password = forms.CharField(  # A field that is named so is never kept with an unsent form.
        label="Secret key", required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def __init__(self, request: HttpRequest, saved: BucketChoice | None) -> None:
        super().__init__(request, initial=saved.model_dump() if saved else None)
        self.expected.add("secret_password")
        if saved:
            self.fields["secret_password"].help_text = "Leave it empty to keep the saved one."


@staff_view(ADMINISTRATOR)
def choose_bucket(request: HttpRequest) -> HttpResponse:
    """Not through `act`: trying the bucket must not hold a transaction open."""
    chosen = choices.load()
    form = BucketForm(request, chosen.bucket)
    if form.is_sent():
        typed = dict(form.cleaned_data)
        try:
            administering.choose_bucket(secret_key=typed.pop("secret_password"), **typed, **by(request))
        except Refused as refusal:
            form.refuse(refusal)
        else:
            messages.success(request, "The bucket works. The first backup goes there in a few minutes.")
            return redirect("backups")
    intro = (
        "A bucket is storage that you rent from any S3-compatible service. Every record and document is sent there, "
        "encrypted. The service sees only the office's name and each file's date, size and checksum."
    )
    page = Page(
        "Backup bucket", "Try it and save", reverse("backups"), intro, too_late=administering.why_no_bucket(chosen)
    )
    return show(request, page, form)


@staff_view(ADMINISTRATOR)
def download(request: HttpRequest) -> HttpResponseBase:
    form = PasswordForm(request)  # A backup holds every account's keys.
    if form.is_sent():
        try:
            name, content = administering.download(**by(request))
        except Refused as refusal:
            form.refuse(refusal)
        else:
            headers = {"Content-Disposition": f'attachment; filename="{name}"'}
            return StreamingHttpResponse(content, content_type="application/octet-stream", headers=headers)
    sheet = folder.sheet_of(choices.load().key)
    care = (
        f"It is encrypted, and another computer needs recovery sheet {sheet} to open it."
        if sheet
        else "It holds private records and the office's secret key, and is not encrypted, so keep it locked away."
    )
    intro = f"One file from which the whole office can be restored. {care} In a large office it takes a while to start."
    return show(request, Page("Download a backup", "Download", reverse("backups"), intro), form)


def _act(request: HttpRequest) -> None:
    try:
        if "encrypt" in request.POST:
            administering.encrypt_kept(**by(request))
        elif (backup := administering.back_up_now(actor=user_of(request))) and not backup.problem:
            messages.success(request, "Backed up.")
        elif backup:
            raise Refused(backup.problem)
    except Refused as refusal:
        if refusal.message != Office.objects.get().backup_problem:  # That one stays on the page by itself.
            messages.error(request, refusal.message)


def _names_in(place: Place, state: BackupState) -> list[str] | None:
    """None if it cannot be read."""
    try:
        return state.in_bucket if isinstance(place, Bucket) else place.names()
    except OSError:
        return [] if place == Folder(folder.default()) else None


def _needs_encrypting(place: Place, names: list[str] | None, chosen: Choices) -> bool:
    with suppress(OSError):
        return reencrypting.is_needed(place, names or [], chosen)
    return False
