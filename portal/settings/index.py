"""The list of settings pages that a person may open."""

from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from cases import clock
from cases.law import local
from cases.models import Office
from office.backup.news import backup_news
from office.backup.tables import BackupState
from office.settings import configuration
from permits.services.permit.old_records import RECORD_KEEPER
from portal.shared.rules import staff_view, user_of
from reviews.services.release_rates import RATE_KEEPERS


@staff_view(configuration.LIST_KEEPERS)
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "pages": _pages(user_of(request)),
        "tasks": configuration.setup_tasks(clock.now()),
        "local_only": Office.load().is_local_only,
        "parameter_file": settings.TOWN_PARAMETERS,
    }
    return render(request, "settings/index.html", context)


def _pages(user: User) -> Iterator[tuple[str, str, str]]:
    """The name of each page's URL, its label and what it is for."""
    if user.is_administrator:
        yield "settings_staff", "Staff", "Invite people, change their roles or deactivate them."
        text = "See who has signed up, and deactivate an account that is misused."
        yield "settings_applicants", "Applicants' accounts", text
        text = "Require it of staff, or help someone who has lost their phone."
        yield "settings_two_factor", "Two-factor sign-in", text
        yield "settings_logo", "Logo", "A seal or logo for the letterhead."
        yield "settings_signers", "Signers", "Who signs which kind of letter."
        yield "settings_wording", "Wording of letters and emails", "Put any of them in your own words."
    else:  # An administrator has it among the tasks of setting up.
        yield "settings_contacts", "DNR and review authorities", "They get copies of some letters."
    yield "settings_library", "Standard comments and conditions", "Text that reviewers use again and again."
    yield "contributions", "Contributions by watershed", "What exempt sites pay in place of stormwater practices."
    if user.is_administrator:
        text = "Who may issue citations, cash deposits, the court, the attorney and the time to appeal."
        yield "settings_enforcement", "Enforcement", text
    if user.holds(*RATE_KEEPERS.staff):
        text = local("Limits on peak flow that the Village Board has set for a watershed.")
        yield "release_rates", "Release rates", text
    if user.is_administrator:
        yield "settings_map", "Map background", "The tile server behind the map and the pin picker, and its credit."
    yield "api_tokens", "API tokens", "Let another program read what you can see."
    if user.holds(*RECORD_KEEPER.staff):
        yield "import", "Import old records", "Permits, assurances and BMPs from a spreadsheet."
    if user.is_administrator:
        office = Office.load()
        yield "backups", "Backups", backup_news(office.backed_up_at, office, BackupState.load())
        yield "export", "Export everything", "Every record, document and letter, as plain files."
    text = "A morning email, and deadlines in Outlook or Google Calendar."
    yield "subscriptions", "Your digest and calendar feed", text
    if user.is_administrator:
        yield "settings_history", "History of changes", "Who changed which setting, and when."
