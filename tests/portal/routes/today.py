"""Today, and the settings for letters."""

from cases.models.office import Signatory
from office.services import subscriptions
from tests.portal.routes import ADMINISTRATOR, EVERYONE, STAFF, Route, each, office


def build(scene):
    scene.signer = Signatory.objects.create(name="Sue Signer")
    scene.feed = subscriptions.new_feed(**scene.village.by(scene.village.clerk))


ROUTES = [
    *each(office(STAFF), "subscriptions new_feed revoke_feed"),
    Route("calendar_feed", EVERYONE, "{feed}"),
    *each(office(ADMINISTRATOR), "settings_logo remove_logo settings_signers add_signer"),
    *each(office(ADMINISTRATOR), "settings_wording settings_history"),
    *each(office(ADMINISTRATOR), "edit_signer remove_signer default_signer", "{signer.pk}"),
    *each(office(ADMINISTRATOR), "edit_wording restore_wording", "receipt"),
]
