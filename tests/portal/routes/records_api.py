"""The API's records. It refuses with 401 and 405, unlike a page, so tests/finding/test_api.py walks the refusals."""

from tests.finding.steps import bmp_on, imported_permit
from tests.portal.routes import ON_CASE, Route, each


def build(scene):
    scene.permit, scene.bmp = imported_permit(scene.case), bmp_on(scene.case)
    scene.users = {role: user for role, user in scene.users.items() if role in ON_CASE}


ROUTES = [
    *each(ON_CASE, "api:cases api:permits api:deadlines api:bmps"),
    Route("api:case", ON_CASE, "{case.number}"),
    Route("api:permit", ON_CASE, "{permit.number}"),
    Route("api:bmp", ON_CASE, "{bmp.number}"),
]
