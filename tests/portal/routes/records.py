"""Reports, imports and the export."""

from django.core.files.base import ContentFile

from cases import files
from tests.portal.routes import ADMINISTRATOR, CLERK, STAFF, Route, office
from tests.records.steps import sample


def build(scene):
    village = scene.village
    scene.spreadsheet = files.store(ContentFile(sample("permits")), name="old.csv", by=village.clerk, now=village.now)


ROUTES = [
    Route("reports", office(STAFF)),
    Route("office_report", office(STAFF), "fees"),
    Route("report_figure", office(STAFF), "reviews", "received"),
    Route("import", office(CLERK | ADMINISTRATOR)),
    Route("import_template", office(CLERK | ADMINISTRATOR), "permits"),
    Route("import_preview", CLERK, "permits", "{spreadsheet.pk}"),  # Only whoever uploaded it.
    Route("export", office(ADMINISTRATOR)),
]
