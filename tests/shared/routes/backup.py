"""Backups, and the pages of a restored office."""

from office.backup import recovery_sheet
from tests.shared.routes import ADMINISTRATOR, DESK, STAFF, Route, each, office


def build(scene):
    scene.village.configure(held_since=scene.village.now)
    recovery_sheet.draw(new_key=True, **scene.village.by(scene.village.administrator))


ROUTES = [
    *each(office(ADMINISTRATOR), "backups backup_folder backup_bucket download_backup skip_numbers"),
    *each(office(ADMINISTRATOR), "recovery_sheet type_sheet_back"),
    Route("restored", office(STAFF)),
    Route("lost_notice", DESK, "{application.pk}"),
]
