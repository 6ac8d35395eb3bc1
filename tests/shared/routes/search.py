"""Lists, parcels, the map, the public register and API tokens."""

from office.accounts import api_tokens
from tests.search.steps import bmp_on
from tests.shared.routes import ADMINISTRATOR, APPLICANT, EVERYONE, FIELD, OWNER, SIGNED_IN, STAFF, Route, each, office


def build(scene):
    village = scene.village
    scene.parcel = scene.case.parcels.get().parcel
    scene.bmp = bmp_on(scene.case)
    api_tokens.make("Spreadsheet", **village.by(village.owner))
    scene.token = village.owner.api_tokens.get()


ROUTES = [
    *each(office(STAFF), "all_permits map geojson"),
    Route("parcel", STAFF, "{parcel.pk}"),
    Route("site_pin", APPLICANT | FIELD, "{case.number}"),
    Route("bmp_pin", APPLICANT | FIELD, "{bmp.number}"),
    Route("settings_map", office(ADMINISTRATOR)),
    *each(SIGNED_IN, "pin_picker api_tokens"),
    Route("revoke_api_token", OWNER | office(ADMINISTRATOR), "{token.pk}"),
    *each(EVERYONE, "register register_orders api_docs"),
]
