"""The API's records."""

from tests.search.steps import bmp_on, imported_permit
from tests.shared.routes import ON_CASE, SIGNED_IN, Route, each


def build(scene):
    scene.permit, scene.bmp = imported_permit(scene.case), bmp_on(scene.case)


ROUTES = [
    *each(SIGNED_IN, "api:cases api:permits api:deadlines api:bmps"),
    Route("api:case", ON_CASE, "{case.number}"),
    Route("api:permit", ON_CASE, "{permit.number}"),
    Route("api:bmp", ON_CASE, "{bmp.number}"),
]
