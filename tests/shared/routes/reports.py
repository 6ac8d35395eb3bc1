"""Reports, imports and the export."""

from django.core.files.base import ContentFile

from cases import files
from office.audit.tables import AuditFinding
from office.models import ImportRun
from tests.imports.steps import PERMIT, bring_in, sample
from tests.shared.routes import ADMINISTRATOR, CLERK, DESK, STAFF, Route, office


def build(scene):
    village = scene.village
    scene.spreadsheet = files.store(ContentFile(sample("permits")), name="old.csv", by=village.clerk, now=village.now)
    bring_in(village, "permits", PERMIT)
    scene.run = ImportRun.objects.get()
    scene.finding = AuditFinding.objects.create(
        case=scene.case, check_name="email_never_went", row=0, text="An email never went.", found_on=village.now.date()
    )


ROUTES = [
    Route("reports", office(STAFF)),
    Route("office_report", office(STAFF), "fees"),
    Route("report_figure", office(STAFF), "reviews", "received"),
    Route("import", office(CLERK | ADMINISTRATOR)),
    Route("import_template", office(CLERK | ADMINISTRATOR), "permits"),
    Route("import_preview", CLERK, "permits", "{spreadsheet.pk}"),  # Only whoever uploaded it.
    Route("undo_import", office(CLERK | ADMINISTRATOR), "{run.pk}"),
    Route("close_finding", DESK, "{finding.pk}"),
    Route("export", office(ADMINISTRATOR)),
]
