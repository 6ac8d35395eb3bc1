from collections.abc import Iterator

from django.urls import reverse

from cases.law import law
from ordinance.review import Kind
from portal.shared.area import Area, Link, Note
from portal.shared.rules import Can
from reviews.models import Application
from reviews.transfers import transfer_requirements


class Changes(Area):
    def application_notes(self, application: Application, can: Can) -> Iterator[Note]:
        if not (permit := application.about_permit):
            return
        yield Note("This is about", Link(permit.name, permit.get_absolute_url()))
        if application.late:
            yield Note(f"Filed late: after the last day to ask ({law().cite('amendment')}).", level="warning")
        if application.kind != Kind.TRANSFER or not application.is_open:
            return
        for each in transfer_requirements(application.case, application.filed.answers):
            if not each.met and (can.staff or each.key == "contacts"):  # The applicant has the rest as tasks.
                yield Note(f"{each.title}: {each.detail}", _remedy(application, each.key, can), "warning")


def _remedy(application: Application, key: str, can: Can) -> Link | None:
    if key == "fee":
        return Link("See the fees", reverse("account", args=[application.case.number]))
    if key == "contacts":
        return Link("Add them", reverse("answer", args=[application.pk])) if can.file else None
    return Link("Receive it", reverse("receive_replacement", args=[key])) if can.desk else None
