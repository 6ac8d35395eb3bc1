from collections.abc import Iterator

from django.urls import reverse

from accounts.models import User
from cases.models import Office
from office.backup.news import backup_news
from office.backup.tables import BackupState
from permits.services.permit.old_records import RECORD_KEEPER
from portal.shared.area import Area, Link, Note


class Records(Area):
    def menu(self, user: User) -> Iterator[Link]:
        yield Link("Reports", reverse("reports"))

    def settings_links(self, user: User) -> Iterator[Note]:
        if user.holds(*RECORD_KEEPER.staff):
            link = Link("Import old records", reverse("import"))
            yield Note("Permits, assurances and BMPs from a spreadsheet.", link)
        if user.is_administrator:
            office = Office.load()
            yield Note(
                backup_news(office.backed_up_at, office, BackupState.load()), Link("Backups", reverse("backups"))
            )
            link = Link("Export everything", reverse("export"))
            yield Note("Every record, document and letter, as plain files.", link)
