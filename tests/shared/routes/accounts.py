"""Email addresses, consent to email, and taking back an invitation."""

import re

from cases.models import Mail
from cases.services.accounts import addresses
from tests.shared.routes import ADMINISTRATOR, DESK, OWNER, SIGNED_IN, Route, each, office


def build(scene):
    village = scene.village
    scene.stranger, scene.owner = scene.users["stranger"], scene.case.owner
    addresses.ask("olive@elsewhere.example", **village.by(village.owner))
    scene.address_token = re.search(r"/confirm/(\w+)/", Mail.objects.last().body)[1]


ROUTES = [
    *each(SIGNED_IN, "address change_address"),
    Route("confirm_address", SIGNED_IN, "{address_token}"),
    Route("correct_address", office(ADMINISTRATOR), "{stranger.pk}"),
    Route("settings_applicants", office(ADMINISTRATOR)),
    Route("deactivate_applicant", office(ADMINISTRATOR), "{stranger.pk}"),
    Route("reactivate_applicant", office(ADMINISTRATOR), "{stranger.pk}"),
    Route("record_consent", DESK, "{owner.pk}"),
    Route("withdraw_consent", OWNER | DESK, "{owner.pk}"),
    Route("wrong_person", OWNER | DESK, "{representative.pk}"),
]
