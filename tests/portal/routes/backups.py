"""Backups, and the pages of a restored office."""

from tests.portal.routes import ADMINISTRATOR, DESK, STAFF, Route, each, office


def build(scene):
    scene.village.configure(held_since=scene.village.now)


ROUTES = [
    *each(office(ADMINISTRATOR), "backups backup_folder download_backup skip_numbers"),
    Route("restored", office(STAFF)),
    Route("lost_notice", DESK, "{application.pk}"),
]
