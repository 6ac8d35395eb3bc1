"""One finding of the audit, which staff close with a note."""

from django.http import HttpRequest, HttpResponse

from cases.access import DESK
from cases.formatting import long_date
from office.audit import findings
from office.audit.tables import AuditFinding
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import about, by


class NoteForm(Form):
    note = fields.LongText("What did you find, and what was done?", "Only staff can read this.", rows=4)


@about(AuditFinding, DESK)
def close(request: HttpRequest, finding: AuditFinding) -> HttpResponse:
    page = Page(
        "Check the record",
        "Close this finding",
        finding.case.get_absolute_url(),
        f"{finding.text} Closing this changes no date and no sum, so make any correction on the case first.",
        "The finding is closed.",
        too_late=f"Closed on {long_date(finding.closed_on)}: {finding.note}" if finding.closed_on else "",
    )
    form = NoteForm(request, case=finding.case)
    return act(request, page, form, lambda data: findings.close(finding, **data, **by(request)))
