"""Today, and the settings for letters."""

from cases.models.office import Signatory
from tests.portal.routes import ADMINISTRATOR, each, office


def build(scene):
    scene.signer = Signatory.objects.create(name="Sue Signer")


ROUTES = [
    *each(office(ADMINISTRATOR), "settings_logo remove_logo settings_signers add_signer"),
    *each(office(ADMINISTRATOR), "settings_wording settings_history"),
    *each(office(ADMINISTRATOR), "edit_signer remove_signer default_signer", "{signer.pk}"),
    *each(office(ADMINISTRATOR), "edit_wording restore_wording", "receipt"),
]
